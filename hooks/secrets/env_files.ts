import { maskSecrets } from "../../lib/secrets/mask.ts";
import { listFolder, readText, unlessMissing } from "../files.ts";

/** A shorter value turns up in ordinary text by chance. */
const MIN_LENGTH = 8;
const ENV_FILE = /^\.env(?:\..+|rc)?$|\.env$/;
const TEMPLATE = /\b(?:example|sample|template|dist)\b/;

/** The secrets in a folder's `.env` files, for masking wherever else they turn up. */
export function envSecrets(folder: string): string[] {
  const values = listFolder(folder)
    .filter(({ name }) => ENV_FILE.test(name) && !TEMPLATE.test(name))
    .map(({ name }) => `${folder}/${name}`)
    // A Python environment is often a folder of this name, and a vault's .env is a pipe.
    .filter((path) => unlessMissing(() => Deno.statSync(path))?.isFile)
    .flatMap((path) => maskSecrets(readText(path) ?? "").found)
    .map(({ value }) => value);
  return [...new Set(values)].filter((value) => value.length >= MIN_LENGTH);
}
