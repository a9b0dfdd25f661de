// V8 starts a program soonest when it compiles, in one pass, just the code that will run. So the
// program is compiled with --no-lazy, and the functions that a usual run leaves alone wait as
// text, in a comment, until they are called.

interface Span {
  startOffset: number;
  endOffset: number;
  count: number;
}

/** V8's record of one run of a script. The first function is the script itself. */
export interface Coverage {
  functions: { ranges: Span[] }[];
}

const DECLARATION = /^(?:async )?function\*? ?([\w$]+)\(/;
const ARROW = /^(?:async ?)?(?:\([^()]*\)|[\w$]+)=>/;

/**
 * `later(n)` stands in for the nth text. The first text makes the stand-ins that only other texts
 * use. The names here are longer than any that the minifier gives.
 */
const LOADER = `function later(laterIndex, laterFunction) {
  return function (...laterArguments) {
    laterTexts || eval((laterTexts = JSON.parse(String(laterComment).split("\\n")[1].slice(2)))[0]);
    laterFunction ??= eval(laterTexts[laterIndex]);
    return laterFunction.apply(this, laterArguments);
  };
}`;

/** The functions that lie in no other, in order. */
function outermost({ functions }: Coverage): Span[] {
  const spans = functions.slice(1).map(({ ranges }) => ranges[0]);
  let end = 0;
  return spans.sort((a, b) => a.startOffset - b.startOffset).filter((span) => {
    if (span.startOffset < end) return false;
    end = span.endOffset;
    return true;
  });
}

/** Rewrites a minified module, so that the functions that no run called are compiled on demand. */
export function deferUnused(source: string, runs: Coverage[]): string {
  const called = new Set(runs.flatMap(outermost).flatMap((f) => f.count > 0 ? f.startOffset : []));
  const texts = [""];
  const standIns = new Map<string, string>();
  let [kept, keptUpTo] = ["", 0];
  for (const { startOffset, endOffset } of outermost(runs[0])) {
    const text = source.slice(startOffset, endOffset);
    const name = /[;}\n]/.test(source[startOffset - 1]) ? DECLARATION.exec(text)?.[1] : undefined;
    // `eval` cannot take `import.meta`.
    if (called.has(startOffset) || text.includes("import.meta")) continue;
    if (name === undefined && !ARROW.test(text)) continue;

    // Once compiled, a named function takes the place of its stand-in.
    const standIn = `later(${texts.push(name ? `${name}=${text}` : text) - 1})`;
    if (name) standIns.set(name, standIn);
    kept += source.slice(keptUpTo, startOffset) + (name ? "" : standIn);
    keptUpTo = endOffset;
  }
  kept += source.slice(keptUpTo);

  const words = new Set(kept.match(/[\w$]+/g));
  const declared = [...standIns].map(([name, standIn]) => {
    if (words.has(name)) return `${name}=${standIn}`;
    texts[0] += `${name}=${standIn};`;
    return name;
  });
  return `function laterComment() {\n//${JSON.stringify(texts)}\n}
var ${["laterTexts", ...declared]};
${LOADER}
${kept}`;
}
