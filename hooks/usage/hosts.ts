// Where each host keeps its transcripts, and whose a transcript is.
import { asObject, asText, type JsonObject } from "../../lib/json.ts";
import { readText } from "../files.ts";
import { homeFolder, variable } from "../folders.ts";
import * as claude from "../hosts/claude/transcript.ts";
import * as codex from "../hosts/codex/transcript.ts";
import * as gemini from "../hosts/gemini/transcript.ts";
import type { SubagentFile, TranscriptFormat } from "../meter/format.ts";
import { linesWith, type Sieve } from "../meter/sieve.ts";
import { readUnpackedStart } from "./compressed.ts";

const SIGNATURE_BYTES = 512;

export interface Owner {
  session: string;
  /** Left out for the main agent. */
  subagent?: string;
  /** The folder that the agent worked in. */
  project?: string;
}

export interface UsageHost {
  format: TranscriptFormat;
  sieve: Sieve;
  /** Where its transcripts are by default. */
  folders(): string[];
  /** `firstRow` is the first that the sieve kept. */
  ownerOf(path: string, firstRow: JsonObject): Owner;
  subagentFiles(transcript: string): SubagentFile[];
}

function readingOf(format: TranscriptFormat): Omit<UsageHost, "folders" | "ownerOf"> {
  const subagentFiles = (path: string): SubagentFile[] => format.subagentFiles(path, () => true);
  return { format, sieve: linesWith(format.markers), subagentFiles };
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const stemOf = (path: string): string => nameOf(path).replace(/\.jsonl?(\.zst)?$/, "");

const CLAUDE: UsageHost = {
  ...readingOf(claude.transcripts),
  folders: () => [`${variable("CLAUDE_CONFIG_DIR") ?? `${homeFolder()}/.claude`}/projects`],
  ownerOf(path, { sessionId, cwd }) {
    const subagent = claude.subagentOf(nameOf(path));
    const parent = subagent && (/^.*\/([^/]+)\/subagents\//s.exec(path)?.[1] ?? asText(sessionId));
    return { session: parent ?? stemOf(path), subagent, project: asText(cwd) };
  },
};

const CODEX: UsageHost = {
  ...readingOf(codex.transcripts),
  folders() {
    const home = variable("CODEX_HOME") ?? `${homeFolder()}/.codex`;
    return [`${home}/sessions`, `${home}/archived_sessions`];
  },
  ownerOf(path, { payload }) {
    const { id = stemOf(path), session_id, parent_thread_id } = codex.headOf(
      path,
      readUnpackedStart,
    );
    const session = session_id ?? parent_thread_id ?? id;
    const project = asText(asObject(payload).cwd);
    return { session, subagent: id === session ? undefined : id, project };
  },
  subagentFiles: (path) => codex.descendantsOf(path, codex.rolloutsFrom(path), readUnpackedStart),
};

const GEMINI: UsageHost = {
  ...readingOf(gemini.transcripts),
  folders: () => [`${variable("GEMINI_CLI_HOME") ?? homeFolder()}/.gemini/tmp`],
  ownerOf(path) {
    const [, folder, parent] = /^(.*)\/chats\/(?:([^/]+)\/)?[^/]+$/s.exec(path) ?? [];
    const project = folder && (readText(`${folder}/.project_root`)?.trim() ?? folder);
    const id = gemini.sessionOf(path) ?? stemOf(path);
    return { session: parent ?? id, subagent: parent && id, project };
  },
};

export const USAGE_HOSTS = [CLAUDE, CODEX, GEMINI];

/** Tells a file's host from how it begins. */
export function hostOf(path: string): UsageHost {
  const start = readUnpackedStart(path, SIGNATURE_BYTES);
  return USAGE_HOSTS.find(({ format }) => format.signature?.test(start)) ?? CLAUDE;
}

/** Older versions of Gemini CLI keep a chat as one JSON document. */
export function isChatDocument(path: string): boolean {
  return path.endsWith(".json") && hostOf(path) === GEMINI;
}
