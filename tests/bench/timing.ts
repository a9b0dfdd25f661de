/** The milliseconds that an action takes. */
export function timeOf(action: () => unknown): number {
  const began = performance.now();
  action();
  return performance.now() - began;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
