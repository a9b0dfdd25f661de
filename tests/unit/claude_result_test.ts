import { assert, assertEquals, assertMatch } from "@std/assert";
import { toolResultOf, updatedToolOutput } from "../../hooks/hosts/claude/result.ts";
import { decideTruncation } from "../../lib/truncate/decide.ts";

const rows = (chars) => `${"r".repeat(99)}\n`.repeat(chars / 100);
const blocks = (chars) => [{ type: "text", text: rows(chars) }];

function replace(tool_name, tool_response, maxChars = 5_000) {
  const payload = { tool_name, tool_response };
  const result = toolResultOf(payload);
  const action = result && decideTruncation(result, { maxChars, contextShare: 0.3 }, "/saved");
  return action && { output: updatedToolOutput(payload, action), save: action.save };
}

const LEFT_ALONE = [
  ["within the limit", "Bash", { stdout: rows(5_000), stderr: "" }],
  ["that the host has saved", "Bash", { stdout: rows(30_000), persistedOutputPath: "/p" }],
  ["that the host will preview", "Grep", { content: rows(25_000) }],
  ["too big for any MCP tool to pass", "mcp__a__b", blocks(600_000)],
  ["that is an image", "Bash", { stdout: rows(9_000), isImage: true }],
  ["that is no text file", "Read", { type: "image", file: { base64: rows(9_000) } }],
  ["of an unknown tool", "constructor", { content: rows(9_000) }],
  ["of an unknown shape", "mcp__a__b", null],
];
for (const [which, tool, response] of LEFT_ALONE) {
  Deno.test(`a result ${which} is left alone`, () =>
    assertEquals(replace(tool, response), undefined));
}

Deno.test("a shell result keeps its shape, its ends and a short stderr", () => {
  const stdout = `first\n${rows(9_000)}last`;
  const { output, save } = replace("Bash", { stdout, stderr: "warning", interrupted: false });
  assertMatch(output.stdout, /^first\n.*Full text: \/saved\]\n.*\nlast$/s);
  assertEquals({ ...output, stdout }, { stdout, stderr: "warning", interrupted: false });
  assertEquals(save, { path: "/saved", text: `${stdout}\nwarning` });
});

Deno.test("an MCP result that the host might preview is cut to the size of a preview", () => {
  const cases = [[40_000, 5_000, 5_000], [60_000, 40_000, 2_000], [450_000, 400_000, 2_000]];
  for (const [size, maxChars, expected] of cases) {
    const [{ text }] = replace("mcp__a__b", blocks(size), maxChars).output;
    assert(text.length <= expected && text.length > expected - 200, `${size}: ${text.length}`);
  }
  assertEquals(typeof replace("mcp__a__b", rows(9_000)).output, "string");
});

Deno.test("a notice in a later block counts lines as the saved file does", () => {
  const { output, save } = replace("mcp__a__b", [{ type: "text", text: "a\nb" }, ...blocks(9_000)]);
  const [kept, line] = output[1].text.split(/\n\[Truncated at line (\d+)/);
  assertEquals(`${save.text.split("\n", line - 1).join("\n")}\n`, `a\nb\n${kept}`);
});

Deno.test("a read is saved only when a single line is too long", () => {
  const read = (content) => replace("Read", { type: "text", file: { content, startLine: 7 } });
  assertEquals(read(rows(9_000)).save, undefined);
  const { output, save } = read(`${"x".repeat(9_000)}\nnext`);
  assertMatch(output.file.content, /^x+\n\[Truncated at line 7: .*offset=8 limit=1\. .*\/saved\]$/);
  assertEquals(save.path, "/saved");
});
