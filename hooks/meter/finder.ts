/** Gives an index inside the first marker from `from` on, or -1. `bytes` must start a buffer. */
export type Finder = (bytes: Uint8Array, from: number) => number;

const SLOT_BITS = 14;

function slotOf(word: number): number {
  return Math.imul(word, 0x2c1b3c6d) >>> 32 - SLOT_BITS;
}

/** The next word whose slot is taken. With nothing else in it, this loop is twice as fast. */
function nextSuspect(
  words: Int32Array,
  slots: Uint8Array,
  index: number,
  end: number,
  stride: number,
): number {
  while (index < end && slots[slotOf(words[index])] === 0) index += stride;
  return index;
}

function isAt(bytes: Uint8Array, at: number, wanted: Uint8Array): boolean {
  let same = 0;
  while (same < wanted.length && bytes[at + same] === wanted[same]) same++;
  return same === wanted.length;
}

/**
 * Searches bytes for ASCII markers of 7 characters or more. It looks at only as many 4-byte words
 * as it must for one to fall inside any marker, so the longer the shortest is, the faster it goes.
 */
export function finderOf(markers: string[]): Finder {
  const stride = Math.min(...markers.map(({ length }) => length - 3)) >> 2;
  if (stride < 1) throw new RangeError(`One of the markers ${markers.join(" ")} is too short`);
  const slots = new Uint8Array(1 << SLOT_BITS);
  const suspects: { marker: Uint8Array; shift: number }[][] = [[]];
  for (const text of markers) {
    const marker = new TextEncoder().encode(text);
    for (let shift = 0; shift < 4 * stride; shift++) {
      const slot = slotOf(new DataView(marker.buffer).getInt32(shift, true));
      slots[slot] ||= suspects.push([]) - 1;
      suspects[slots[slot]].push({ marker, shift });
    }
  }

  let searched: Uint8Array | undefined;
  let words: Int32Array = new Int32Array();
  return (bytes, from) => {
    if (searched !== bytes) words = new Int32Array((searched = bytes).buffer);
    const end = bytes.length >> 2;
    for (let index = from + 3 >> 2;; index += stride) {
      index = nextSuspect(words, slots, index, end, stride);
      if (index >= end) return -1;
      for (const { marker, shift } of suspects[slots[slotOf(words[index])]]) {
        if (isAt(bytes, index * 4 - shift, marker)) return index * 4;
      }
    }
  };
}
