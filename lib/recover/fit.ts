// The one planner behind the `recover` command, the library and a revival in the turn.
import { asObject, type JsonObject } from "../json.ts";
import { cutBlocks, lengthOf } from "../truncate/blocks.ts";
import {
  CHARS_PER_TOKEN,
  costOfTexts,
  fairShare,
  type Limit,
  limitOf,
  type LimitOptions,
  MIN_CHARS,
  sum,
} from "../truncate/limit.ts";
import { mapParts, type PartVisitor } from "./parts.ts";
import { IMAGE_SIZE, measure, type Messages, type SessionSize } from "./size.ts";

// Parts of the window. Sizes are estimates, and the session needs room to go on.
const TOO_LONG = 0.8;
const AIM = 0.7;
const STILL_FITS = 0.9;
/** A kind keeps this much until the later kinds have been shortened too. */
const SPARED = { results: 0.1, inputs: 0.05, images: 0.05, pastes: 0.1 };

const ORDER = ["results", "inputs", "images", "pastes"] as const;
const LEAST_CHARS = { results: MIN_CHARS, inputs: 1_000, pastes: 4_000 };
/** Providers refuse a request of 32 MB, however few its tokens. */
const MAX_IMAGE_CHARS = 24_000_000;
const MAX_IMAGES = 100;

const NO_IMAGE = "[An image or document was removed here, so that the session fits.]";
const BOTH_ENDS = { keep: "ends", advice: "Shortened so that the session fits." } as const;

/** How much was shortened, and whether that is enough. */
export interface Shortened {
  /** The number of tool results. */
  results: number;
  /** The number of long strings in tool inputs. */
  inputs: number;
  /** The number of images and documents removed. */
  images: number;
  /** The number of long texts that a person sent. */
  pastes: number;
  /** The characters that those texts had. */
  charsBefore: number;
  /** The characters that they have now. */
  charsAfter: number;
  /** The window that the session was fitted to. */
  contextWindowTokens: number;
  /** An estimate of the next request's size. */
  tokensAfter: number;
  /** False when the session is too long even so. */
  fits: boolean;
}

/** Shortens a session's messages, which it must be given once each and in order. */
export interface Fitter {
  /** Gives the message itself, or a shorter copy. */
  fit(message: JsonObject): JsonObject;
  /** By how much the messages so far have shrunk. */
  tokensSaved(): number;
}

export interface FitOptions extends LimitOptions {
  /** What a request has beside its messages, for messages that record no usage. */
  overheadTokens?: number;
}

export interface FitPlan {
  counts: Shortened;
  changes: boolean;
  newFitter(): Fitter;
}

/** The most that each text of a kind may keep, and how many of the oldest images go. */
type Cuts = Record<typeof ORDER[number], number>;

function imagesOverRequestLimit(images: number[]): number {
  let [dropped, chars] = [0, sum(images)];
  while (chars > MAX_IMAGE_CHARS || images.length - dropped > MAX_IMAGES) {
    chars -= images[dropped++];
  }
  return dropped;
}

function chooseCuts({ parts, density, total }: SessionSize, window: number, own: Limit): Cuts {
  const cuts = {
    results: own.room * CHARS_PER_TOKEN / own.wideCost,
    inputs: Infinity,
    images: imagesOverRequestLimit(parts.images),
    pastes: Infinity,
  };
  const sizeOf = (kind: keyof Cuts, cut = cuts[kind]): number =>
    kind === "images"
      ? IMAGE_SIZE * (parts.images.length - cut)
      : parts[kind].reduce((size, one) => size + Math.min(one, cut), 0);
  const whole = sum(ORDER.map((kind) => sizeOf(kind, kind === "images" ? 0 : Infinity)));
  const over = (share: number): number =>
    (total - share * window) / density - whole + sum(ORDER.map((kind) => sizeOf(kind)));
  if (over(TOO_LONG) <= 0) return cuts;

  for (const isSparing of [true, false]) {
    for (const kind of ORDER) {
      if (over(isSparing ? AIM : TOO_LONG) <= 0) return cuts;
      const room = Math.max(sizeOf(kind) - over(AIM), isSparing ? SPARED[kind] * window : 0);
      cuts[kind] = kind === "images"
        ? Math.max(cuts.images, parts.images.length - Math.floor(room / IMAGE_SIZE))
        : Math.min(cuts[kind], Math.max(LEAST_CHARS[kind], fairShare(parts[kind], room)));
    }
  }
  return cuts;
}

