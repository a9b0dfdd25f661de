// Which run the real Codex CLI's spend goes to.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { approveHooks, provideCodex, runCodex } from "../rig/codex.ts";
import { startModel } from "../rig/model.ts";
import { openai } from "../rig/openai.ts";
import { faultsOf } from "../rig/payloads.ts";
import { openTerminal, until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";

Deno.test("Codex: an automatic review counts against the budget from the next step on", async () => {
  using world = createWorld();
  const input = { cmd: "true", sandbox_permissions: "require_escalated", justification: "Needed." };
  await using model = startModel(
    ({ kind, number }) =>
      kind === "side"
        ? { text: '{"outcome":"allow"}', usage: { input: 90_000 } }
        : { usage: { input: 1000 }, calls: number > 1 ? [] : [{ name: "exec_command", input }] },
    openai,
  );
  await world.ok(["install", "--host", "codex"]);
  await world.ok(["budget", "start", "100k"]);
  await runCodex(world, model, "Go.", {
    config:
      'model = "gpt-5.5"\nsandbox_mode = "workspace-write"\napprovals_reviewer = "auto_review"',
    args: ["-c", 'approval_policy="on-request"'],
  });
  assertStringIncludes(model.turns()[1].news, "91,000 of 100,000");
  const { spent } = await world.json(["budget", "status", "--json"]);
  assertEquals([spent, faultsOf(world)], [92_000, []]);
});

Deno.test("Codex: with two terminals in a folder, /clear stays in its own run", async () => {
  using world = createWorld();
  world.write(".hookkit.jsonc", { budget: { tokens: "1m" } });
  await using model = startModel(({ kind, news }) => {
    const [, input] = /Spend (\d+)\./.exec(news) ?? [];
    return kind === "turn" ? { usage: { input: Number(input) }, text: `Spent ${input}.` } : {};
  }, openai);
  await world.ok(["install", "--host", "codex"]);
  await provideCodex(world, model, { config: 'sandbox_mode = "danger-full-access"' });
  await approveHooks(world);
  const open = (name: string, prompt: string) => {
    Deno.mkdirSync(`${world.root}/${name}`);
    const command = [`${world.bin}/codex`, "--no-daemon", prompt];
    return openTerminal({ ...world, root: `${world.root}/${name}` }, command);
  };
  await using one = await open("one", "Spend 1000.");
  await one.waitFor("Spent 1000.");
  await using two = await open("two", "Spend 200.");
  await two.waitFor("Spent 200.");
  await one.type("/clear");
  await until(async () => !(await one.screen()).includes("Spent 1000."));
  await one.type("Spend 30.");
  await one.waitFor("Spent 30.");
  const { spent } = await world.json(["budget", "status", "--json"]);
  assertEquals([spent, faultsOf(world)], [1030, []]);
});
