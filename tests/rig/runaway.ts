// An interactive Claude Code whose main agent and subagents spend until something stops them.
import { assertEquals } from "@std/assert";
import { install } from "../claude/routes.ts";
import { openClaude } from "./claude.ts";
import { dispatch, type Via } from "./fan_out.ts";
import { type ModelRequest, type Reply, startModel } from "./model.ts";
import { pause, until } from "./terminal.ts";
import { createWorld } from "./world.ts";

/** At the default model's prices, these tokens cost a dollar. */
const ONE_DOLLAR = { input: 10_000, output: 35_000, cacheRead: 300_000, cacheWrite: 40_000 };

/** The host's own dialog. */
export const DIALOG = /1\. Go on[^]*2\. Wrap up/;

interface Options {
  subagents?: string[];
  via?: Via;
  /** The requests of each agent that is left alone. */
  requests?: number;
  leadRequests?: number;
  env?: Record<string, string>;
  /** The agents whose tools all fail. */
  failing?: string[];
  /** A subagent that reports at its first request, but answers only once the question is up. */
  late?: string;
}

/** Each request costs a dollar, and each tool call leaves a line in a file. Use with `await using`. */
export async function startRunaway(options: Options = {}) {
  const { subagents = ["a", "b", "c"], via = "background", requests = 10, failing = [] } = options;
  const reported = new Set<string>();
  let calls = 0;

  const question = Promise.withResolvers<void>();

  async function script({ kind, agent, number, text }: ModelRequest): Promise<Reply> {
    if (kind !== "turn") return {};
    const usage = ONE_DOLLAR;
    if (agent === "lead") {
      for (const name of subagents) if (text.includes(`Report of ${name}.`)) reported.add(name);
      if (number === 1 && subagents.length > 0) return { usage, calls: dispatch(via, subagents) };
    }
    if (agent === options.late) await question.promise;
    const most = agent === "lead" ? options.leadRequests ?? requests : requests;
    if (number >= most || agent === options.late || text.includes("[hookkit]")) {
      const hasAll = reported.size === subagents.length;
      return {
        usage,
        text: agent !== "lead" ? `Report of ${agent}.` : hasAll ? "All in." : "Not yet.",
      };
    }
    calls++;
    const command = `echo ${agent}-${number} >> steps${failing.includes(agent) ? "; exit 1" : ""}`;
    const delayMs = 40 * (subagents.indexOf(agent) + 1);
    return { usage, delayMs, calls: [{ name: "Bash", input: { command } }] };
  }

  await using stack = new AsyncDisposableStack();
  const world = stack.use(createWorld());
  const model = stack.use(startModel(script));
  await install(world, "in process");
  const claude = stack.use(await openClaude(world, model, { env: options.env }));
  stack.defer(question.resolve);
  await claude.resize(80);
  await claude.type("Go.");
  const dollars = () => model.requests.filter(({ kind }) => kind === "turn").length;
  const owned = stack.move();

  return {
    world,
    model,
    claude,
    dollars,
    /** Waits for the question and for the requests that were under way, and gives the screen. */
    async asked(): Promise<string> {
      await claude.waitFor(DIALOG);
      question.resolve();
      await pause(1000);
      return claude.screen();
    },
    closed: () => until(async () => !DIALOG.test(await claude.screen()), claude.screen, 10_000),
    /** Waits until the main agent has every report, and checks that no step ran twice or not at all. */
    async finished(): Promise<void> {
      await claude.waitFor("All in.");
      const steps = world.read("steps").trim().split("\n");
      assertEquals([steps.length, new Set(steps).size], [calls, calls]);
      for (const name of subagents) {
        const sizes = model.turns(name).map(({ body }) => body.messages.length);
        assertEquals(sizes.filter((size, index) => size <= sizes[index - 1]), []);
      }
    },
    log: (did: string) =>
      world.json(["log", "--json"]).then((all) => all.filter((one) => one.did === did)),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
