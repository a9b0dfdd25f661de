import { asList, isObject } from "../json.ts";
import { cutBlocks } from "./blocks.ts";
import { limitOf } from "./limit.ts";
import type { TruncateOptions } from "./text.ts";

function isTextBlock(block: unknown): block is { type: "text"; text: string } {
  return isObject(block) && block.type === "text" && typeof block.text === "string";
}

/** The texts in a result's content, which is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return asList(content).filter(isTextBlock).map((block) => block.text);
}

/** The same content with other texts. A block that was emptied goes, since models refuse one. */
export function withTexts(content: unknown, texts: string[]): unknown {
  if (typeof content === "string") return texts[0];
  let next = 0;
  return asList(content).flatMap((block) => {
    if (!isTextBlock(block)) return [block];
    const text = texts[next++];
    return text === block.text ? [block] : text === "" ? [] : [{ ...block, text }];
  });
}

/**
 * Fits the text of a tool result into one limit. Its `content` is a string or a list of blocks;
 * images and all other fields pass untouched. A result within the limit is returned itself.
 *
 * @example
 * ```ts
 * import { truncateToolResult } from "@hookkit/core";
 * import { assert, assertEquals } from "@std/assert";
 *
 * const content = [{ type: "text", text: "row\n".repeat(9000) }, { type: "text", text: "done" }];
 * const result = truncateToolResult({ role: "toolResult", content }, { maxChars: 2000 });
 * assert(result.content[0].text.length < 2000);
 * assertEquals(result.content[1].text, "done");
 * ```
 */
export function truncateToolResult<M extends object>(message: M, options: TruncateOptions = {}): M {
  const content = "content" in message ? message.content : undefined;
  const texts = cutBlocks(textsOf(content), limitOf(options), options);
  return texts === undefined ? message : { ...message, content: withTexts(content, texts) };
}
