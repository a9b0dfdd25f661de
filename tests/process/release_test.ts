// The download scripts against small made-up releases. tests/hosts/ tries a real archive.
import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { EXECUTABLE } from "../../tools/build.ts";
import { cacheFolder } from "../../tools/cache.ts";
import { ROOT, run } from "../../tools/shell.ts";
import { DOWNLOAD_TOOLS, serveFolder } from "../rig/downloads.ts";
import { createWorld, locate } from "../rig/world.ts";

const TARGETS = ["linux-x64", "linux-arm64", "macos-x64", "macos-arm64", "windows-x64"];
const SCRIPTS = {
  "install.sh": { shell: ["sh"], program: "hookkit", target: "linux-x64" },
  "install.ps1": { shell: ["pwsh", "-File"], program: "hookkit.exe", target: "windows-x64" },
};

/** Publishes a program for each target that prints the target's name, over an older install. */
async function setUp(
  world,
  script,
  { machine = "Linux x86_64", exitCode = 0, libc = "GLIBC" } = {},
) {
  const { shell: [shell, ...flags], program } = SCRIPTS[script];
  const executable = (path, text) => Deno.chmodSync(world.write(path, `#!/bin/sh\n${text}`), 0o755);
  world.provide(...DOWNLOAD_TOOLS);
  let sums = "";
  for (const target of TARGETS) {
    const file = `hookkit-${target}.tar.gz`;
    executable(program, `echo hookkit ${target}; exit ${exitCode}`);
    await world.run(["tar", "-czf", file, program]);
    const bytes = Deno.readFileSync(`${world.project}/${file}`);
    sums += `${createHash("sha256").update(bytes).digest("hex")}  ${file}\n`;
  }
  world.write("SHA256SUMS", sums);
  const [system, processor] = machine.split(" ");
  executable("fakes/uname", `[ "$1" = -s ] && echo ${system} || echo ${processor}`);
  executable("fakes/ldd", `echo ${libc} >&2; exit 1`);
  const folder = `${world.home}/.local/bin`;
  world.write(`${folder}/${program}`, "older");

  const env = { PATH: `${world.project}/fakes:${world.bin}`, POWERSHELL_TELEMETRY_OPTOUT: "1" };
  return {
    install: (...args) =>
      world.run([locate(shell), ...flags, `${ROOT}/dist/${script}`, ...args], { env }),
    /** The installed program's text, which must be alone in its folder. */
    installed() {
      assertEquals([...Deno.readDirSync(folder)].map(({ name }) => name), [program]);
      return world.read(`${folder}/${program}`);
    },
  };
}

function test(script, name, fn) {
  Deno.test(`${script} ${name}`, { ignore: !locate(SCRIPTS[script].shell[0]) }, async () => {
    using world = createWorld({ prefix: "hookkit é $x 'q' " });
    await using server = serveFolder(world.project);
    await fn(world, server.url);
  });
}

for (
  const [script, machine, target] of [
    ["install.sh", "Linux x86_64", "linux-x64"],
    ["install.sh", "Linux aarch64", "linux-arm64"],
    ["install.sh", "Darwin x86_64", "macos-x64"],
    ["install.sh", "Darwin arm64", "macos-arm64"],
    ["install.ps1", "Windows AMD64", "windows-x64"],
  ]
) {
  test(script, `installs ${target} on ${machine}`, async (world, url) => {
    const { install, installed } = await setUp(world, script, { machine });
    const { code, stdout, stderr } = await install(`${url}/`);
    assertEquals(code, 0, stderr);
    assertStringIncludes(stdout, `Installed hookkit ${target}`);
    assertStringIncludes(installed(), target);
  });
}

for (const [script, { target }] of Object.entries(SCRIPTS)) {
  const archive = `hookkit-${target}.tar.gz`;
  const refusals = {
    "a damaged archive": { files: { [archive]: "damaged" }, says: /checksum/ },
    "an archive with no checksum": { files: { SHA256SUMS: "" }, says: /release has no hookkit-/ },
    "a program that does not run": { exitCode: 1, says: /program in/ },
    "a wrong address": { args: (url) => [`${url}/nowhere`], says: /nowhere\/SHA256SUMS/ },
    "no address": { args: () => [], says: /give the address/ },
    ...script === "install.sh" && {
      "an unknown system": { machine: "Plan9 x86_64", says: /no build for Plan9/ },
      "musl": { libc: "musl libc", says: /C library is musl/ },
      "an unknown processor": { machine: "Linux riscv64", says: /no build for riscv64/ },
    },
  };
  for (const [name, refusal] of Object.entries(refusals)) {
    test(script, `refuses ${name} and keeps what was installed`, async (world, url) => {
      const { install, installed } = await setUp(world, script, refusal);
      for (const [file, text] of Object.entries(refusal.files ?? {})) world.write(file, text);
      const { code, stderr } = await install(...refusal.args?.(url) ?? [url]);
      assertEquals(code, 1);
      assertMatch(stderr, refusal.says);
      assertEquals(installed(), "older");
    });
  }
}

for (
  const [name, args, env, says] of [
    ["an unknown target", ["linux"], {}, /"linux": the targets are linux-x64/],
    ["other machines without JSR", [], { HOOKKIT_STD: "stand-ins" }, /without JSR/],
    [
      "an address with a quote",
      [],
      { HOOKKIT_RELEASE_URL: "http://127.0.0.1/'" },
      /no plain address/,
    ],
  ]
) {
  Deno.test(`release refuses ${name}`, async () => {
    const command = [Deno.execPath(), "task", "release", ...args];
    assertMatch(await run(command, { env }).then(() => "released", String), says);
  });
}

Deno.test("the notices name every npm package that a build can bundle", () => {
  const read = (path) => Deno.readTextFileSync(`${ROOT}/${path}`);
  const standIns = [...Deno.readDirSync(`${ROOT}/tools/std`)].map(({ name }) =>
    `tools/std/${name}`
  );
  const names = ["deno.json", ...standIns].map(read).join().match(/(?<="npm:)[^@]+/g);
  for (const name of names) assertStringIncludes(read("tools/notices.txt"), `  ${name} `);
});

Deno.test("package.json has the version of deno.json", () => {
  const version = (name) => JSON.parse(Deno.readTextFileSync(`${ROOT}/${name}`)).version;
  assertEquals(version("package.json"), version("deno.json"));
});

Deno.test("the executable holds no path of the machine that built it", () => {
  const bytes = readFileSync(EXECUTABLE);
  assertEquals([ROOT, cacheFolder()].filter((path) => bytes.includes(`${path}/`)), []);
});

Deno.test("the workflows pass actionlint", { ignore: !locate("actionlint") }, async () => {
  assertEquals(await run(["actionlint", "-oneline"]), "");
});
