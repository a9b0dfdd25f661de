function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length];
}

/** The choice that a mistyped word most likely meant. */
export function nearest(word: string, choices: string[]): string {
  const typed = word.slice(0, 40).toLowerCase();
  const distances = choices.map((choice) => editDistance(typed, choice.toLowerCase()));
  return choices[distances.indexOf(Math.min(...distances))];
}
