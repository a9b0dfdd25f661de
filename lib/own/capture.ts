import type { Hook } from "./types.ts";

/**
 * While a test imports a hook's file, `runHook` gives the hook to this and runs nothing. It is
 * global because the package bundles `hook` and `testing` apart.
 */
export const shared = globalThis as { hookkitCapture?: (hook: Hook) => void };
