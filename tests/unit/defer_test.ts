import { assert, assertEquals, assertRejects } from "@std/assert";
import { deferUnused } from "../../tools/defer.ts";
import { rehearseLoading, rehearseTurn } from "../../tools/rehearse.ts";

/** Each module exports `f`, which loading it does not call, and `f(2)` gives 4. */
const MODULES = {
  "a function used above its declaration": "var o={g};function g(n){return n*2}export var f=o.g;",
  "an arrow": "var k=2;export var f=n=>n*k;",
  "one that calls another, and itself":
    "function h(){return 2}function g(n){return n?h()+g(n-1):0}export{g as f};",
  "one that changes a variable of the module":
    "var k=0;function g(n){k+=n}function f(n){return g(n),g(n),k}export{f};",
  "one that uses this": "function g(n){return n*this.k}var o={k:2,g};export var f=n=>o.g(n);",
  "an async one and a generator":
    "function*g(n){yield n*2}async function f(n){return await g(n).next().value}export{f};",
  "one with line ends and comment marks in it": 'function f(n){return`\n*/"`.length*n/2}export{f};',
  "a named function that is no declaration":
    "var g=2,h=function g(n){return n*2};export var f=n=>h(n)*g/2;",
  "one that asks where it is": "function g(){return import.meta.url&&4}export var f=()=>g();",
};

for (const [name, code] of Object.entries(MODULES)) {
  Deno.test(`deferring keeps the meaning of ${name}`, async () => {
    const source = `"use strict";${code}`;
    const deferred = deferUnused(source, await rehearseLoading(source));
    assert(deferred.includes("later(1)"), deferred);
    const { f } = await import(`data:text/javascript,${encodeURIComponent(deferred)}`);
    assertEquals(await f(2), 4);
  });
}

Deno.test("a function that the rehearsal called is not deferred", async () => {
  const source = '"use strict";function f(){return 1}function g(){return 2}f();';
  const code = deferUnused(source, await rehearseLoading(source)).split("\n").at(-1);
  assertEquals(code, '"use strict";function f(){return 1}f();');
});

Deno.test("a rehearsal sees none of the builder's variables, and fails on a logged fault", async () => {
  const source = `await new Response(Deno.stdin.readable).text();
    Deno.mkdirSync("hookkit", { recursive: true });
    Deno.writeTextFileSync("hookkit/faults.jsonl", "std is " + Deno.env.get("HOOKKIT_STD"));`;
  await assertRejects(() => rehearseTurn(source), Error, "std is undefined");
});
