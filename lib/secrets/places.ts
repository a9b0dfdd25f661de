// Places in URLs, headers, commands and credential files where only a secret can stand.
import { isActual, isGenerated } from "./looks.ts";
import { type Span, spanAtEnd } from "./span.ts";

/** Each match ends with the secret, which is its only group. */
const PASSWORDS = [
  /:\/\/[^\s:/"'<>]{0,100}:(?!\d+[/?#])([^\s"'`]{3,200}?)(?=@[\w.[\]-]+(?:[^\w.@!$%^&*#+=-]|$))/g,
  /:(?<=\b\w{1,40}:)([^\s"'`:]{3,100})(?=@(?:tcp|unix)\()/g,
  /curl\b[^|;]{0,300}? (?:-u ?|--user[ =])["']?[^\s:"']{0,100}:([^\s"']{4,})/g,
  /(?:mysql(?:dump|admin)?|mariadb) (?:[^\n|;]{0,200}? )?-p["']?([^\s"']{4,})/g,
  /(?:sshpass|docker login|redis-cli(?=.{0,200} -a ))(?: [^\n|;]{0,200}?)? -[pa] ?["']?([^\s"']{4,})/g,
  /IDENTIFIED (?:WITH \w+ )?BY '([^\n']{4,200})/g,
  // A line of .pgpass.
  /:[56]\d{3}:(?<=(?:^|\s|→)[\w.*-]{1,100}:\d{4}:)(?:[a-z][\w-]*|\*):[a-z][\w-]*:(\S{4,})$/gm,
];

/** As above, for places that also hold plain words. */
const GENERATED = [
  /:\/\/([\w-]{20,200})(?=(?::|:x-oauth-basic)?@)/g,
  /[Bb]earer +([\w.~+/|:-]{12,}=*)/g,
  /hooks\.slack\.com\/[a-z]+\/([\w/]{24,})/g,
  /(?:\/api\/webhooks\/\d+|\.office\.com\/webhookb2)\/([\w@/-]{30,})/g,
];

const COOKIE_HEADER = /[Cc]ookie\\?["']?: ?\\?["']?([\w.-]+=[^\n\\']*)/g;
const COOKIE = /(?:^|; ?)(?!domain|path|expires|_g)[\w.-]+="?([^\s;"]+)/gi;

export function* findInPlaces(text: string): Iterable<Span> {
  for (const pattern of PASSWORDS) {
    for (const match of text.matchAll(pattern)) {
      if (isActual(match[1])) yield spanAtEnd(match, match[1]);
    }
  }
  for (const pattern of GENERATED) {
    for (const match of text.matchAll(pattern)) {
      if (isGenerated(match[1], 12) && isActual(match[1])) yield spanAtEnd(match, match[1]);
    }
  }
  for (const header of text.matchAll(COOKIE_HEADER)) {
    const offset = spanAtEnd(header, header[1]).start;
    for (const cookie of header[1].matchAll(COOKIE)) {
      if (!isGenerated(cookie[1], 16) || !isActual(cookie[1])) continue;
      const { start, end } = spanAtEnd(cookie, cookie[1]);
      yield { start: offset + start, end: offset + end };
    }
  }
}
