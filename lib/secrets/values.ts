// Whether the value beside a telling name is a secret, and not code or prose.
import { isActual, isGenerated, isWords, wordsOf } from "./looks.ts";
import type { NameKind } from "./names.ts";

/**
 * How a value is written. A `setting` is where neither code nor prose can stand, as after `NAME=`.
 * A `bare` value may be code, and one in `prose` has only a space between it and its name.
 */
export type Form = "setting" | "quoted" | "bare" | "prose";

/** The start of `user.password`, `read(path)` or `*(char *)`. */
const EXPRESSION =
  /^[!&*()[{]*[A-Za-z_$][a-z_$A-Z]*(?:64|32)?(?:\??\.#?|->|::|[(<[])(?:[A-Za-z_$][a-z_]{2}|[)\]]|$)/;

/** A regular expression, a call without arguments, or an argument that is left empty. */
const SURELY_CODE = /^\/\^|^[\w.]+\($|^\w+\(\)|^(?:None|null)[,;)]/;
const SNAKE_CASE = /^_?[a-z]+\d*(?:_[a-z]+\d*){2,}$/;
const ONLY_SYNTAX = /^[!&*()[{]*[a-z_$][\w$.?:<>()[\]{},;=|&!+-]*$/i;
/** As in `Summer24!`, also before a comma. */
const ENDS_LIKE_A_PASSWORD = /^[\w-]+\d\d!?[.,;)]*$|\d!/;

/** Whether a value without quotes is an expression or a type. */
export function isCode(value: string, form: Form): boolean {
  if (SURELY_CODE.test(value)) return true;
  if (form === "setting") return EXPRESSION.test(value) && isWords(value) && !/[\d!@#]/.test(value);
  if (SNAKE_CASE.test(value) && value.includes("key")) return true;
  if (!ONLY_SYNTAX.test(value)) {
    return EXPRESSION.test(value) && isWords(value) && !/[@%^~]/.test(value);
  }
  const isNoise = /[a-z]\d+[a-z]|\d{3}/i.test(value) && !isWords(value);
  const isPunctuated = /[.([{<,;)]/.test(value);
  return EXPRESSION.test(value) || isPunctuated && !isNoise && !ENDS_LIKE_A_PASSWORD.test(value);
}

/** Such as `new-password`, which names a field. */
function isLabel(value: string): boolean {
  const hasTerm = /pass|secret|token|\b(?:cred|(?:api)?key)/.test(wordsOf(value).join(" "));
  return hasTerm && !/\d{3}|[!@#]/.test(value);
}

/** A password that a person chose is made of words, so its form has to tell. */
function isChosenPassword(value: string, form: Form): boolean {
  if (form === "setting") return !isLabel(value) || value.length >= 16 && /[a-z]/.test(value);
  if (isLabel(value) || value.length < 6 || /[^!-~]/.test(value)) return false;
  const hasDigitOrSymbol = /[a-z].*[\d!@#$%^&*]|[\d!@#%^&].*[a-z]/i.test(value.slice(0, 100));
  const isPhrase = /^[a-z]+(?:-[a-z]+){2,}$/i.test(value);
  const isNoise = value.length >= 10 && !isWords(value) &&
    (form === "quoted" || !/[._]/.test(value));
  return hasDigitOrSymbol || isPhrase || isNoise ||
    form === "quoted" && /^[a-z\d-]{8,}$/.test(value);
}

export function isSecretValue(kind: NameKind, value: string, form: Form): boolean {
  if (value.length < 4 || !isActual(value) || /\\x[\da-f]{2}/.test(value)) return false;
  // The quote closed a string, to which a variable is added.
  if (/^ [+.] /.test(value)) return false;
  const isFlagOrName = /^(?:-|0x)|^\D*$/.test(value) ||
    /_[a-z]{3,}_/.test(value) && !/\d[a-z]+\d+[a-z]/i.test(value.slice(0, 100));
  if (form === "prose" && (kind === "key" || isFlagOrName)) return false;
  if (kind === "key") return isGenerated(value, 16) && /^[\w+/=:.~%,-]+$/.test(value);
  if (kind === "password") return isGenerated(value, 10) || isChosenPassword(value, form);
  const isChosenToken = form === "setting" && value.length >= 8 && /\d/.test(value);
  return isGenerated(value, 12) || isChosenToken && /[a-z]/i.test(value);
}
