import { assertEquals, assertThrows } from "@std/assert";
import { LIST_END, removeValue, setValue } from "../../hooks/install/json_text.ts";

const ADDITIONS = {
  "compact": ['{"a":[1]}', '{"a":[1,{"b":2}]}'],
  "tabs and CRLF": [
    '{\r\n\t"a": [\r\n\t\t1\r\n\t]\r\n}',
    '{\r\n\t"a": [\r\n\t\t1,\r\n\t\t{\r\n\t\t\t"b": 2\r\n\t\t}\r\n\t]\r\n}',
  ],
  "a byte order mark": ['\ufeff{"z":0}', '\ufeff{"z":0,"a":[{"b":2}]}'],
  "a trailing comma": ['{"a":[1,]}', '{"a":[1,{"b":2},]}'],
  "a comment after the last item": [
    '{\n "a": [\n  1 // one, ]\n ]\n}',
    '{\n "a": [\n  1, // one, ]\n  {\n   "b": 2\n  }\n ]\n}',
  ],
  "a list with only a comment": ['{"a":[/* none */]}', '{"a":[/* none */{"b":2}]}'],
  "a URL before the closing bracket": [
    '{"a":[\n "http://1"]}',
    '{"a":[\n "http://1",\n {\n  "b": 2\n }]}',
  ],
  "a repeated key": ['{"a":[0],"a":[1]}', '{"a":[0],"a":[1,{"b":2}]}'],
};

for (const [name, [before, after]] of Object.entries(ADDITIONS)) {
  Deno.test(`an addition follows the file's style and can be undone: ${name}`, () => {
    assertEquals(setValue(before, ["a", LIST_END], { b: 2 }), after);
    assertEquals(removeValue(after, ["a", before.includes("1") ? 1 : 0]), before);
  });
}

const REMOVALS = {
  "the first item": ['{"a":[0,1,2]}', 0, '{"a":[1,2]}'],
  "a middle item": ['{"a":[0, 1, 2]}', 1, '{"a":[0, 2]}'],
  "the only item, with its list": ['{"a":[0],"z":1}', 0, '{"z":1}'],
  "an item with a comment before its comma": ['{"a":[0/*,*/,1]}', 0, '{"a":[/*,*/1]}'],
  "an item below a line comment": ['{"a":[0, // c\n1]}', 1, '{"a":[0 // c\n]}'],
};

for (const [name, [before, index, after]] of Object.entries(REMOVALS)) {
  Deno.test(`a removal takes out ${name}`, () => {
    assertEquals(removeValue(before, ["a", index]), after);
  });
}

Deno.test("a value of another type is not overwritten on the way", () => {
  assertThrows(() => setValue('{"a":"x"}', ["a", LIST_END], 1), TypeError, '"a" is not an array');
});
