/** Any run of this many bytes holds a whole 4-byte word that starts at a multiple of 8. */
const SHORTEST_MARKER = 11;

/** Gives an index inside the first marker from `from` on, or -1. `bytes` must start a buffer. */
export type Finder = (bytes: Uint8Array, from: number) => number;

function slotOf(word: number): number {
  return Math.imul(word, 0x9e3779b1) >>> 18;
}

/**
 * Searches bytes for ASCII markers by looking at one word in two. Most of a transcript is tool
 * output, and decoding it to search as text would take three times as long.
 */
export function finderOf(markers: string[]): Finder {
  const slots = new Uint8Array(1 << 14);
  const candidates = markers.flatMap((text) => {
    if (text.length < SHORTEST_MARKER) throw new RangeError(`The marker ${text} is too short`);
    const marker = new TextEncoder().encode(text);
    return [0, 1, 2, 3, 4, 5, 6, 7].map((shift) => {
      const word = new DataView(marker.buffer).getInt32(shift, true);
      slots[slotOf(word)] = 1;
      return { marker, shift, word };
    });
  });

  function isMarkerAt(bytes: Uint8Array, at: number, found: number): boolean {
    return candidates.some(({ marker, shift, word }) =>
      word === found && marker.every((byte, index) => bytes[at - shift + index] === byte)
    );
  }

  let words: Int32Array = new Int32Array();
  return (bytes, from) => {
    if (words.buffer !== bytes.buffer) words = new Int32Array(bytes.buffer);
    const [all, end] = [words, bytes.length >> 2];
    for (let index = (from + 7 >> 3) * 2; index < end; index += 2) {
      if (slots[slotOf(all[index])] && isMarkerAt(bytes, index * 4, all[index])) return index * 4;
    }
    return -1;
  };
}
