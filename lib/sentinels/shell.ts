// What a command line runs and writes, as far as rules need it. Nothing is expanded.

/** One simple command: as typed, then its words without quotes, and the files after `>`. */
export interface Command {
  typed: string[];
  words: string[];
  outputs: string[];
}

const TOKEN =
  /#.*|(?<redirect>\d*(?:<<<|<<-?|&?>>|[<>]&|>\||&?>|<))|(?<end>\$\(|[;&|()`\n])|(?<word>(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|\$(?!\()|[^\s;&|()<>`'"\\$])+)/g;
const KEYWORDS = ["!", "{", "if", "then", "elif", "else", "while", "until", "do"];
const ASSIGNMENT = /^\w+\+?=/;
const SHELLS = /^(ba|z|da)?sh$/;
const MAX_DEPTH = 8;

/** Programs that run their arguments, and those of their flags that take a value. */
const WRAPPERS = new Map(Object.entries({
  env: "-u -C",
  sudo: "-u -g -C -D",
  timeout: "-s -k --signal --kill-after",
  nice: "-n",
  time: "-f -o",
  xargs: "-n -I -P -L -d",
  stdbuf: "-i -o -e",
  npx: "-p --package",
  bunx: "",
  nohup: "",
  exec: "",
  command: "",
  "uv run": "--with --python",
  "poetry run": "",
  "bundle exec": "",
  "pnpm exec": "",
}));

function unquote(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g,
    (_, single, double, escaped) => single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped,
  );
}

function split(line: string): Command[] {
  const commands: Command[] = [{ typed: [], words: [], outputs: [] }];
  const tokens = new RegExp(TOKEN);
  const documentEnds: string[] = [];
  let pending: string | undefined;
  for (let match; (match = tokens.exec(line));) {
    const { redirect, end, word } = match.groups!;
    const command = commands.at(-1)!;
    if (end) commands.push({ typed: [], words: [], outputs: [] });
    if (word && !pending) {
      command.typed.push(word);
      command.words.push(unquote(word));
    }
    if (word && pending && /<<-?$/.test(pending) && pending !== "<<<") {
      documentEnds.push(unquote(word));
    }
    if (word && pending && />\|?$/.test(pending)) command.outputs.push(unquote(word));
    pending = redirect;
    // The lines of a here-document are text.
    while (end === "\n" && documentEnds.length > 0 && tokens.lastIndex < line.length) {
      const next = line.indexOf("\n", tokens.lastIndex) + 1 || line.length;
      if (line.slice(tokens.lastIndex, next).trim() === documentEnds[0]) documentEnds.shift();
      tokens.lastIndex = next;
    }
  }
  return commands;
}

function programOf({ words: [path = ""] }: Command): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** How many of the first words only lead up to another command. */
function leadingWords(command: Command): number {
  const { words } = command;
  const plain = words.findIndex((word) => !KEYWORDS.includes(word) && !ASSIGNMENT.test(word));
  if (plain !== 0) return Math.max(0, plain);
  const program = programOf(command);
  const name = [`${program} ${words[1]}`, program].find((one) => WRAPPERS.has(one));
  if (name === undefined || (name === "command" && /^-[vV]/.test(words[1] ?? ""))) return 0;
  const takeValue = WRAPPERS.get(name)!.split(" ");
  let count = name.split(" ").length;
  while (words[count]?.startsWith("-")) count += takeValue.includes(words[count]) ? 2 : 1;
  return name === "timeout" ? count + 1 : count;
}

function withInner(command: Command, depth: number): Command[] {
  if (depth >= MAX_DEPTH) return [command];
  const { typed, words } = command;
  const script = words.findIndex((word) => /^-[a-z]*c$/.test(word)) + 1;
  if (SHELLS.test(programOf(command)) && script > 0) {
    return [command, ...commandsIn(words[script] ?? "", depth + 1)];
  }
  const count = leadingWords(command);
  if (count === 0) return [command];
  const inner = { typed: typed.slice(count), words: words.slice(count), outputs: [] };
  return [command, ...withInner(inner, depth + 1)];
}

/** Each command of a line, followed by those that it wraps. */
export function commandsIn(line: string, depth = 0): Command[] {
  return split(line.replaceAll("\\\n", "")).flatMap((command) => withInner(command, depth));
}

function filesChangedBy(command: Command): string[] {
  const args = command.words.slice(1);
  const plain = args.filter((arg, at) =>
    /^[^-]/.test(arg) && !/^-[a-zA-Z]*[ef]$/.test(args[at - 1] ?? "")
  );
  if (programOf(command) === "tee") return plain;
  if (programOf(command) !== "sed" || !args.some((arg) => /^(-[a-zA-Z]*i|--in-place)/.test(arg))) {
    return [];
  }
  // Without a flag that gives the script, it is the first plain argument.
  return args.some((arg) => /^(-[a-zA-Z]*[ef]$|--expression|--file)/.test(arg))
    ? plain
    : plain.slice(1);
}

/** The files that a line writes by `>`, `tee` or `sed -i`, from the folder that it starts in. */
export function filesWrittenBy(line: string): string[] {
  let folder = ".";
  const located = (path: string): string =>
    /^([/~$]|[A-Za-z]:)/.test(path) ? path : `${folder}/${path}`;
  return commandsIn(line).flatMap((command) => {
    if (command.words[0] === "cd") folder = located(command.words[1] ?? "~");
    return [...command.outputs, ...filesChangedBy(command)].map(located);
  }).filter((path) => !/^~|^\/dev\/|\$/.test(path));
}
