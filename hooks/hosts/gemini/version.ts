/** No payload, variable or transcript gives it, so none of this host's features may depend on it. */
export function version(): undefined {
  return undefined;
}
