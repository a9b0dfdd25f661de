import type { HostName } from "../lib/features.ts";

// The build defines these at the top of the bundle.
declare const BUILD_ID: number;
declare const PLUGIN_SOURCES: Partial<Record<HostName, string>>;

/** Differs between any two programs whose hooks differ. Unbuilt source may differ at each run. */
export function buildId(): number {
  return typeof BUILD_ID === "number" ? BUILD_ID : Math.random();
}

/** The bundled text of `hosts/<host>/plugin/module.ts`, which the installer writes out. */
export function pluginSource(host: HostName): string {
  const source = PLUGIN_SOURCES[host];
  if (source === undefined) throw new Error(`This build has no plugin for ${host}`);
  return source;
}
