import type { JsonObject } from "../json.ts";

export type Method = (...args: unknown[]) => unknown;

interface Movable {
  branch?(id: string): unknown;
  resetLeaf?(): unknown;
}

/** A method beside `appendMessage` by which a session stores something. */
export interface OtherWrite {
  name: string;
  /** What handlers see of a call. */
  toMessage(args: unknown[]): JsonObject;
  toArguments(allowed: JsonObject, args: unknown[]): unknown[];
  /** What must happen even when the write is blocked. */
  instead?(session: Movable, store: Method, args: unknown[]): unknown;
}

/** pi's methods: the role that handlers see, then the parameters. */
const KNOWN: Record<string, string[]> = {
  appendCustomMessageEntry: ["custom", "customType", "content", "display", "details"],
  appendCompaction: ["compactionSummary", "summary", "firstKeptEntryId", "tokensBefore", "details"],
  branchWithSummary: ["branchSummary", "fromId", "summary", "details"],
  appendContextEdit: ["contextEdit", "targetId", "replacement"],
  appendCustomEntry: ["customEntry", "customType", "data"],
  appendSessionInfo: ["sessionInfo", "name"],
  appendLabelChange: ["label", "targetId", "label"],
  appendUsage: ["usage", "kind", "provider", "model", "usage", "note"],
};

const INSTEAD: Record<string, OtherWrite["instead"]> = {
  branchWithSummary: (session, _, [id]) =>
    void (typeof id === "string" ? session.branch?.(id) : session.resetLeaf?.()),
  // Only the note is text, and pi reads the entry that it gets back.
  appendUsage: (_, store, args) => store(...args.slice(0, 4)),
};

/** These store a setting, with nobody's words in it. */
const SETTINGS = ["appendModelChange", "appendThinkingLevelChange"];

function namesIn(object: object | null): string[] {
  if (object === null) return [];
  return [...Object.getOwnPropertyNames(object), ...namesIn(Object.getPrototypeOf(object))];
}

function describe(name: string): OtherWrite {
  if (!Object.hasOwn(KNOWN, name)) {
    return {
      name,
      toMessage: (args) => ({ role: name, args }),
      toArguments: (allowed) => allowed.args as unknown[],
    };
  }
  const [role, ...fields] = KNOWN[name];
  return {
    name,
    toMessage: (args) => ({ role, ...Object.fromEntries(fields.map((f, at) => [f, args[at]])) }),
    toArguments: (
      allowed,
      args,
    ) => [...fields.map((f) => allowed[f]), ...args.slice(fields.length)],
    instead: INSTEAD[name],
  };
}

/** Finds the methods by name, so that one which a host adds later is not a way round the guard. */
export function otherWritesOf(session: object): OtherWrite[] {
  return [...new Set(namesIn(session))]
    .filter((name) => name.startsWith("append") || Object.hasOwn(KNOWN, name))
    .filter((name) => name !== "appendMessage" && !SETTINGS.includes(name))
    .filter((name) => typeof Reflect.get(session, name) === "function")
    .map(describe);
}
