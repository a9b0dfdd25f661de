import { MIN_KNOWN_LENGTH } from "../../lib/secrets/fields.ts";
import { type FoundSecret, type Masked, maskSecrets } from "../../lib/secrets/mask.ts";
import { listFolder, readText, unlessMissing } from "../files.ts";

export const ENV_FILE = /^\.env(?:\..+|rc)?$|\.env$/;
const TEMPLATE = /\b(?:example|sample|template|dist)\b/;

/** A Python environment is often a folder named `.env`, and a vault's `.env` is a pipe. */
export function readPlainFile(path: string): string {
  return unlessMissing(() => Deno.statSync(path))?.isFile && readText(path) || "";
}

/** A folder's `.env` files, masked. */
export function maskedEnvFiles(folder: string, key: string): Masked[] {
  return listFolder(folder)
    .filter(({ name }) => ENV_FILE.test(name) && !TEMPLATE.test(name))
    .map(({ name }) => maskSecrets(readPlainFile(`${folder}/${name}`), { key }));
}

/** The values that are long enough to be masked wherever they turn up. */
export function knownValues(secrets: FoundSecret[]): string[] {
  return [...new Set(secrets.map(({ value }) => value))]
    .filter(({ length }) => length >= MIN_KNOWN_LENGTH);
}
