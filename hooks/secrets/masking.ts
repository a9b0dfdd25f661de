// Masking and restoring for one project, with what this process has seen so far.

import type { JsonObject } from "../../lib/json.ts";
import { parentOf, resolvePath } from "../../lib/paths.ts";
import { maskFields, MAX_KNOWN } from "../../lib/secrets/fields.ts";
import { mapTexts } from "../../lib/secrets/map_texts.ts";
import { isWords } from "../../lib/secrets/looks.ts";
import { type FoundSecret, type Masked, maskSecrets } from "../../lib/secrets/mask.ts";
import { spellInFile, spellInPowerShell, spellInShell } from "../../lib/secrets/quoting.ts";
import { INSTEAD, restoreSecrets } from "../../lib/secrets/restore.ts";
import { maskPieces } from "../../lib/secrets/stream.ts";
import { readStart, replaceFile, unlessMissing, writeAll } from "../files.ts";
import type { CallDoor } from "./doors.ts";
import { ENV_FILE, knownValues, maskedEnvFiles, readPlainFile } from "./env_files.ts";

const MAX_CONTEXT_BYTES = 1 << 19;
/** What is left of a placeholder whose brackets were escaped or dropped, as for `sed`. */
const PLACEHOLDER_CORE = /(\[?)(secret:[a-z]+:[\da-f]{6})(\]?)/g;

/** Placeholders by value, in memory only. Without them, fewer placeholders can be restored. */
export interface Memory {
  seen: Map<string, string>;
  /** A tool that was given one of these may print it with no name beside it. */
  restored: Map<string, string>;
}

function listOf(secrets: Map<string, string>): FoundSecret[] {
  return [...secrets].map(([value, placeholder]) => ({ placeholder, value }));
}

export function* readPieces(input: Pick<Deno.FsFile, "readSync">, fatal = false): Iterable<string> {
  const decoder = new TextDecoder("utf-8", { fatal, ignoreBOM: true });
  const buffer = new Uint8Array(1 << 18);
  for (let count: number | null = 0; count !== null;) {
    count = input.readSync(buffer);
    try {
      yield decoder.decode(buffer.subarray(0, count ?? 0), { stream: count !== null });
    } catch (cause) {
      // Secrets in another encoding would pass unseen.
      throw new Error("Cannot mask the input: it is not UTF-8 text", { cause });
    }
  }
}

function isIgnoredByGit(path: string): boolean {
  let cwd = parentOf(path);
  while (cwd !== parentOf(cwd) && !unlessMissing(() => Deno.statSync(cwd))) cwd = parentOf(cwd);
  const args = ["-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", path];
  return unlessMissing(() => new Deno.Command("git", { args, cwd }).outputSync().success) ?? false;
}

/** A notebook's cells, without the escapes of its JSON. */
function textOfNotebook(json: string): string {
  const texts: string[] = [];
  mapTexts(JSON.parse(json || "{}"), (text) => (texts.push(text), text));
  return texts.join("\n");
}

export class Masking {
  #envFiles: Masked[];
  #inEnvFiles: FoundSecret[];
  options: { key: string; known: string[] };

  constructor(private project: string, key: string, private memory: Memory) {
    this.#envFiles = maskedEnvFiles(project, key);
    this.#inEnvFiles = this.#envFiles.flatMap(({ found }) => found);
    // What was masked once may come again with no name beside it. A mere word may be anything.
    const seen = listOf(memory.seen).slice(-MAX_KNOWN)
      .filter(({ value }) => /\d/.test(value) || !isWords(value));
    const restored = listOf(memory.restored).slice(-MAX_KNOWN);
    const known = knownValues([...this.#inEnvFiles, ...restored, ...seen]);
    this.options = { key, known };
  }

  mask(content: unknown): unknown {
    const { masked, found } = maskFields(content, this.options);
    for (const { value, placeholder } of found) this.memory.seen.set(value, placeholder);
    return masked;
  }

  /** A page of a file may hold part of a secret that only the whole file shows to be one. */
  learnContext(page: string, path: string): void {
    const { found } = maskSecrets(readStart(path, MAX_CONTEXT_BYTES), this.options);
    const onPage = knownValues(found).filter((value) => page.includes(value));
    this.options.known.push(...onPage.slice(0, MAX_KNOWN));
  }

  holdsSecret(path: string): boolean {
    return maskSecrets(readPlainFile(path)).found.length > 0;
  }

  maskFile(path: string): void {
    replaceFile(path, (temporary) => {
      const original = Deno.openSync(path);
      const masked = Deno.openSync(temporary, { write: true, create: true, mode: 0o600 });
      try {
        for (const text of maskPieces(readPieces(original), this.options)) {
          writeAll(masked, new TextEncoder().encode(text));
        }
      } finally {
        original.close();
        masked.close();
      }
    });
  }

  /**
   * Throws, with advice for the model, for a call that must not run. With masking off, only a call
   * that has a known placeholder, left from when it was on, is looked at.
   */
  restore({ input, into, blanks }: CallDoor, isOn: boolean): JsonObject {
    const files = (Array.isArray(into) ? into : []).map((name) => {
      const path = resolvePath(this.project, name);
      const text = readPlainFile(path);
      return { path, text: "notebook_path" in input ? textOfNotebook(text) : text };
    });
    const text = files.map((file) => file.text).join("\n");
    const { text: masked, found: inFiles } = maskSecrets(text, this.options);
    const found = [...listOf(this.memory.seen), ...this.#inEnvFiles, ...inFiles];
    const written = JSON.stringify(input);
    const blank = blanks &&
      written.match(blanks)?.find((one) =>
        !text.includes(one) && (one.startsWith("[secre") || isOn && inFiles.length > 0)
      );
    if (blank) throw new Error(`${blank} is what is left of a hidden secret. ${INSTEAD}`);
    for (const [, opening, core, closing] of written.matchAll(PLACEHOLDER_CORE)) {
      if (opening && closing || text.includes(core)) continue;
      if (found.some(({ placeholder }) => placeholder === `[${core}]`)) {
        throw new Error(`Write [${core}] exactly so, with both brackets and no backslash.`);
      }
    }
    if (!isOn && !found.some(({ placeholder }) => written.includes(placeholder))) return input;

    // How the project's `.env` files quote a value says nothing about a file in another format.
    const isEnv = files.every(({ path }) => ENV_FILE.test(path.split(/[\\/]/).at(-1)!));
    const original = [masked, ...isEnv ? this.#envFiles.map(({ text }) => text) : []].join("\n");
    const spell = (secret: FoundSecret, before: string, field: string): string => {
      const { value, placeholder } = secret;
      if (field === "description") return placeholder;
      const unfit = files.find(({ path, text }) => !text.includes(value) && !isIgnoredByGit(path));
      if (unfit) {
        throw new Error(
          `${placeholder} stands for a secret, and ${unfit.path} neither holds it nor is ignored ` +
            "by git. Refer to an environment variable there, or use a file that git ignores.",
        );
      }
      this.memory.restored.set(value, placeholder);
      if (into === "posix") return spellInShell(secret, before, original);
      if (into === "powershell") return spellInPowerShell(secret);
      // The text that an edit looks for is not written.
      return field.startsWith("old") ? value : spellInFile(secret, before, original);
    };
    return restoreSecrets(input, found, { text, spell });
  }
}
