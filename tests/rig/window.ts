// A model with a real window, and a step that is too large for it.
import { assert, assertEquals } from "@std/assert";
import { runClaude } from "./claude.ts";
import { dispatch } from "./fan_out.ts";
import { type ModelRequest, type Script, startModel } from "./model.ts";
import type { World } from "./world.ts";

export const WINDOW = 200_000;
/** A model whose window the client takes for 200,000. */
export const SMALL_MODEL = ["--model", "claude-sonnet-4-5"];
/** Time enough for the client to write its transcript, as it has with a real model. */
const LATENCY_MS = 150;

export function blocksOf({ body }: ModelRequest, type: string) {
  const blocks = body.messages.flatMap(({ content }) => content);
  return [...blocks, ...blocks.flatMap(({ content }) => content ?? [])].filter((block) =>
    block.type === type
  );
}

export const idsOf = (request, type, field) =>
  blocksOf(request, type).map((block) => block[field]).sort();

export function assertPaired(request: ModelRequest) {
  assertEquals(idsOf(request, "tool_result", "tool_use_id"), idsOf(request, "tool_use", "id"));
}

/** Four characters of ASCII make a token, and so does any other one. */
function tokensIn(value: unknown): number {
  const json = JSON.stringify(value);
  const ascii = json.replace(/[^ -~]+/g, "").length;
  return Math.ceil(ascii / 4) + json.length - ascii;
}

export const sizeOf = (request: ModelRequest) =>
  tokensIn(request.body) + 1_600 * blocksOf(request, "image").length;

/** Refuses what the API would, and reports usage by the size of the request and the answer. */
export function strictModel(script: Script, window = WINDOW) {
  return startModel(async (request) => {
    const input = sizeOf(request);
    const refuse = (message) => ({ error: { status: 400, message } });
    if (input > window) return refuse(`prompt is too long: ${input} tokens > ${window} maximum`);
    if (idsOf(request, "tool_use", "id").some((id) => !/^[\w-]+$/.test(id))) {
      return refuse("tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'");
    }
    const reply = await script(request) ?? {};
    return { delayMs: LATENCY_MS, ...reply, usage: { input, output: tokensIn(reply) } };
  });
}

export const read = (file_path, range = {}) => ({ name: "Read", input: { file_path, ...range } });

/** The lines of a file of about 21,000 tokens, which the client reads at once. */
export function linesOf(name: string, script: "ASCII" | "CJK" = "ASCII"): string[] {
  return Array.from({ length: 850 }, (_, at) => {
    const start = `${name} ${at + 1} `;
    return script === "ASCII" ? start.padEnd(99, ".") : start.padEnd(30, "漢");
  });
}

/** The call that a page's notice asks for. */
export function readOn(path: string, page: string) {
  const [, offset, limit] = /Read on with offset=(\d+) limit=(\d+)/.exec(page) ?? [];
  return offset ? [read(path, { offset: Number(offset), limit: Number(limit) })] : [];
}

export function assertAllRead(pages: string[], lines: string[]) {
  const seen = pages.join("\n").split("\n").filter((line) => /^\d+\t(?!\[Truncated)/.test(line));
  assertEquals(seen, lines.map((line, at) => `${at + 1}\t${line}`));
}

/** An agent talks until its window is `full`, and makes `calls`. Gives the request that follows. */
export async function largeStep(
  world: World,
  { version, full, calls, agent = "lead", args = [], then = () => [] },
) {
  await using model = strictModel((request) => {
    const { kind, number } = request;
    if (kind !== "turn") return;
    if (request.agent !== agent) {
      return { calls: number > 1 ? [] : dispatch("foreground", [agent]) };
    }
    if (number > 2) return { calls: then(request) };
    if (number === 2) return { calls };
    const text = "talk".repeat(Math.max(1, full * WINDOW - sizeOf(request)));
    return { text, calls: [{ name: "Bash", input: { command: "true" } }] };
  });
  const run = await runClaude(world, model, "Go.", { version, args: [...SMALL_MODEL, ...args] });
  assertEquals([run.result, run.hookErrors], ["Done.", []]);
  const next = model.turns(agent)[2];
  const largest = Math.max(
    ...model.requests.slice(0, model.requests.indexOf(next) + 1).map(sizeOf),
  );
  assert(largest <= WINDOW, `a request had ${largest} tokens`);
  assertEquals(next.results.filter(({ isError }) => !isError).length, calls.length);
  return next;
}
