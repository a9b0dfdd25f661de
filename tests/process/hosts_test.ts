// What Codex and Gemini CLI have in common.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { installCopy, replaceWithScript } from "../rig/install.ts";
import { faultsOf } from "../rig/payloads.ts";
import { createWorld } from "../rig/world.ts";

const HOSTS = {
  codex: { file: ".codex/hooks.json", afterTool: "PostToolUse", stop: "Stop" },
  gemini: { file: ".gemini/settings.json", afterTool: "AfterTool", stop: "AfterAgent" },
};

for (const [host, { file, afterTool, stop }] of Object.entries(HOSTS)) {
  for (const scope of ["user", "project"]) {
    Deno.test(`${host}, ${scope}: install follows other hooks, and uninstall undoes it`, async () => {
      using world = createWorld();
      const theirs = { hooks: [{ type: "command", command: "/opt/hookkit/notify || true" }] };
      const text = `\uFEFF${JSON.stringify({ hooks: { [stop]: [theirs] } }, null, "\t")}`;
      const path = world.write(`${scope === "user" ? world.home : "."}/${file}`, text);
      const [before, flags] = [Deno.readFileSync(path), ["--host", host, "--scope", scope]];
      await world.ok(["install", ...flags]);
      const groups = JSON.parse(world.read(path).trim()).hooks[stop];
      assertEquals([groups.length, groups[0]], [2, theirs]);
      assertStringIncludes(await world.ok(["install", ...flags]), "already installed");
      assertStringIncludes(await world.ok(["doctor"]), "The hook command runs and answers");
      await world.ok(["uninstall", ...flags]);
      assertEquals(Deno.readFileSync(path), before);
    });
  }

  Deno.test(`${host}: doctor shows what a failing executable said`, async () => {
    using world = createWorld();
    const copy = await installCopy(world, "old/hookkit", "--host", host);
    replaceWithScript(copy, "echo Wrong architecture >&2; exit 1");
    assertStringIncludes((await world.hookkit(["doctor"])).stdout, "Wrong architecture");
  });

  Deno.test(`${host}: a payload that is odd or broken gets an empty reply`, async () => {
    using world = createWorld();
    const known = { session_id: "session-1", hook_event_name: afterTool };
    const payloads = [
      "",
      { hook_event_name: stop },
      { ...known, hook_event_name: "Unheard" },
      { ...known, tool_name: 7, tool_input: null, tool_response: [], transcript_path: {} },
      { ...known, transcript_path: `${world.root}/gone.jsonl` },
      { ...known, tool_response: { llmContent: "x".repeat(2_000_000) } },
    ];
    for (const stdin of payloads) {
      const outcome = await world.hookkit(["hook", "--host", host], { stdin });
      assertEquals(outcome, { code: 0, stdout: "{}\n", stderr: "" });
    }
    assertEquals(faultsOf(world).map(({ message }) => message), [
      "Cannot answer a hook call: the payload is not JSON (0 characters)",
      "Cannot answer a hook call: the payload has no session_id",
    ]);
  });
}
