/** Dollars for a million tokens. */
export type Rates = [
  input: number,
  output: number,
  cacheRead: number,
  cacheWrite: number,
  cacheWrite1h: number,
];

/** What one model costs. */
export interface Listing {
  /** Its names, as `plainName` writes them. */
  names: string[];
  rates: Rates;
  /** A request that sends more tokens than `above` is billed at these rates in full. */
  long?: { above: number; rates: Rates };
  /** How many times dearer its tokens are in fast mode. */
  fast?: number;
  /** Dollars for a web search, where that is not the usual cent. */
  search?: number;
}

/** A model's id less what providers add around it, such as a region, a date or `[1m]`. */
export function plainName(model: string): string {
  return model.toLowerCase()
    .replace(/^.*[./](?=claude|gpt|gemini|codex|o\d)/, "")
    .replace(/[[@].*/, "")
    .replace(/^(claude.*)-v\d+(:\d+)?$/, "$1")
    .replace(/-(\d{8}|\d{4}-\d\d-\d\d|latest|preview\b.*)?$/, "")
    .replaceAll(".", "-");
}

/** A plain name less its version: `claude-opus`, `gemini-flash-lite`. */
export function familyOf(name: string): string {
  return name.replace(/-\d\w*/g, "");
}
