// The parts of a message that recovery may shorten, in Anthropic's shape and in pi's.
import { asCount, asObject, asText, isObject, type JsonObject } from "../json.ts";
import { textsOf, withTexts } from "../truncate/content.ts";

/** What to do with each part. Giving `undefined` leaves it as it is. */
export interface PartVisitor {
  /** All the texts of a result, one string of a tool's input, or one text that a person sent. */
  text(kind: "results" | "inputs" | "pastes", texts: string[]): string[] | undefined;
  /** An image or a PDF, of so many encoded characters. Gives the text to put in its place. */
  image(chars: number): string | undefined;
  /** Whatever else the model reads. */
  other?(value: unknown): void;
}

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, mapStrings(v, change)]));
}

function mapImage(block: unknown, visitor: PartVisitor): unknown {
  const { type, data, source } = asObject(block);
  if (type !== "image" && type !== "document") return block;
  const text = visitor.image(asText(data ?? asObject(source).data)?.length ?? 0);
  return text === undefined ? block : { type: "text", text };
}

function mapResult(content: unknown, visitor: PartVisitor): unknown {
  const texts = visitor.text("results", textsOf(content));
  const shorter = texts === undefined ? content : withTexts(content, texts);
  return Array.isArray(shorter) ? shorter.map((block) => mapImage(block, visitor)) : shorter;
}

function mapBlock(block: JsonObject, role: unknown, visitor: PartVisitor): unknown {
  switch (block.type) {
    case "tool_result":
      return { ...block, content: mapResult(block.content, visitor) };
    case "tool_use":
    case "toolCall": {
      const field = block.type === "toolCall" ? "arguments" : "input";
      const shorten = (text: string): string => visitor.text("inputs", [text])?.[0] ?? text;
      return { ...block, [field]: mapStrings(block[field], shorten) };
    }
    case "image":
    case "document":
      return mapImage(block, visitor);
  }
  if (role === "user" && typeof block.text === "string") {
    return { ...block, text: visitor.text("pastes", [block.text])?.[0] ?? block.text };
  }
  visitor.other?.([block.text, block.thinking, block.content]);
  return block;
}

/** A copy of a message with its parts as the visitor wants them. */
export function mapParts(message: JsonObject, visitor: PartVisitor): JsonObject {
  const { role, content, summary, output } = message;
  if (role === "toolResult") return { ...message, content: mapResult(content, visitor) };
  if (Array.isArray(content)) {
    const blocks = content.map((block) => isObject(block) ? mapBlock(block, role, visitor) : block);
    return { ...message, content: blocks };
  }
  if (role === "user" && typeof content === "string") {
    return { ...message, content: visitor.text("pastes", [content])?.[0] ?? content };
  }
  visitor.other?.([content, summary, output]);
  return message;
}

const REQUEST_FIELDS = [
  ...["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"],
  ...["input", "cacheRead", "cacheWrite"],
];

/** The size of the request that a message answered; 0 if it does not say. */
export function requestTokensOf({ usage }: JsonObject): number {
  return REQUEST_FIELDS.reduce((total, field) => total + asCount(asObject(usage)[field]), 0);
}

/** Hosts judge a session by its last recorded usage, so that must shrink with the session. */
export function withSmallerRequest(message: JsonObject, tokensSaved: number): JsonObject {
  const before = requestTokensOf(message);
  if (before === 0 || tokensSaved === 0) return message;
  const kept = Math.max(0, 1 - tokensSaved / before);
  const { iterations: _, ...usage } = asObject(message.usage);
  for (const field of [...REQUEST_FIELDS, "totalTokens"]) {
    if (field in usage) usage[field] = Math.ceil(asCount(usage[field]) * kept);
  }
  return { ...message, usage };
}
