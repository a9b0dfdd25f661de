import { assertEquals } from "@std/assert";
import { readdirSync } from "node:fs";
import * as library from "../../mod.ts";
import { ROOT } from "../../tools/shell.ts";

Deno.test("every function of the library has an example, which the test task runs", () => {
  const source = readdirSync(`${ROOT}/lib`, { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => Deno.readTextFileSync(`${ROOT}/lib/${file}`)).join("");
  const lacking = Object.keys(library).filter((name) =>
    typeof library[name] === "function" &&
    !new RegExp(`\`\`\`\n \\*/\nexport (async )?function ${name}\\b`).test(source)
  );
  assertEquals(lacking, []);
});
