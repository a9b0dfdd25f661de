// Places in URLs, headers, commands and credential files where a secret stands without a name.
import { isActual, isGenerated } from "./looks.ts";
import { matchAt } from "./scan.ts";
import type { Span } from "./span.ts";

interface Place {
  /** How a match can begin. */
  hints: string[];
  /** Sticky and with indices. Its one group is the secret. */
  pattern: RegExp;
  /** Whether plain words stand here too, so that only a generated value counts. */
  hasWords?: boolean;
}

export const PLACES: Place[] = [
  {
    hints: ["://"],
    pattern:
      /:\/\/[^\s:/"'<>]{0,100}:(?!\d+[/?#])([^\s"'`]{3,200}?)@[\w.[\]-]+(?![\w.@!$%^&*#+=-])/dy,
  },
  // The same in JSON that escapes its slashes.
  { hints: [":\\/"], pattern: /:\\\/\\\/[\w.-]{0,100}:([^\s"'`@]{3,200})@/dy },
  { hints: ["://"], pattern: /:\/\/([\w-]{20,200})(?::|:x-oauth-basic)?@/dy, hasWords: true },
  { hints: ["@tcp"], pattern: /(?=@tcp\()(?<=\w:([^\s"'`:]{3,100}))/dy },
  { hints: ["oracle"], pattern: /oracle:thin:\w{1,100}\/([^\s@]{4,200})@/dy },
  {
    hints: ["auth"],
    pattern: /auth(?:entication)?(?: ?= ?)?\(["'][^\n"']{0,100}["'], ?["']([^\s"']{4,200})["']/diy,
  },
  // A line of .pgpass.
  {
    hints: [":5432", ":6432", ":*:"],
    pattern:
      /(?<=(?:^|\s|→)[\w.*-]{1,100}):(?:\d{4}|\*):(?:[a-z][\w-]*|\*):[a-z][\w-]*:(\S{4,200})$/dmy,
  },
  {
    hints: ["curl"],
    pattern: /curl\b[^|;]{0,300}? (?:-u ?|--user[ =])["']?[^\s:"']{0,100}:([^\s"']{4,})/dy,
  },
  {
    hints: ["curl"],
    pattern: /curl\b[^|;]{0,300}? (?:-u ?|--user[ =])["']?([\w-]{20,200}):/dy,
    hasWords: true,
  },
  {
    hints: ["mysql", "mariadb"],
    pattern: /(?:mysql(?:dump|admin)?|mariadb) (?:[^\n|;]{0,200}? )?-p["']?([^\s"']{4,})/dy,
  },
  {
    hints: ["sshpass", "login", "mongo"],
    pattern: /(?:sshpass|login|mongo(?:sh|dump)?) (?:[^\n|;&]{0,200}? )??-p ?["']?([^\s"']{6,})/dy,
  },
  {
    hints: ["pass"],
    pattern: /pass(?<= -(?:src|dest)?(?:store|key)pass) ["']?([^\s"']{6,200})/dy,
  },
  { hints: ["sqlcmd"], pattern: /sqlcmd [^\n|;]{0,200}?-P ?["']?([^\s"']{4,})/dy },
  {
    hints: ["echo"],
    pattern: /echo ["']?([^\s"']{4,200})["']? ?\|[^\n|]{0,200}--password-stdin/dy,
  },
  { hints: ["redis"], pattern: /redis-cli (?:[^\n|;]{0,200}? )?-a ["']?([^\s"']{4,})/dy },
  { hints: ["requirepass"], pattern: /(?<=(?:^|[→\t]|--))requirepass ([^\s"']{6,200})$/dmy },
  { hints: ["login"], pattern: /(?<=\.)login\([^\n,()]{1,100}, ?["']([^\s"']{6,200})["']\)/dy },
  {
    hints: ["securestring"],
    pattern: /(?<=To-)SecureString (?:-\w+ ){0,3}["']([^\n"']{4,200})/diy,
  },
  { hints: ["npg_"], pattern: /\b(npg_(?=\w*[A-Z\d])[^\W_]{12})\b/dy },
  // The secret key beside its id, as in the file that AWS hands out.
  { hints: ["AKIA"], pattern: /AKIA\w{16}[,:\s]([\w+/]{40})(?![\w+/])/dy, hasWords: true },
  // A line of a cookie jar, and the private part of a JSON web key.
  {
    hints: ["\tTRUE", "\tFALSE"],
    pattern: /\t(?:TRUE|FALSE)\t\d+\t\S+\t(\S{16,})/dy,
    hasWords: true,
  },
  {
    hints: ['"d"', '"p"', '"q"', '"k"', '"dp"', '"dq"', '"qi"'],
    pattern: /"(?:d?[pq]|[dk]|qi)": ?"([\w-]{43,})"(?<="kty"[^{}]{0,4000})/dy,
    hasWords: true,
  },
  {
    hints: ["alchemy", "infura"],
    pattern: /(?:alchemy\.com|infura\.io)\/v\d\/([\w-]{20,})/dy,
    hasWords: true,
  },
  { hints: ["PASSWORD"], pattern: /(?<=(?:WITH|LOGIN|ENCRYPTED) )PASSWORD '([^\n']{4,200})'/dy },
  { hints: ["identified"], pattern: /identified (?:with \w+ )?by '([^\n']{4,200})'/diy },
  { hints: ["$production"], pattern: /(?<=token)\$production\$(\w+\$\w{32})/dy },
  { hints: ["bearer"], pattern: /bearer +([\w.~+/|:-]{12,}=*)/diy, hasWords: true },
  { hints: ["slack"], pattern: /(?<=hooks\.)slack\.com\/[a-z]+\/([\w/]{24,})/dy, hasWords: true },
  { hints: ["webhook"], pattern: /webhook(?:s\/\d+|b2)\/([\w@/-]{30,})/dy, hasWords: true },
];

/** The secrets in one kind of place, given the positions of its hints. */
export function* findInPlace(text: string, place: Place, positions: number[]): Iterable<Span> {
  let searched = 0;
  for (const at of positions) {
    const match = at < searched ? null : matchAt(place.pattern, text, at);
    if (match === null) continue;
    const [start, end] = match.indices![1]!;
    searched = end;
    if (isActual(match[1]) && (!place.hasWords || isGenerated(match[1], 12))) yield { start, end };
  }
}
