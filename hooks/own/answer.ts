// The `hook` command of a hook of the user's own, and its crash boundary.
import type { Decision } from "../../lib/core/decision.ts";
import { gateFor } from "../../lib/core/features.ts";
import { messageOf } from "../../lib/json.ts";
import { decideOwn } from "../../lib/own/decide.ts";
import { failsClosed, momentOf } from "../../lib/own/handlers.ts";
import type { Hook } from "../../lib/own/types.ts";
import { printable } from "../../lib/printable.ts";
import { oneOf, parseValue } from "../cli/arguments.ts";
import { ownFolder } from "../folders.ts";
import type { Message } from "../hosts/host.ts";
import { HOSTS, versionOf } from "../hosts/mod.ts";
import { parsePayload, readToEnd } from "../input.ts";
import { fileStore } from "../store/file_store.ts";
import { logFault } from "../store/log.ts";
import type { Store } from "../store/store.ts";
import { sessionMemory } from "./memory.ts";
import { isStdoutDiverted, printReply, uncaughtError } from "./process.ts";
import { askChild } from "./supervise.ts";

/** Whatever fails, the host gets a reply that it accepts. */
export async function answerCall(hook: Hook, args: string[]): Promise<number> {
  // A parser of flags would take a tenth of the whole call.
  const supervised = args.includes("--supervised");
  const named = /(?:^| )--host[ =]?(\S*)/.exec(args.join(" "))?.[1];
  const host = parseValue("--host", named, oneOf(["claude", "codex", "gemini"] as const));
  const message: Message = {
    host: host ?? "claude",
    payload: { hook_event_name: host === "gemini" ? "BeforeTool" : "PreToolUse" },
    env: Deno.env.toObject(),
    pid: String(Deno.ppid),
    own: true,
  };
  let store: Store | undefined;
  let decision: Decision;
  try {
    const input = readToEnd(Deno.stdin);
    store = fileStore(ownFolder(hook.name));
    message.payload = parsePayload(input);
    decision = await decide(hook, message, store, supervised ? undefined : input);
  } catch (error) {
    if (store) logFault(store, Date.now(), "Cannot answer a hook call", error);
    const notify = `${hook.name}: Cannot answer a hook call: ${printable(messageOf(error))}`;
    // A payload that cannot be read may be that of a tool call.
    const isTool = /^(PreToolUse|BeforeTool)$/.test(String(message.payload.hook_event_name));
    const denies = hook.onError === "deny" && hook.beforeTool && isTool;
    decision = { notify, deny: denies ? notify : undefined };
  }
  const reply = supervised ? decision : HOSTS[message.host].reply(message, decision);
  printReply(`${supervised ? "\n" : ""}${JSON.stringify(reply)}`);
  return 0;
}

/** With an `input` to pass on, handlers that this process could not contain run in another. */
async function decide(
  hook: Hook,
  message: Message,
  store: Store,
  input?: string,
): Promise<Decision> {
  const call = HOSTS[message.host].read(message);
  if (call === undefined || "stranger" in call || call.events.length === 0) return {};
  const handler = call.events.map((event) => momentOf(event)?.[0]).find((name) =>
    name && hook[name]
  );
  if (handler && input !== undefined && (failsClosed(hook, handler) || !isStdoutDiverted)) {
    try {
      return await askChild(hook, message.host, input);
    } catch (error) {
      hook = { ...hook, [handler]: () => Promise.reject(error) };
    }
  }
  return await decideOwn(hook, call.events, {
    can: gateFor(message.host, () => versionOf(message, call)),
    project: call.project ?? ".",
    memory: sessionMemory(store, call.session),
    onFault: (what, error) => logFault(store, Date.now(), what, error),
    crash: uncaughtError(),
  });
}
