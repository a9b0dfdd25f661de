// The built program and the real Claude Code on any system: it needs no shell and no symbolic link.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { EXECUTABLE } from "../../tools/build.ts";
import { run } from "../../tools/shell.ts";
import { claudePath } from "../rig/claude.ts";
import { fanOut } from "../rig/fan_out.ts";
import { startModel } from "../rig/model.ts";

const CEILING_USD = 0.6;
const SUFFIX = Deno.build.os === "windows" ? ".exe" : "";

/** All that is kept of this machine's environment. Windows starts no program without the first. */
const KEPT = ["SystemRoot", "CLAUDE_CODE_GIT_BASH_PATH"];

function scratchHome() {
  const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "hookkit é " }));
  const cwd = `${home}/project`;
  Deno.mkdirSync(cwd);
  const env = {
    ...Object.fromEntries(KEPT.map((name) => [name, Deno.env.get(name) ?? ""])),
    ...Object.fromEntries(["HOME", "USERPROFILE", "TMPDIR", "TEMP"].map((name) => [name, home])),
    PATH: SUFFIX ? `${Deno.env.get("SystemRoot")}\\System32` : "/usr/bin:/bin",
  };
  return {
    home,
    cwd,
    run: (command, more = {}) =>
      run(command, {
        cwd,
        env: { ...env, ...more },
        clearEnv: true,
        stdin: "null",
        signal: AbortSignal.timeout(180_000),
      }),
    [Symbol.dispose]: () => Deno.removeSync(home, { recursive: true }),
  };
}

for (const route of ["through command hooks", "in process"]) {
  Deno.test(`a fan-out stays in its budget ${route}`, async () => {
    using scratch = scratchHome();
    await scratch.run([EXECUTABLE, "install"]);
    const hookkit = (...args) =>
      scratch.run([`${scratch.home}/.local/bin/hookkit${SUFFIX}`, ...args]);
    await hookkit("install", "--scope", "project");
    if (route !== "in process") {
      Deno.removeSync(`${scratch.home}/.claude/skills`, { recursive: true });
    }
    await hookkit("budget", "start", `${CEILING_USD}usd`);

    const notes = `${scratch.cwd}/notes.txt`;
    Deno.writeTextFileSync(notes, "Some notes.");
    const work = { name: "Read", input: { file_path: notes } };
    const plan = fanOut({ workers: 3, requests: 12, firstTokens: 15_000, growth: 6000, work });
    await using model = startModel(plan.script);
    const flags = ["--output-format", "json", "--allowedTools", "Agent,Read"];
    const output = await scratch.run([await claudePath() + SUFFIX, "-p", "Fan out.", ...flags], {
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: "not-a-real-key",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    });

    const paid = JSON.parse(output).total_cost_usd;
    const { spent } = JSON.parse(await hookkit("budget", "status", "--json"));
    assertEquals(spent.toFixed(4), paid.toFixed(4));
    assert(paid > CEILING_USD / 2 && paid <= CEILING_USD, `paid ${paid}`);
    assertEquals(plan.reported(), plan.started());
    const report = await hookkit("doctor");
    for (const part of [route, "runs and answers", "No faults"]) assertStringIncludes(report, part);
  });
}
