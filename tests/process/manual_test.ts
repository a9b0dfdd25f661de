// The manual's config examples and commands work as printed, and its links lead somewhere.
import { assert, assertEquals } from "@std/assert";
import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { parseConfig } from "../../lib/config/parse_config.ts";
import { ROOT } from "../../tools/shell.ts";
import { createWorld } from "../rig/world.ts";

const PAGES = ["README.md", ...readdirSync(`${ROOT}/docs`).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith(".md"));
const textOf = (page: string) => Deno.readTextFileSync(`${ROOT}/${page}`);
const blocksOf = (page: string, language: string) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))]
    .map(([, block]) => block);

/** What a reader who comes to a page already has. */
function prepare(world, page: string) {
  for (const program of ["claude", "npm"]) {
    Deno.chmodSync(world.write(`${world.bin}/${program}`, "#!/bin/sh\necho done\n"), 0o755);
  }
  world.write("build.log", "compiled\n");
  const folder = `${world.home}/.claude/projects/${world.project.replace(/\W/g, "-")}`;
  const row = { type: "user", uuid: "u1", sessionId: "s1", cwd: world.project };
  world.write(
    `${folder}/s1.jsonl`,
    `${JSON.stringify({ ...row, message: { role: "user", content: "Hello." } })}\n`,
  );
  // That page's commands are for the agent's shell.
  return page === "docs/sentinels.md" ? { CLAUDE_CODE_SESSION_ID: "s1" } : {};
}

for (const page of PAGES) {
  const configs = blocksOf(page, "jsonc");
  if (configs.length > 0) {
    Deno.test(`${page}: the config examples are valid`, () => {
      assertEquals(configs.flatMap((text) => parseConfig(text).problems), []);
    });
  }

  const commands = blocksOf(page, "sh").flatMap((block) => block.split("\n"))
    .map((line) => line.replace(/^npx @hookkit\/cli /, "hookkit "))
    .filter((line) => /(^|\| )hookkit /.test(line));
  if (commands.length > 0) {
    Deno.test(`${page}: the commands run, in order`, async () => {
      using world = createWorld();
      const env = prepare(world, page);
      for (const command of commands) {
        const { code, stdout, stderr } = await world.run(["sh", "-c", command], { env });
        assertEquals(code, 0, `${command}\n${stdout}${stderr}`);
      }
    });
  }

  Deno.test(`${page}: each link has its file and heading`, () => {
    for (const [link, file, anchor] of textOf(page).matchAll(/\]\((?!https:)([^)#]*)#?(.*?)\)/g)) {
      const target = file ? `${dirname(page)}/${file}` : page;
      assert(existsSync(`${ROOT}/${target}`), link);
      if (!anchor) continue;
      const headings = textOf(target).match(/(?<=^#+ ).*/gm)
        .map((heading) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
      assert(headings.includes(anchor), link);
    }
  });
}