function fitterFor(cuts: Cuts, own: Limit, density: number) {
  const counts = { results: 0, inputs: 0, images: 0, pastes: 0, charsBefore: 0, charsAfter: 0 };
  let saved = 0;
  const visitor: PartVisitor = {
    text(kind, before) {
      const alone = kind === "results" ? cutBlocks(before, own, {}) : undefined;
      const share = { room: Math.floor(cuts[kind]), wideCost: CHARS_PER_TOKEN };
      const after = cutBlocks(alone ?? before, share, kind === "results" ? {} : BOTH_ENDS) ?? alone;
      if (after === undefined) return undefined;
      counts[kind]++;
      counts.charsBefore += lengthOf(before);
      counts.charsAfter += lengthOf(after);
      saved += costOfTexts(before) - costOfTexts(after);
      return after;
    },
    image() {
      if (counts.images >= cuts.images) return undefined;
      counts.images++;
      saved += IMAGE_SIZE - NO_IMAGE.length;
      return NO_IMAGE;
    },
  };
  const changes = (): number => sum(ORDER.map((kind) => counts[kind]));
  return {
    counts,
    changes,
    fit(message: JsonObject): JsonObject {
      const before = changes();
      const copy = mapParts(message, visitor);
      return changes() > before ? copy : message;
    },
    tokensSaved: (): number => Math.round(density * saved / CHARS_PER_TOKEN),
  };
}

/** Holds each result to its own limit, and then shortens kind after kind until the session fits. */
export function planFit(messages: Messages, options: FitOptions): FitPlan {
  const size = measure(messages);
  size.total += CHARS_PER_TOKEN * (options.overheadTokens ?? 0);
  const contextWindowTokens = options.contextWindowTokens ?? size.window;
  const isAlone = options.maxChars !== undefined && options.contextWindowTokens === undefined;
  const own = limitOf(isAlone ? options : { ...options, contextWindowTokens });
  const cuts = chooseCuts(size, CHARS_PER_TOKEN * contextWindowTokens, own);
  const newFitter = () => fitterFor(cuts, own, size.density);

  const trial = newFitter();
  messages(trial.fit);
  const tokensAfter = Math.round(size.total / CHARS_PER_TOKEN) - trial.tokensSaved();
  const fits = tokensAfter <= STILL_FITS * contextWindowTokens;
  return {
    counts: { ...trial.counts, contextWindowTokens, tokensAfter, fits },
    changes: trial.changes() > 0,
    newFitter,
  };
}

/** Fits messages that are all at hand. One that needs no change is returned itself. */
export function fitMessages(
  messages: JsonObject[],
  options: FitOptions = {},
): Shortened & { messages: JsonObject[] } {
  const { counts, newFitter } = planFit((visit) => messages.forEach(visit), options);
  return { ...counts, messages: messages.map(newFitter().fit) };
}

/**
 * Tells whether any `toolResult` message is over its limit, or all are too big together.
 *
 * @example
 * ```ts
 * import { hasOversizedToolResults } from "@hookkit/core";
 * import { assert } from "@std/assert";
 *
 * const result = { role: "toolResult", content: [{ type: "text", text: "x".repeat(230_000) }] };
 * assert(!hasOversizedToolResults([result], { contextWindowTokens: 200_000 }));
 * assert(hasOversizedToolResults([result, result, result], { contextWindowTokens: 200_000 }));
 * ```
 */
export function hasOversizedToolResults(
  messages: readonly unknown[],
  options: LimitOptions = {},
): boolean {
  return planFit((visit) => messages.map(asObject).forEach(visit), options).counts.results > 0;
}
