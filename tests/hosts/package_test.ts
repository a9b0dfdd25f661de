// The npm tarball, installed outside the checkout, with the manual's example.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { dirname } from "node:path";
import process from "node:process";
import * as library from "../../mod.ts";
import { pinnedPackage } from "../../tools/cache.ts";
import { pack, TARBALL } from "../../tools/pack.ts";
import { ROOT } from "../../tools/shell.ts";
import { createWorld, locate } from "../rig/world.ts";

Deno.test("the tarball needs nothing else, and runs the manual's example", async (test) => {
  await pack();
  using world = createWorld({ env: { NO_COLOR: "1" } });
  const node = locate("node");
  async function succeeds(...command) {
    const env = { PATH: `${dirname(node)}:${world.bin}` };
    const { code, stdout, stderr } = await world.run(command, { env });
    assertEquals(code, 0, stdout + stderr);
    return stdout.trim();
  }
  world.write("package.json", { type: "module" });
  await succeeds(locate("npm"), "install", "--offline", TARBALL);

  const [, example] = /^```ts\n(.*?)^```/ms.exec(world.read(`${ROOT}/docs/library.md`));
  // It has no annotations, so that a Node which cannot strip them runs it too.
  for (const name of ["example.js", "example.ts"]) world.write(name, example);
  const platform = `${process.platform}-${process.arch.replace("arm64", "aarch64")}`;
  const runtimes = {
    Node: [node, "example.js"],
    Bun: [`${await pinnedPackage("bun@1.5.0")}/@oven/bun-${platform}/bin/bun`, "example.ts"],
    Deno: [Deno.execPath(), "run", "--check", "example.ts"],
  };
  for (const [name, command] of Object.entries(runtimes)) {
    await test.step(`on ${name}`, async () => assertEquals(await succeeds(...command), "2 true"));
  }

  await test.step("with types that are strict, and not `any`", async () => {
    const misuse = `import { truncateText } from "@hookkit/core";
      // @ts-expect-error
      truncateText("", { maxChars: 200, keep: "middle" });`;
    world.write("misuse.ts", misuse);
    const tsc = `${await pinnedPackage("typescript@5.9.3")}/typescript/bin/tsc`;
    await succeeds(
      node,
      tsc,
      "--strict",
      "--noEmit",
      "--module",
      "nodenext",
      "example.ts",
      "misuse.ts",
    );
  });

  await test.step("with the licence of what it bundles", () => {
    assertMatch(world.read("node_modules/@hookkit/core/notices.txt"), /@std.*Permission is/s);
  });

  await test.step("with every export, and no path of the machine that built it", async () => {
    const list = 'console.log(Object.keys(await import("@hookkit/core")).join())';
    assertEquals(
      await succeeds(node, "--input-type=module", "-e", list),
      Object.keys(library).join(),
    );
    assert(!world.read("node_modules/@hookkit/core/mod.js").includes("/deno/npm/"));
  });
});
