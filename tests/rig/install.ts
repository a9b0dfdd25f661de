// What the tests of install and doctor share.
import { assert, assertEquals } from "@std/assert";
import { dirname } from "node:path";
import { EVENTS } from "../../hooks/hosts/claude/install.ts";
import { EXECUTABLE } from "../../tools/build.ts";
import { finish, kill, type World } from "./world.ts";

/** Puts another copy of the executable at a path below the world's root. */
export function copyExecutable(world: World, path: string): string {
  const copy = `${world.root}/${path}`;
  Deno.mkdirSync(dirname(copy), { recursive: true });
  Deno.copyFileSync(EXECUTABLE, copy);
  return copy;
}

/** Puts a shell script in the place of a file or link, and never writes through it. */
export function replaceWithScript(path: string, body: string): void {
  Deno.writeTextFileSync(`${path}.new`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  Deno.renameSync(`${path}.new`, path);
}

/** The configs that version 0.1.0 had people write by hand, and commit for a team. */
export function releasedConfigs() {
  const config = (commandFor) => ({
    hooks: Object.fromEntries(EVENTS.map(({ name, matcher, alwaysRuns }) => [name, [{
      matcher: matcher && "Agent|Task|Workflow",
      hooks: [{ type: "command", command: commandFor(alwaysRuns), timeout: 60 }],
    }]])),
  });
  const call = "exec hookkit hook --host claude";
  const teamLine = (alwaysRuns) =>
    [
      ...alwaysRuns ? [] : ['[ "${HOOKKIT_IN_PROCESS:-no}" = "$CLAUDE_CODE_SESSION_ID" ]'],
      "! command -v hookkit >/dev/null",
      '[ -n "$HOOKKIT_PROJECT_INSTALL" ]',
      `grep -qs ' hook --host claude[" ]' "\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"`,
      call,
    ].join(" || ");
  return { byHand: config(() => call), team: config(teamLine) };
}

/** Installs a copy of the executable where it lies, as one in a folder on PATH is. */
export async function installCopy(world: World, path: string, ...flags: string[]): Promise<string> {
  const copy = copyExecutable(world, path);
  const env = { PATH: `${dirname(copy)}:${world.bin}` };
  const { code, stderr } = await world.run([copy, "install", ...flags], { env });
  assertEquals(code, 0, stderr);
  return copy;
}

/** Kills install at a later write in each round, and checks that the settings are always whole. */
export async function killInstalls(world: World, rounds: number): Promise<void> {
  const original = '{ "model": "opus" }\n';
  const file = world.write(`${world.home}/.claude/settings.json`, original);
  await world.ok(["install"]);
  const installed = world.read(file);
  let killed = 0;
  for (let round = 0; round < rounds; round++) {
    await world.ok(["uninstall"]);
    assertEquals(world.read(file), original);
    // Counting changes to the disk aims the signal at the writes, not at the start-up.
    using changes = Deno.watchFs(`${world.home}/.claude`);
    const child = world.spawnHookkit(["install"]);
    const ended = finish(child);
    const next = changes[Symbol.asyncIterator]();
    for (let seen = 0; seen <= round % 14;) {
      const change = await Promise.race([next.next(), ended]);
      if (change.value?.kind !== "access") seen++;
    }
    kill(child);
    if ((await ended).code !== 0) killed++;
    assert([original, installed].includes(world.read(file)), `round ${round}`);
    assertEquals((await world.hookkit(["install"])).stderr, "");
    assertEquals(world.read(file), installed);
  }
  assert(killed > 0);
}

/** The paths of all that is below a folder. */
export function tree(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => [
    name,
    ...isDirectory ? tree(`${folder}/${name}`).map((path) => `${name}/${path}`) : [],
  ]).sort();
}
