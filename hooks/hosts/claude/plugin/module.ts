// The entry of the in-process route. Claude Code reads this source to learn what it hooks and
// calls, so event names and uses of `$` are all written out here.

import type { Engine, On, Tools } from "./api.ts";
import { Route } from "./route.ts";

// The installer defines this at the top of the file.
declare const HOOKKIT_EXECUTABLE: string;

function toolsOf($: Engine): Tools {
  return {
    read: (path) => $.fs.read(path),
    write: (path, text) => $.fs.write(path, text),
    run: (args, init) => $.process.run([HOOKKIT_EXECUTABLE, ...args], init),
    claim: (session) => $.env.set("HOOKKIT_IN_PROCESS", session),
    reportFault: (message) => $.env.set("HOOKKIT_IN_PROCESS_FAULT", message),
    isOff: async () => await $.env.get("HOOKKIT_OFF") === "1",
    project: () => $.session.root(),
    version: async () => (await $.session.version()).version,
    // The host puts the plugin's name first.
    log: (text) => $.ui.log(text.replace(/^hookkit: /, "")),
    status: (text) => $.ui.status(text),
  };
}

export function register(on: On): void {
  const route = new Route();
  on("classic.SessionStart", ($, e, next) => route.sessionStart(toolsOf($), e, () => next(e)));
  on("classic.SessionEnd", ($, e, next) => route.hook(toolsOf($), e, () => next(e)));
  on("classic.UserPromptSubmit", ($, e, next) => route.hook(toolsOf($), e, () => next(e)));
  on("classic.UserPromptExpansion", ($, e, next) => route.hook(toolsOf($), e, () => next(e)));
  on("classic.PostToolUse", ($, e, next) => route.hook(toolsOf($), e, () => next(e)));
  on("classic.PostToolBatch", ($, e, next) => route.hook(toolsOf($), e, () => next(e)));
  on("classic.SubagentStart", ($, e, next) => route.hook(toolsOf($), e, () => next(e)));
  on("classic.SubagentStop", ($, e, next) => route.hook(toolsOf($), e, () => next(e)));
  on("classic.Stop", ($, e, next) => route.hook(toolsOf($), e, () => next(e)));
  on(
    "classic.PreToolUse",
    { tool: ["Agent", "Task", "Workflow"] },
    ($, e, next) => route.dispatch(toolsOf($), e, () => next(e)),
  );

  on("turn.step", async function* ($, e, next) {
    const refusal = await route.admit(toolsOf($), e);
    if (refusal === undefined) return await route.meter(toolsOf($), e, yield* next(e), "turn");
    yield { kind: "text", index: 0, text: refusal };
    const ending = { stopReason: "end_turn", usage: null };
    yield { kind: "stop", ...ending };
    return { turnId: e.turnId, index: e.index, answer: refusal, toolUses: [], ...ending };
  });
  on("session.compact", async ($, e, next) => route.meter(toolsOf($), e, await next(e), "side"));
  on("turn.complete", ($, e, next) => route.complete(toolsOf($), e).then(() => next(e)));
  on("session.append", { door: "prompt" }, (_, e, next) => {
    route.noteTask(e);
    return next(e);
  });

  on("session.start", async ($, e, next) => {
    await $.command.register({
      name: "budget",
      description: "Show, start, raise or end this session's token budget",
      argumentHint: "[start 20m | set +5m | end]",
      immediate: true,
    });
    return next(e);
  });
  on("command.run", { command: "budget" }, ($, e) => route.command(toolsOf($), e));
}
