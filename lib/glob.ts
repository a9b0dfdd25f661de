/** `{a,b}` can multiply a pattern without bound. */
const MAX_ALTERNATIVES = 256;

/** The patterns that `{a,b}` stands for. Throws a `RangeError` if there are too many. */
export function expandBraces(pattern: string): string[] {
  const done: string[] = [];
  const open = [pattern];
  for (let next = open.pop(); next !== undefined; next = open.pop()) {
    const group = /\{([^{},]*,[^{}]*)\}/.exec(next);
    if (group === null) done.push(next);
    else {
      const [head, tail] = [next.slice(0, group.index), next.slice(group.index + group[0].length)];
      for (const choice of group[1].split(",")) open.push(head + choice + tail);
    }
    if (done.length + open.length > MAX_ALTERNATIVES) {
      throw new RangeError(`a pattern may have at most ${MAX_ALTERNATIVES} alternatives`);
    }
  }
  return done;
}

/** Matches two sequences, going back only to the last wildcard, so no pattern can be slow. */
function matchesSequence(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  wildcard: string,
  matchesOne: (part: string, item: string) => boolean,
): boolean {
  let [part, item, lastWildcard, retryFrom] = [0, 0, -1, 0];
  while (item < items.length) {
    if (pattern[part] === wildcard) [lastWildcard, retryFrom] = [part++, item];
    else if (part < pattern.length && matchesOne(pattern[part], items[item])) {
      part++;
      item++;
    } else if (lastWildcard >= 0) [part, item] = [lastWildcard + 1, ++retryFrom];
    else return false;
  }
  while (pattern[part] === wildcard) part++;
  return part === pattern.length;
}

function matchesWildcards(pattern: string, text: string): boolean {
  return matchesSequence(pattern, text, "*", (part, item) => part === "?" || part === item);
}

/** Matches a whole text, where `*` is any run of characters and `?` any one. */
export function matchesText(pattern: string, text: string): boolean {
  return expandBraces(pattern).some((choice) => matchesWildcards(choice, text));
}

/** Matches a path, where `*` stays within one folder and `**` is any number of them. */
export function matchesPath(pattern: string, path: string): boolean {
  return expandBraces(pattern.replace(/^\.\//, "").replace(/\/$/, "/**")).some((choice) =>
    matchesSequence(choice.split("/"), path.split("/"), "**", matchesWildcards)
  );
}
