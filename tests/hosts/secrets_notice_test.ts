// Hosts that cannot mask say so on their screens.
import { approveHooks, provideCodex } from "../rig/codex.ts";
import { codex, gemini } from "../rig/drivers.ts";
import { provideGemini } from "../rig/gemini.ts";
import { inTurn, stage } from "../rig/scenarios.ts";
import { openTerminal } from "../rig/terminal.ts";

Deno.test("Codex says that secrets are not masked", async () => {
  await using play = await stage(codex("v2"), { secrets: "mask" }, inTurn());
  const { world, model } = play;
  await provideCodex(world, model, { config: 'sandbox_mode = "danger-full-access"' });
  await approveHooks(world);
  await using terminal = await openTerminal(world, [`${world.bin}/codex`, "--no-daemon", "Go."]);
  await terminal.waitFor("Secrets are NOT masked on Codex");
});

Deno.test("Gemini CLI says that secrets are not masked", async () => {
  await using play = await stage(gemini, { secrets: "mask" }, inTurn());
  const { command, env } = await provideGemini(play.world, play.model);
  await using terminal = await openTerminal(play.world, [...command, "-i", "Go."], env);
  await terminal.waitFor("Secrets are NOT masked on Gemini CLI");
});
