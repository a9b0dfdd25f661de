// A model on loopback that answers from a script. The script knows nothing of the wire protocol.
import { anthropic } from "./anthropic.ts";

export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

/** One message of a request. `text` is all of it: tool calls and results included. */
export interface Message {
  fromModel: boolean;
  text: string;
  results: { text: string; isError: boolean }[];
}

export interface ModelRequest {
  /** `side` is anything else that the client asks by itself, such as a title. */
  kind: "turn" | "compaction" | "side";
  /** `lead`, or the name given to `workerPrompt`. */
  agent: string;
  /** Counts this agent's requests of this kind, from 1. */
  number: number;
  /** Everything the model received, less the tool definitions. */
  text: string;
  /** What came after the model's last message. */
  news: string;
  /** The tool results among the news. */
  results: Message["results"];
  // deno-lint-ignore no-explicit-any
  body: any;
  /** What the request cost, once it is answered. */
  usage?: Usage;
  /** What its advisors cost, beside that. */
  advice?: Partial<Usage>[];
}

/** What only the Anthropic protocol can say. */
export interface AnthropicExtras {
  /** The part of `usage.cacheWrite` that lasts an hour. */
  cacheWrite1h?: number;
  webSearches?: number;
  /** Reports that the request ran in fast mode. */
  fast?: boolean;
  /** Requests inside this one. With no `type` it is an advisor's, the only sort that is billed. */
  iterations?: { type?: string; model: string; usage: Partial<Usage> }[];
  /** Ends the stream early: inside its first block, or after its last but with no final usage. */
  cut?: "in-block" | "after-blocks";
}

export interface Reply extends AnthropicExtras {
  text?: string;
  calls?: ToolCall[];
  /** A kind left out is 0. With no usage at all, a side request is free and any other costs 110. */
  usage?: Partial<Usage>;
  delayMs?: number;
  /** Added to the response's, also to an error's. */
  headers?: Record<string, string>;
  error?: { status: number; message: string };
}

/** Returning nothing answers "Done.", or a compaction with a summary. */
export type Script = (request: ModelRequest) => Reply | void | Promise<Reply | void>;

export interface Answer extends AnthropicExtras {
  id: string;
  text?: string;
  calls: ToolCall[];
  usage: Usage;
}

/** Translates one wire protocol. */
export interface Protocol {
  serves(url: URL): boolean;
  read(body: ModelRequest["body"]): Pick<ModelRequest, "kind"> & { messages: Message[] };
  answer(answer: Answer, request: ModelRequest): Response;
  refuse(error: { status: number; message: string }): Response;
}

export const PROMPT_TOO_LONG: Reply = {
  error: { status: 400, message: "prompt is too long: 250000 tokens > 200000 maximum" },
};

const FREE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** A prompt that makes the worker who gets it known to the script as `name`. */
export function workerPrompt(name: string): string {
  return `Do your part. [worker:${name}]`;
}

function view(protocol: Protocol, body: unknown, earlier: ModelRequest[]): ModelRequest {
  const { kind, messages } = protocol.read(body);
  const textOf = (some: Message[]) => some.map(({ text }) => text).join("\n");
  const firstAnswer = messages.findIndex(({ fromModel }) => fromModel);
  const opening = firstAnswer < 0 ? messages : messages.slice(0, firstAnswer);
  const news = messages.slice(messages.findLastIndex(({ fromModel }) => fromModel) + 1);
  const agent = textOf(opening).match(/\[worker:([^\]]+)\]/)?.[1] ?? "lead";
  const number = earlier.filter((other) => other.agent === agent && other.kind === kind).length + 1;
  const results = news.flatMap((message) => message.results);
  return { kind, agent, number, text: textOf(messages), news: textOf(news), results, body };
}

export type Model = ReturnType<typeof startModel>;

/** Use with `await using`, which also rethrows what the script threw. */
export function startModel(script: Script, protocol: Protocol = anthropic) {
  const requests: ModelRequest[] = [];
  const faults: unknown[] = [];

  async function serve(http: Request): Promise<Response> {
    if (!protocol.serves(new URL(http.url))) return new Response(null, { status: 404 });
    const request = view(protocol, await http.json(), requests);
    requests.push(request);
    let reply: Reply;
    try {
      reply = await script(request) ?? {};
    } catch (fault) {
      faults.push(fault);
      reply = { error: { status: 400, message: `The script threw ${fault}` } };
    }
    if (reply.delayMs) await new Promise((resolve) => setTimeout(resolve, reply.delayMs));
    const response = reply.error ? protocol.refuse(reply.error) : answer(request, reply);
    for (const [name, value] of Object.entries(reply.headers ?? {})) {
      response.headers.set(name, value);
    }
    return response;
  }

  function answer(request: ModelRequest, reply: Reply): Response {
    const plain = request.kind === "compaction" ? "<summary>So far, so good.</summary>" : "Done.";
    const { calls = [], text = calls.length > 0 ? undefined : plain } = reply;
    const { usage = request.kind === "side" ? {} : { input: 100, output: 10 } } = reply;
    request.usage = { ...FREE, ...usage };
    request.advice = reply.iterations?.filter(({ type }) => !type).map(({ usage }) => usage);
    const id = crypto.randomUUID().replaceAll("-", "");
    return protocol.answer({ ...reply, id, text, calls, usage: request.usage }, request);
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, serve);
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    /** One agent's ordinary requests. */
    turns: (agent = "lead") => requests.filter((r) => r.agent === agent && r.kind === "turn"),
    /** What was spent, as the token fields of `hookkit usage --json`. */
    totals(counts: (request: ModelRequest) => boolean = () => true): Usage & { total: number } {
      const sums = { total: 0, ...FREE };
      for (const { usage = FREE, advice = [] } of requests.filter(counts)) {
        for (const [kind, tokens] of [usage, ...advice].flatMap(Object.entries)) {
          sums[kind as keyof Usage] += tokens;
          sums.total += tokens;
        }
      }
      return sums;
    },
    async [Symbol.asyncDispose]() {
      await server.shutdown();
      if (faults.length > 0) throw faults[0];
    },
  };
}
