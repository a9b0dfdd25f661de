import type { HostName } from "../lib/core/features.ts";

// The build defines this at the top of the bundle.
declare const PLUGIN_SOURCES: Partial<Record<HostName, string>>;

/** The bundled text of `hosts/<host>/plugin/module.ts`, which the installer writes out. */
export function pluginSource(host: HostName): string {
  const source = PLUGIN_SOURCES[host];
  if (source === undefined) throw new Error(`This build has no plugin for ${host}`);
  return source;
}
