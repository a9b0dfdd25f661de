import { isObject, type JsonObject, messageOf } from "../../lib/json.ts";
import { parentOf } from "../../lib/paths.ts";
import { listFolder, readText } from "../files.ts";
import { isLink, readExactly, removeAll, removeIfEmpty, writeThrough } from "./disk.ts";
import { type Entry, type Installer, programName, type Target } from "./installer.ts";
import { merge, type Merged, parseSettings, slotOf } from "./merge.ts";
import type { Step } from "./steps.ts";

/** A settings file's values; none when it is missing or blank. */
export function readSettings(file: string): JsonObject {
  return naming(file, () => parseSettings(orEmpty(readExactly(file))));
}

/** Tells whether a file holds a JSON object with no comment or trailing comma. */
export function isPlainJson(file: string): boolean {
  try {
    return isObject(JSON.parse(readText(file) ?? ""));
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

/** The steps that bring hookkit's entries up to date. None when they are. */
export function planSettings(installer: Installer, target: Target, file: string): Step[] {
  const backup = backupFolder(file, installer);
  return naming(file, () => {
    const before = readExactly(file);
    const merged = withHookkit(installer, target, before);
    if (merged.text === before) return [];
    const write: Step = {
      text: `${before === undefined ? "create" : "update"} ${file}`,
      details: describe(merged),
      apply: () => writeThrough(file, merged.text),
    };
    // An upgrade keeps the backup from before the first install.
    const isUpgrade = installer.ownEntries(parseSettings(orEmpty(before))).length > 0;
    if (isUpgrade && hasBackup(backup)) return [write];
    const backUp = (): void => saveBackup(backup, before);
    return before === undefined
      ? [{ ...write, apply: () => (backUp(), write.apply()) }]
      : [{ text: `back up ${file} in ${backup}`, apply: backUp }, write];
  });
}

/** The steps that take hookkit's entries out. */
export function planSettingsRemoval(installer: Installer, target: Target, file: string): Step[] {
  const backup = backupFolder(file, installer);
  return naming(file, () => {
    const stripped = withoutHookkit(installer, readExactly(file));
    const dropBackup = (): void => removeAll(backup);
    if (stripped.removed.length === 0) {
      return hasBackup(backup) ? [{ text: `remove ${backup}`, apply: dropBackup }] : [];
    }
    // Only the backup knows whether the file, or an empty `hooks` in it, was there before.
    const original = readExactly(backupFile(backup));
    const untouched = hasBackup(backup) &&
      withoutHookkit(installer, withHookkit(installer, target, original).text).text ===
        stripped.text;
    const restored = untouched && !withoutHookkit(installer, original).removed.length
      ? original
      : stripped.text;
    const deletes = restored === undefined && !isLink(file);
    return [{
      text: `${deletes ? "remove" : "update"} ${file}`,
      details: describe(stripped),
      apply() {
        if (deletes) Deno.removeSync(file);
        else writeThrough(file, restored ?? "{}\n");
        dropBackup();
        removeIfEmpty(parentOf(file));
      },
    }];
  });
}

function withHookkit(installer: Installer, target: Target, text: string | undefined): Merged {
  const settings = parseSettings(orEmpty(text));
  const wanted = installer.wantedEntries(target, settings);
  const accepted = installer.refusesBom ? text?.replace(/^\ufeff/, "") : text;
  // An event that is no longer hooked must not move the hooks of others either.
  const gaps = (installer.placeholders?.(settings) ?? [])
    .filter((gap) => !wanted.some((entry) => slotOf(entry) === slotOf(gap)));
  return merge(orEmpty(accepted), installer.ownEntries(settings), [...wanted, ...gaps]);
}

function withoutHookkit(installer: Installer, text: string | undefined): Merged {
  const settings = parseSettings(orEmpty(text));
  const placeholders = installer.placeholders?.(settings) ?? [];
  return merge(orEmpty(text), installer.ownEntries(settings), placeholders);
}

function orEmpty(text: string | undefined): string {
  return text?.trim() ? text : "{}\n";
}

function describe({ added, removed }: Merged): string[] {
  const line = (sign: string) => (entry: Entry): string =>
    `${sign} ${slotOf(entry)}: ${JSON.stringify(entry.value)}`;
  return [...removed.map(line("-")), ...added.map(line("+"))];
}

function naming<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Error(`Cannot use ${file}: ${messageOf(error)}. It was left untouched.`);
  }
}

// The backup is a folder so that it can tell git to ignore it: settings can hold keys. With no
// copy inside, it records that there was no file.
function backupFolder(file: string, { own }: Installer): string {
  return `${file}.${programName(own)}-backup`;
}

function backupFile(backup: string): string {
  return `${backup}/original`;
}

function hasBackup(backup: string): boolean {
  return listFolder(backup).length > 0;
}

function saveBackup(backup: string, text: string | undefined): void {
  writeThrough(`${backup}/.gitignore`, "*\n");
  if (text === undefined) removeAll(backupFile(backup));
  else writeThrough(backupFile(backup), text);
}
