import { isActual, isGenerated } from "./looks.ts";
import { matchAt } from "./scan.ts";
import { type Span, spanAtEnd } from "./span.ts";

const HEADER = /(?:cookie(?:\\?["']?: ?| )|curl .{0,200}?(?<= )-b )\\?["']?(?=[\w.-]{1,100}=)/iy;
const COOKIE = /(?:; ?)?([\w.-]+)="?([^\s;"'\\]*)/y;

/** The generated values in cookie headers, given the positions of "cookie" and "curl". */
export function* findCookies(text: string, positions: number[]): Iterable<Span> {
  let searched = 0;
  for (const at of positions) {
    if (at < searched || matchAt(HEADER, text, at) === null) continue;
    searched = HEADER.lastIndex;
    for (let cookie; (cookie = matchAt(COOKIE, text, searched));) {
      const [, name, value] = cookie;
      searched = COOKIE.lastIndex;
      const isAttribute = /^(?:domain|path|expires)$/i.test(name);
      if (!isAttribute && isGenerated(value, 16) && isActual(value)) yield spanAtEnd(cookie, value);
    }
  }
}
