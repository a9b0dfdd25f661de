// How a call of a program is written for the shell that a host gives its hooks to, and read back.

export type Shell = "posix" | "powershell";

/** What a hook runs: a line for a shell, or with `args` a program. */
export type Handler = { command: string; args?: string[] };

export const IS_WINDOWS = Deno.build.os === "windows";

/** PowerShell also ends a string at a curly quote. */
const POWERSHELL_QUOTES = /['‘’‚‛]/g;

/** Makes any text one word of a POSIX shell. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** Starts a program in PowerShell. A `$` ends its string, since Gemini CLI would expand `$NAME`. */
export function powershellCall(program: string, args: string[]): string {
  const quoted = `'${program.replace(POWERSHELL_QUOTES, "$&$&")}'`;
  const word = program.includes("$") ? `(${quoted.replaceAll("$", () => "$'+'")})` : quoted;
  return ["&", word, ...args].join(" ");
}

/** The program that a handler starts, if it does nothing else and its arguments match `pattern`. */
export function programOf({ command, args }: Handler, pattern: string): string | undefined {
  if (args) return new RegExp(`^${pattern}$`).test(args.join(" ")) ? command : undefined;
  return command.startsWith("& ") ? inPowershell(command, pattern) : inPosix(command, pattern);
}

function inPosix(line: string, pattern: string): string | undefined {
  const word = String.raw`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`;
  const lead = String.raw`(?:.* \|\| )?(?:exec|HOOKKIT_\w+=\S+) `;
  const call = `^(?:${lead})?(${word}) ${pattern}(?: \\|\\| true)?$`;
  return new RegExp(call, "s").exec(line)?.[1].replace(/'([^']*)'|"([^"]*)"|\\(.)/gs, "$1$2$3");
}

function inPowershell(line: string, pattern: string): string | undefined {
  const call = String.raw`^& \(?'((?:[^']|''|(?<=\$)'\+')*)'\)? ${pattern}(?:; exit 0)?$`;
  return new RegExp(call).exec(line)?.[1].replaceAll("$'+'", "$").replace(/(['‘’‚‛])\1/g, "$1");
}
