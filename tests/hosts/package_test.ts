// The npm tarball, installed outside the checkout, with the manual's example.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { dirname } from "node:path";
import process from "node:process";
import * as library from "../../mod.ts";
import { pinnedPackage } from "../../tools/cache.ts";
import { pack, TARBALL } from "../../tools/pack.ts";
import { ROOT } from "../../tools/shell.ts";
import { createWorld, locate } from "../rig/world.ts";

Deno.test("the tarball needs nothing else, and runs the manual's example", async (test) => {
  await pack();
  using world = createWorld({ env: { NO_COLOR: "1" } });
  const node = locate("node");
  async function succeeds(...command) {
    const env = { PATH: `${dirname(node)}:${world.bin}` };
    const { code, stdout, stderr } = await world.run(command, { env });
    assertEquals(code, 0, stdout + stderr);
    return stdout.trim();
  }
  world.write("package.json", { type: "module" });
  await succeeds(locate("npm"), "install", "--offline", TARBALL);

  const [, example] = /^```ts\n(.*?)^```/ms.exec(world.read(`${ROOT}/docs/library.md`));
  // It has no annotations, so that a Node which cannot strip them runs it too.
  for (const name of ["example.js", "example.ts"]) world.write(name, example);
  const platform = `${process.platform}-${process.arch.replace("arm64", "aarch64")}`;
  const runtimes = {
    Node: [node, "example.js"],
    Bun: [`${await pinnedPackage("bun@1.5.0")}/@oven/bun-${platform}/bin/bun`, "example.ts"],
    Deno: [Deno.execPath(), "run", "--check", "example.ts"],
  };
  for (const [name, command] of Object.entries(runtimes)) {
    await test.step(`on ${name}`, async () => assertEquals(await succeeds(...command), "2 true"));
  }

  await test.step("with types that are strict, and not `any`", async () => {
    const misuse = `import { truncateText } from "@hookkit/core";
      // @ts-expect-error
      truncateText("", { maxChars: 200, keep: "middle" });
      import { runHook } from "@hookkit/core/hook";
      import { testHook } from "@hookkit/core/testing";
      // @ts-expect-error
      await runHook({ name: "a", stop: () => ({ notify: "a", deny: "b" }) });
      // @ts-expect-error
      await testHook({ name: "a", prompt: () => true });`;
    world.write("misuse.ts", misuse);
    const tsc = `${await pinnedPackage("typescript@5.9.3")}/typescript/bin/tsc`;
    await succeeds(
      node,
      tsc,
      "--strict",
      "--noEmit",
      "--module",
      "nodenext",
      "example.ts",
      "misuse.ts",
    );
  });

  await test.step("with a hook of your own, which Deno runs and Node tests", async () => {
    const hook = world.read(`${ROOT}/examples/no_force_push.ts`);
    for (const name of ["hook.ts", "hook.js"]) world.write(name, hook);
    const stdin = {
      hook_event_name: "BeforeTool",
      session_id: "s",
      tool_name: "run_shell_command",
      tool_input: { command: "git push -f" },
    };
    const command = [
      Deno.execPath(),
      "run",
      "-A",
      "--check",
      "hook.ts",
      "hook",
      "--host",
      "gemini",
    ];
    const { stdout, stderr } = await world.run(command, { stdin });
    assertEquals(stdout, '{"decision":"deny","reason":"Push to a new branch."}\n', stderr);
    world.write(
      "hook_test.js",
      `import { testHook } from "@hookkit/core/testing";
      const session = await testHook(new URL("./hook.js", import.meta.url));
      console.log((await session.beforeTool({ shell: "git push -f" })).agent);`,
    );
    assertEquals(await succeeds(node, "hook_test.js"), "Push to a new branch.");
  });

  await test.step("with the licence of what it bundles", () => {
    assertMatch(world.read("node_modules/@hookkit/core/notices.txt"), /@std.*Permission is/s);
  });

  await test.step("with every export, and no path of the machine that built it", async () => {
    const list = 'console.log(Object.keys(await import("@hookkit/core")).join())';
    assertEquals(
      await succeeds(node, "--input-type=module", "-e", list),
      Object.keys(library).join(),
    );
    assert(!world.read("node_modules/@hookkit/core/mod.js").includes("/deno/npm/"));
  });
});
