// Messages and session files as the hosts store them.
export const rows = (chars: number) => `${"r".repeat(99)}\n`.repeat(chars / 100);
export const jsonl = (all: unknown[]) => all.map((row) => `${JSON.stringify(row)}\n`).join("");

export const user = (content: string) => ({ role: "user", content });

export const call = (...ids: string[]) => ({
  role: "assistant",
  content: ids.map((id) => ({ type: "toolCall", id, name: "read", arguments: {} })),
});

export const result = (toolCallId: string, text: string) => ({
  role: "toolResult",
  toolCallId,
  toolName: "read",
  content: [{ type: "text", text }],
  isError: false,
});

/** A call and its result for each size. */
export const exchanges = (sizes: number[]) =>
  sizes.flatMap((size, at) => [call(`c${at}`), result(`c${at}`, rows(size))]);

/** A pi session of one chain, from messages and other entries. Their ids are e0, e1 and so on. */
export function piSession(items: object[]) {
  const entries = items.map((item, at) => ({
    id: `e${at}`,
    parentId: at === 0 ? null : `e${at - 1}`,
    ..."role" in item ? { type: "message", message: item } : item,
  }));
  return [{ type: "session", version: 3, id: "pi-session", cwd: "/" }, ...entries];
}

/** A Claude Code transcript with a call and its result for each size. */
export function claudeSession(sizes: number[]) {
  return sizes.flatMap((size, at) => [
    { type: "assistant", message: { content: [{ type: "tool_use", id: `c${at}` }] } },
    {
      type: "user",
      message: { content: [{ type: "tool_result", tool_use_id: `c${at}`, content: rows(size) }] },
      toolUseResult: { stdout: rows(size) },
    },
  ]).map((row, at) => ({ ...row, uuid: `u${at}`, sessionId: "old" }));
}
