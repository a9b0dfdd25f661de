import { getNodeValue } from "jsonc-parser";
import { asObject, isObject, type JsonObject } from "../../lib/json.ts";
import type { Entry } from "./installer.ts";
import { parseObject, removeValue, setValue } from "./json_text.ts";

/** The text of a settings file after an edit, and what the edit did. */
export interface Merged {
  text: string;
  added: Entry[];
  removed: Entry[];
}

export function parseSettings(text: string): JsonObject {
  return asObject(getNodeValue(parseObject(text)));
}

/** Turns hookkit's `own` entries into the `wanted` ones, and touches nothing else. */
export function merge(text: string, own: Entry[], wanted: Entry[]): Merged {
  const added: Entry[] = [];
  const removed: Entry[] = [];
  const spare = [...own];
  for (const entry of wanted) {
    const index = spare.findIndex((old) => slotOf(old) === slotOf(entry));
    const old = index < 0 ? undefined : spare.splice(index, 1)[0];
    if (old && sameValue(old, entry)) continue;
    // In place, since a host may know its hooks by their position.
    text = setValue(text, (old ?? entry).path, entry.value);
    added.push(entry);
    if (old) removed.push(old);
  }
  // From the end, so that the paths of those still to go stay true.
  text = spare.reduceRight((rest, old) => removeValue(rest, old.path), text);
  return { text, added, removed: [...removed, ...spare] };
}

/** Names where an entry is, whatever its position in a list. */
export function slotOf({ path }: Entry): string {
  return (typeof path.at(-1) === "number" ? path.slice(0, -1) : path).join(".");
}

export function sameValue(one: Entry, other: Entry): boolean {
  return canonical(one.value) === canonical(other.value);
}

/** A host that saves its settings may put the keys in another order. */
function canonical(value: unknown): string {
  return JSON.stringify(
    value,
    (_key, inner) =>
      isObject(inner)
        ? Object.fromEntries(Object.keys(inner).sort().map((key) => [key, inner[key]]))
        : inner,
  );
}
