// Made-up secrets, built at run time so that no scanner finds one in the repository.
import { seeded } from "./random.ts";

const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const ALPHANUMERIC = `${UPPER}${UPPER.toLowerCase()}0123456789`;

export function secretMaker(seed: number) {
  const random = seeded(seed);
  const of = (alphabet: string) => (length: number) =>
    Array.from({ length }, () => random.pick([...alphabet])).join("");
  const [alnum, base64] = [of(ALPHANUMERIC), of(`${ALPHANUMERIC}+/`)];
  const marker = (word: string, type: string) => `-----${word} ${type}-----`;
  return {
    ...random,
    of,
    alnum,
    base64,
    hex: of("0123456789abcdef"),
    digits: of("0123456789"),
    upper: of(`${UPPER}234567`),
    urlSafe: of(`${ALPHANUMERIC}_-`),
    github: () => `ghp_${alnum(36)}`,
    /** The lines of a PEM file, markers included. */
    pem: (type = "RSA PRIVATE KEY", lines = 25) => [
      marker("BEGIN", type),
      ...Array.from({ length: lines }, () => base64(64)),
      `${base64(18)}==`,
      marker("END", type),
    ],
  };
}

/** The files below a folder that hold any of the texts. */
export function filesHolding(folder: string, texts: string[]): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory, isFile }) => {
    const path = `${folder}/${name}`;
    if (isDirectory) return filesHolding(path, texts);
    const content = isFile ? Deno.readTextFileSync(path) : "";
    return texts.some((text) => content.includes(text)) ? [path] : [];
  });
}
