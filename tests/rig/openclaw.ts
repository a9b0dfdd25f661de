// The real OpenClaw, at a pinned version, in a scratch world and against the scripted model.
import { nodeProgram, pinnedPackage } from "../../tools/cache.ts";
import type { Model } from "./model.ts";
import { until } from "./terminal.ts";
import type { RunOptions, World } from "./world.ts";

export const VERSION = "2026.9.6";
const NODE = "24.16.0";

const QUIET = {
  OPENCLAW_DISABLE_BONJOUR: "1",
  OPENCLAW_NO_AUTO_UPDATE: "1",
  OPENCLAW_NO_RESPAWN: "1",
};

function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** Gives the world an OpenClaw that talks to the model. `settings` are added to its own. */
export async function setUpOpenClaw(world: World, model: Model, settings = {}) {
  const modules = await pinnedPackage(`openclaw@${VERSION}`);
  Deno.symlinkSync(await nodeProgram(NODE), `${world.bin}/node`);
  Deno.symlinkSync(`${modules}/openclaw/openclaw.mjs`, `${world.bin}/openclaw`);
  const models = [{ id: "m", name: "m", contextWindow: 200_000, maxTokens: 4096 }];
  const mock = { baseUrl: model.url, apiKey: "not-a-real-key", api: "anthropic-messages", models };
  const defaults = { model: { primary: "mock/m" }, workspace: world.project, skipBootstrap: true };
  const auth = { mode: "token", token: "not-a-real-token" };
  const file = world.write(`${world.home}/.openclaw/openclaw.json`, {
    models: { providers: { mock }, catalogRefresh: { enabled: false } },
    agents: { defaults },
    logging: { file: `${world.root}/tmp/openclaw.log` },
    gateway: { mode: "local", port: freePort(), bind: "loopback", auth },
    update: { checkOnStart: false },
    ...settings,
  });

  const program = `${world.bin}/openclaw`;
  const run = (args: string[], { env }: RunOptions = {}) =>
    world.run([program, ...args], { env: { ...QUIET, ...env } });

  /** Starts the gateway and waits until it takes turns. Use with `await using`. */
  async function startGateway({ env }: RunOptions = {}) {
    const child = world.spawn([program, "gateway", "run"], { env: { ...QUIET, ...env } });
    let output = "";
    const reading = [child.stdout, child.stderr].map(async (stream) => {
      for await (const text of stream.pipeThrough(new TextDecoderStream())) output += text;
    });
    async function stop() {
      child.kill();
      await Promise.all([child.status, child.stdin.close(), ...reading]);
    }
    try {
      await until(
        () => output.includes("[gateway] ready"),
        () => `the gateway: ${output}`,
        180_000,
      );
    } catch (error) {
      await stop();
      throw error;
    }
    return { output: () => output, [Symbol.asyncDispose]: stop };
  }

  return {
    file,
    run,
    startGateway,
    /** One turn with no gateway. */
    local: (session: string, message: string, options?: RunOptions) =>
      run(["agent", "--local", "--session-id", session, "--message", message], options),
    /** One turn through the gateway. */
    remote: (session: string, message: string) =>
      run(["agent", "--session-id", session, "--message", message]),
    /** Sends a message as the web chat does, and does not wait for its turn. */
    chat(message: string, sessionKey = "agent:main:main") {
      const params = { sessionKey, message, idempotencyKey: crypto.randomUUID() };
      return run(["gateway", "call", "chat.send", "--params", JSON.stringify(params)]);
    },
  };
}
