const COUNT_UNITS: Record<string, number> = { "": 1, k: 1e3, m: 1e6, b: 1e9 };
const DURATION_UNITS: Record<string, number> = { ms: 1, s: 1e3, m: 6e4, h: 36e5, d: 864e5 };
/** Added to today, this still gives a year of four digits. */
const MAX_DAYS = 1_000_000;

/** Reads a count above zero as people type it: `500k`, `1.5m`, `1,000,000`, `1_000`, `1e6`. */
export function parseCount(text: string): number {
  const quoted = JSON.stringify(text);
  const [, digits, unit] = /^([\d.,_]+(?:e\+?\d+)?) ?([kmb]?)$/.exec(text.trim().toLowerCase()) ??
    [];
  if (digits === undefined) throw new RangeError(`${quoted} is not a count such as 500k or 2m`);
  if (/^\d+,\d+$/.test(digits) && unit) {
    throw new RangeError(`${quoted} is ambiguous, write ${digits.replace(",", ".")}${unit}`);
  }
  if (/^[1-9]\d{0,2}(\.\d{3})+$/.test(digits) && !unit) {
    throw new RangeError(`${quoted} is ambiguous, write ${digits.replaceAll(".", "")}`);
  }
  const grouped = /^\d{1,3}([,_])\d{3}(\1\d{3})*$/.test(digits);
  const number = Number(grouped ? digits.replace(/[,_]/g, "") : digits) * COUNT_UNITS[unit];
  // 1.1 * 1e3 is not quite 1100.
  const count = Number(number.toPrecision(15));
  if (!Number.isSafeInteger(count) || count < 1) {
    throw new RangeError(`${quoted} is not a whole count above zero, such as 500k or 2m`);
  }
  return count;
}

/** Reads a duration such as `90s`, `2h` or `1h30m`, in milliseconds. */
export function parseDuration(text: string): number {
  const part = /(\d{1,9}(?:\.\d{1,9})?)(ms|s|m|h|d)/gy;
  const compact = text.toLowerCase().replaceAll(" ", "");
  if (compact === "" || compact.replace(part, "") !== "") {
    throw new RangeError(`${JSON.stringify(text)} is not a duration such as 30s, 15m, 2h or 1d`);
  }
  const duration = [...compact.matchAll(part)]
    .reduce((sum, [, amount, unit]) => sum + Number(amount) * DURATION_UNITS[unit], 0);
  if (duration > MAX_DAYS * DURATION_UNITS.d) {
    throw new RangeError(`${JSON.stringify(text)} is too long, the most is ${MAX_DAYS}d`);
  }
  return duration;
}

/** Writes a count with thousands separators. `Intl` would cost a hook call several milliseconds. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Such as `1 request` or `1,200 requests`. */
export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Writes dollars to the cent. */
export function formatUsd(usd: number): string {
  const cents = Math.round(usd * 100);
  return `$${formatCount(Math.trunc(cents / 100))}.${
    String(Math.abs(cents) % 100).padStart(2, "0")
  }`;
}

/** Writes a moment in UTC, to the minute. */
export function formatTime(epochMs: number): string {
  return `${new Date(epochMs).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
