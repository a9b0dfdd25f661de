// What a name says about the value beside it.
import { wordsOf } from "./looks.ts";

/** A person may choose a `password`; a machine makes a `token`; a `key` is often no secret. */
export type NameKind = "password" | "token" | "key";

/** Every name that `kindOfName` accepts has one of these in it. */
export const NAME_HINTS = "pass pwd _pw psk _pat secret token key auth cred salt sig sess".split(
  " ",
);

const KINDS: [NameKind, RegExp][] = [
  [
    "password",
    /(?:passw(?:or)?d|pass ?(?:phrase|code)|secret|\b(?:require|db|store|key|ssh)?pass|\b[a-z]?pwd|\b(?:pw|psk))$/,
  ],
  ["token", /(?:token|\b(?:(?:o|master)?auth|authorization|credentials?|creds))$/],
  ["token", /(?:api|access|secret|private|priv|signing|encryption|master|auth|account) ?key$/],
  ["key", /(?:key|\b(?:keys|tokens|secrets|pat|salt|sig|amz signature)|sess(?:ion)?id)$/],
];

/** Words that make a name mean something public, or only a fact about a secret. */
const HARMLESS_BEFORE =
  /\bpubkey|\b(?:public|pub|publishable|site|cache|primary|foreign|sort|partition|idempotency|object|s 3|row|host|gpg|page|next|continuation|cancel|sync|hashed) (?:\w+ )?(?:key|token|password)/;
const HARMLESS_AFTER =
  /\b(?:ids?|hash|sha|digest|fingerprint|name|file|path|dir|ur[il]|type|ref|arn|address|length|size|version|prefix|pattern|regexp?|chars|sock|policy|header|field|label|env|var|mode|expiry|ttl|min|max)\b/;

export function kindOfName(name: string): NameKind | undefined {
  const words = wordsOf(name);
  if (HARMLESS_BEFORE.test(words.join(" "))) return undefined;
  // Up to two words may follow, as in DB_PASSWORD_PROD_2.
  for (let end = words.length; end > 0 && end >= words.length - 2; end--) {
    const [head, tail] = [words.slice(0, end).join(" "), words.slice(end).join(" ")];
    const kind = KINDS.find(([, pattern]) => pattern.test(head))?.[0];
    if (kind === undefined) continue;
    if (/^(?:(?:\d+|prod|production|dev|staging|test|live|value|base|b) ?)*$/.test(tail)) {
      return kind;
    }
    return HARMLESS_AFTER.test(tail) ? undefined : "key";
  }
  return undefined;
}
