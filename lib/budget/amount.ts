import { formatCount, formatUsd, parseCount } from "../quantity.ts";

export type Unit = "tokens" | "usd" | "plan";

/** So many tokens, dollars, or points of the plan's five-hour window. */
export interface Amount {
  unit: Unit;
  value: number;
}

/** No request is this small, and a shell makes `5` of an unquoted `$25`. */
const MIN_BARE_TOKENS = 1000;

/** What to say where an amount is missing. */
export const GIVE_AMOUNT =
  "give an AMOUNT, such as 20usd, 30% or 20m. A shell drops an unquoted $5";

/** Reads an amount as people type it: `20usd`, `$20`, `30%` or `20m`. */
export function parseAmount(text: string): Amount {
  const [quoted, typed] = [JSON.stringify(text), text.trim().toLowerCase()];
  const [, before, digits, after] = /^(\$?) ?([\d.,]+) ?(usd|\$|%|)$/.exec(typed) ?? [];
  if (before || after) {
    const unit = after === "%" && !before ? "plan" : "usd";
    const value = Number(digits.replace(/,(?=\d{3}(\D|$))/g, ""));
    if (value > 0 && value <= (unit === "plan" ? 100 : 1e9)) return { unit, value };
    const wanted = unit === "plan" ? "a percent above 0 and up to 100" : "dollars above 0";
    throw new RangeError(
      `${quoted} is not ${wanted}, such as ${unit === "plan" ? "30%" : "2.50usd"}`,
    );
  }
  if (typed === "" || Number(typed) < MIN_BARE_TOKENS) {
    throw new RangeError(
      `${quoted} has no unit: write 25usd, 30% or 20m. A shell turns an unquoted $25 into 5`,
    );
  }
  if (!/^\d.*[\dkmb]$/.test(typed)) {
    throw new RangeError(`${quoted} is not an amount such as 20usd, 30% or 20m`);
  }
  return { unit: "tokens", value: parseCount(text) };
}

/** Writes an amount for reading. Tokens get no name, since they are often one of several. */
export function formatAmount(unit: Unit, value: number): string {
  if (unit === "usd") return formatUsd(value);
  return unit === "plan" ? `${Math.round(value)}%` : formatCount(value);
}

/** Writes an amount as it can be typed in any shell. */
export function typedAmount(unit: Unit, value: number): string {
  if (unit !== "tokens") return `${Number(value.toFixed(2))}${unit === "usd" ? "usd" : "%"}`;
  return value >= 1e6 ? `${Number((value / 1e6).toFixed(1))}m` : `${Math.ceil(value / 1e3)}k`;
}
