export type Random = ReturnType<typeof seeded>;

/** The same seed gives the same numbers. */
export function seeded(seed: number) {
  function fraction(): number {
    seed = seed + 0x9e3779b9 | 0;
    let mixed = Math.imul(seed ^ seed >>> 16, 0x21f0aaad);
    mixed = Math.imul(mixed ^ mixed >>> 15, 0x735a2d97);
    return ((mixed ^ mixed >>> 15) >>> 0) / 2 ** 32;
  }
  const between = (least: number, most: number) =>
    least + Math.floor(fraction() * (most - least + 1));
  return { fraction, between, pick: <T>(items: T[]) => items[between(0, items.length - 1)] };
}

const ODD_VALUES = [null, true, -1, 0, 1e308, 0.5, "", "\0", "\ud800", "../..", "__proto__", [], [
  null,
], {}];

/** The JSON of a value, with some fields swapped for odd ones, and now and then a damaged text. */
export function mutate(value: unknown, { fraction, between, pick }: Random): string {
  const text = JSON.stringify(
    value,
    (key, field) => key && fraction() < 0.05 ? structuredClone(pick(ODD_VALUES)) : field,
  );
  if (fraction() < 0.85) return text;
  const at = between(0, text.length);
  return text.slice(0, at) + pick(["", '"', "{", "\\", "/*", text.slice(at + 3)]);
}
