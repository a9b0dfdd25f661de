import { type MaskOptions, maskPart } from "./mask.ts";
import { mayEndInKey } from "./private_keys.ts";

/** How much is kept in view on each side of what is masked: more than any real secret takes. */
const MARGIN = 32_000;

/** How much of a text no later piece can change: whole lines, unless they may belong to a key. */
function settledLength(text: string): number {
  const wholeLines = text.lastIndexOf("\n") + 1;
  return Math.max(text.length - MARGIN, mayEndInKey(text.slice(0, wholeLines)) ? 0 : wholeLines);
}

/** Masks a text that comes in pieces, in constant memory, and gives out each line when it can. */
export function* maskPieces(pieces: Iterable<string>, options: MaskOptions = {}): Iterable<string> {
  // What has been given out, up to `from`, is kept as the context of what follows.
  let [text, from] = ["", 0];
  for (const piece of pieces) {
    text += piece;
    let to = settledLength(text);
    if (text.codePointAt(to - 1)! > 0xffff) to--;
    if (to <= from) continue;
    const { text: masked, end } = maskPart(text, from, to, options);
    if (end > to && end === text.length) {
      throw new RangeError(`Cannot mask a secret of more than ${MARGIN} characters`);
    }
    yield masked;
    from = Math.min(end, MARGIN);
    text = text.slice(end - from);
  }
  yield maskPart(text, from, text.length, options).text;
}
