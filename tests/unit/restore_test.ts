import { assertEquals, assertThrows } from "@std/assert";
import { spellInPowerShell, spellInShell } from "../../lib/secrets/restore.ts";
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
const restored = (command) =>
  restoreSecrets(command.replace("§", placeholder), [secret(value)], { spell: spellInShell });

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
