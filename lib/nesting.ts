const MAX_DEPTH = 200;

/** The index just after the quote that closes the string whose text begins at `from`. */
function endOfString(json: string, from: number): number {
  for (let quote = json.indexOf('"', from); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return json.length;
}

/** Throws for JSON, with or without comments, that nests too deep, before a parser spends on it. */
export function refuseDeepNesting(json: string): void {
  // Most texts have too few brackets to nest that deep, which is quicker to see.
  const opened = json.split("{", MAX_DEPTH).length + json.split("[", MAX_DEPTH).length;
  if (opened > MAX_DEPTH) checkDepth(json);
}

function checkDepth(json: string): void {
  const token = /["[\]{}]|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
  let depth = 0;
  for (let match = token.exec(json); match !== null; match = token.exec(json)) {
    const [text] = match;
    if (text === '"') token.lastIndex = endOfString(json, token.lastIndex);
    else if (text === "]" || text === "}") depth--;
    else if ((text === "[" || text === "{") && ++depth > MAX_DEPTH) {
      throw new RangeError(`it nests more than ${MAX_DEPTH} levels deep`);
    }
  }
}
