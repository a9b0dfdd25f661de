import { assert, assertEquals, assertThrows } from "@std/assert";
import { HOSTS } from "../../hooks/hosts/mod.ts";
import { finderOf } from "../../hooks/transcripts/finder.ts";
import { linesWith } from "../../hooks/transcripts/sieve.ts";
import { thinLinesWith } from "../../hooks/transcripts/thin.ts";
import { exchange } from "../rig/history.ts";
import { mutate, seeded } from "../rig/random.ts";
import { chat } from "../rig/transcripts.ts";

/** The text at the start of a buffer of whole words, with this many to spare. */
function bytesOf(text: string, spare = 0) {
  const encoded = new TextEncoder().encode(text);
  const buffer = new Uint8Array(4 * (Math.ceil(encoded.length / 4) + spare));
  buffer.set(encoded);
  return buffer.subarray(0, encoded.length);
}

Deno.test("a marker of any length is found at every alignment, also at the very end", () => {
  for (let length = 7; length <= 24; length++) {
    const marker = '"abcdefghijklmnopqrstuvw'.slice(0, length);
    const find = finderOf([marker, '"another, and longer, marker"']);
    for (let before = 0; before < 48; before++) {
      for (const from of [0, before]) {
        const found = find(bytesOf(" ".repeat(before) + marker), from);
        assert(before <= found && found < before + length, `${marker} after ${before}`);
      }
    }
  }
});

Deno.test("a part of a marker is not the marker", () => {
  const find = finderOf(['put_tokens"', '"compactMetadata"']);
  assertEquals(find(bytesOf('put_tokens\\" tokens" "compact"  '), 0), -1);
});

Deno.test("the same lines are kept of a short text as of a long one", () => {
  const text = 'a "marker" → b\nnone\n\n"marker""marker"\r\nlast "marker"';
  const kept = (padding: string) =>
    linesWith(['"marker"'])(bytesOf(`${padding}\n${text}`)).map((line) => line.trim());
  assertEquals(kept(""), ['a "marker" → b', '"marker""marker"', 'last "marker"']);
  assertEquals(kept("x".repeat(1 << 20)), kept(""));
});

const claude = HOSTS.claude.transcripts;
const THIN = '{"type":"assistant","message":{"id":"m","usage":{"input_tokens":1}}}';
const fat = (content: unknown) =>
  `{"n":[1,{"id":"x"}],${THIN.slice(1, -2)},"content":${JSON.stringify(content)}},"cwd":"/"}`;
const WHOLE = Symbol();

for (
  const [name, [line, expected]] of Object.entries({
    "other fields go": [fat([{ text: "→ {" }]), THIN],
    "escaped quotes and backslashes end no string": [fat(['\\"', "\\\\", '"}}']), THIN],
    "a usage in the content is not the row's": [fat({ usage: { input_tokens: 9 } }), THIN],
    "CRLF is a line end": [`${fat("")}\r`, THIN],
    "a repeat goes": [`${fat("a")}\n${fat("b")}`, THIN],
    "a row with no id stays whole": [fat("").replace('"id":"m",', ""), WHOLE],
    "a row with an empty id stays whole": [fat("").replace('"m"', '""'), WHOLE],
    "a row with spaces stays whole": [fat("").replaceAll(",", ", "), WHOLE],
  })
) {
  Deno.test(`thinning: ${name}`, () => {
    const lines = thinLinesWith(claude.markers, claude.essentials)(bytesOf(`${line}\n`, 1));
    assertEquals(lines, [expected === WHOLE ? `${line} ` : expected, ""]);
  });
}

Deno.test("thinning: a row torn anywhere stays whole, also with the next one run into it", () => {
  const thin = thinLinesWith(claude.markers, claude.essentials);
  const row = fat([{ text: 'a "b" \\', n: 12 }]);
  for (let at = 1; at < row.length; at++) {
    for (const line of [row.slice(0, at), row.slice(0, at) + row]) {
      const kept = thin(bytesOf(`${line}\n`, 1)).filter(Boolean);
      assertEquals(kept, line.includes('"input_tokens":') ? [`${line} `] : []);
    }
  }
});

Deno.test("thinning: the same torn row twice is kept twice", () => {
  const torn = bytesOf(`${THIN.slice(0, -1)}\n`.repeat(2));
  assertEquals(thinLinesWith(claude.markers, claude.essentials)(torn).filter(Boolean).length, 2);
});

Deno.test("every host's markers are long enough to be searched for in bytes", () => {
  for (const { markers } of Object.values(HOSTS).map((host) => host.transcripts)) {
    for (const marker of markers) assert(finderOf(markers)(bytesOf(marker), 0) >= 0, marker);
  }
  assertThrows(() => finderOf(['"id":']), RangeError, "too short");
});

const SAMPLES = {
  claude: () => exchange({ mostChars: 200 }).trim().split("\n").map((line) => JSON.parse(line)),
  gemini: () => [chat.response(crypto.randomUUID(), { input: 5, output: 2 }, ["ls", { id: "x" }])],
};

for (const [host, sample] of Object.entries(SAMPLES)) {
  Deno.test(`thinning changes no request in random rows of ${host}`, () => {
    const { markers, essentials, request } = HOSTS[host].transcripts;
    const sieves = [linesWith(markers), thinLinesWith(markers, essentials)];
    const random = seeded(7);
    let compared = 0;
    for (let round = 0; round < 3000; round++) {
      for (const row of sample()) {
        const bytes = bytesOf(`${mutate(row, random)}\n`, random.between(0, 1));
        const [whole, thinned] = sieves.map((sieve) => sieve(bytes)[0]);
        if (!whole) continue;
        let parsed;
        try {
          parsed = JSON.parse(whole);
        } catch {
          continue;
        }
        const [a, b] = [parsed, JSON.parse(thinned)].map((fields) => request(fields, {}));
        assertEquals([b?.id, b?.usage], [a?.id, a?.usage], whole);
        if (thinned.length < whole.trim().length) compared++;
      }
    }
    assert(compared > 1000, `${compared} rows were thinned`);
  });
}
