import { assertEquals, assertThrows } from "@std/assert";
import { spellInFile, spellInPowerShell, spellInShell } from "../../lib/secrets/quoting.ts";
import { restoreSecrets } from "../../mod.ts";

const placeholder = "[secret:value:3f9a1c]";
const secret = (value) => ({ placeholder, value });

Deno.test("a placeholder that is unknown, or stands for two texts, is refused", () => {
  assertThrows(() => restoreSecrets(placeholder, []), Error, "not known");
  const colliding = [secret("one"), secret("other")];
  assertThrows(() => restoreSecrets(placeholder, colliding), Error, "more than one");
  const text = `one ${placeholder}`;
  assertThrows(
    () => restoreSecrets(placeholder, [secret("one")], { text }),
    Error,
    "more than one",
  );
});

Deno.test("a placeholder that the file already has is plain text", () => {
  assertEquals(restoreSecrets(placeholder, [secret("one")], { text: placeholder }), placeholder);
});

const value = `a b'c"$HOME;\\&*`;
function restored(text, one = value, spellIn = spellInShell, original = "§") {
  const spell = (found, before) => spellIn(found, before, original.replace("§", placeholder));
  return restoreSecrets(text.replace("§", placeholder), [secret(one)], { spell });
}

Deno.test("a value stays text in a shell command", { ignore: Deno.build.os === "windows" }, () => {
  for (const command of ["printf %s §", "printf %s '§'", 'printf %s "§"', "cat <<'E'\n§\nE"]) {
    const { stdout } = new Deno.Command("sh", { args: ["-c", restored(command)] }).outputSync();
    assertEquals(new TextDecoder().decode(stdout).trimEnd(), value, command);
  }
});

Deno.test("a value with symbols is refused where quotes are unclear", () => {
  for (const command of ["cat <<E\n§\nE", 'echo "$(echo §)"', "bash -c 'echo §'", "echo \\§"]) {
    assertThrows(() => restored(command), Error, "cannot be quoted", command);
  }
  assertThrows(() => spellInPowerShell(secret(value)), Error, "cannot be quoted");
});

Deno.test("a value is refused where the command's own reader would take it apart", () => {
  const cases = [
    ["sed -i 's/old/§/' f", "a&b"],
    ["cd a && sed -i 's/old/§/' f", "a/b"],
    ["printf 'A=§\\n'", "a%40b"],
    ['echo "A=§" > .env', "a b"],
    [`curl -d '{"password":"§"}' localhost`, 'a"b'],
    ['curl -d "{\\"password\\":\\"§\\"}" localhost', 'a"b'],
    [`psql -c "ALTER USER a PASSWORD '§'"`, "a'b"],
    ["psql postgres://app:§@db", "a@b"],
    [`cat > f <<'E'\n{"password": "§"}\nE`, 'a"b'],
    ["login §", 'a\\"b'],
  ];
  for (const [command, one] of cases) {
    assertThrows(() => restored(command, one, spellInShell, ""), Error, "be quoted", command);
    assertEquals(restored(command, "a1-b"), command.replace("§", "a1-b"));
  }
  assertEquals(restored("sed -n 1p f; login §", "a/b"), "sed -n 1p f; login a/b");
});

Deno.test("a value goes into a file only where its symbols are text", () => {
  const cases = [
    ['{"password": "§"}', "a$b'#", 'a"b'],
    ['A="§"', "a b'#", "a$b"],
    ["a: '§'", 'a$b"#', "a'b"],
    ["a: §", "a@b!", "@ab"],
    ["A=§", "a+/b=", "a&b"],
    ["<password>§</password>", "a$b", "a<b"],
    ["A='redis://:§@db'", "a%40b", "a#b"],
  ];
  for (const [text, fit, unfit] of cases) {
    const filled = (one) => text.replace("§", () => one);
    assertEquals(restored(text, fit, spellInFile, ""), filled(fit));
    assertThrows(() => restored(text, unfit, spellInFile, ""), Error, "be quoted", text);
    // It goes back as it stood.
    assertEquals(restored(text, unfit, spellInFile, `# It's\n${text}`), filled(unfit));
  }
});
