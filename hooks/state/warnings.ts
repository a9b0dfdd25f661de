import { hashText } from "../../lib/hash.ts";
import { unlessMissing } from "../files.ts";
import { variable } from "../folders.ts";
import { statePath } from "./store.ts";

function markersOf(session: string, topic: string): string[] {
  const name = `hookkit-${hashText(`${session}\n${topic}`).toString(36)}`;
  // The warning may be that the state folder cannot be written.
  const temporary = variable("TMPDIR") ?? variable("TEMP") ?? "/tmp";
  return [statePath(`warnings/${name}`), `${temporary}/${name}`];
}

export function wasWarned(session: string, topic: string): boolean {
  return unlessMissing(() => Deno.statSync(markersOf(session, topic)[0])) !== undefined;
}

/** Is true once for each session and topic. Where no mark can be left, it is always true. */
export function isFirstWarning(session: string, topic: string): boolean {
  for (const marker of markersOf(session, topic)) {
    try {
      Deno.openSync(marker, { createNew: true, write: true, mode: 0o600 }).close();
      return true;
    } catch (error) {
      if (error instanceof Deno.errors.AlreadyExists) return false;
    }
  }
  return true;
}
