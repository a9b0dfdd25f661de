// An interactive Claude Code whose main agent and subagents spend until something stops them.
import { assertEquals } from "@std/assert";
import { assertRanCleanly, install } from "../claude/routes.ts";
import { openClaude } from "./claude.ts";
import { dispatch, type Via } from "./fan_out.ts";
import { type ModelRequest, type Reply, startModel } from "./model.ts";
import { pause, until } from "./terminal.ts";
import { createWorld } from "./world.ts";

/** At the default model's prices, these tokens cost a dollar. */
const ONE_DOLLAR = { input: 200_000, output: 1000, cacheRead: 150_000, cacheWrite: 30_000 };

/** The host's own dialog. */
export const DIALOG = /1\. Go on[^]*2\. Wrap up/;

interface Options {
  subagents?: string[];
  via?: Via;
  /** The requests of each agent that is left alone. */
  requests?: number;
  leadRequests?: number;
  /** The `budget` of the user's config file. */
  budget?: Record<string, unknown>;
  version?: string;
  /** The agents whose tools all fail. */
  failing?: string[];
  /** A subagent that reports at its first request, but answers only once the question is up. */
  late?: string;
}

/** Each request costs a dollar, and each tool call leaves a line in a file. Use with `await using`. */
export async function startRunaway(options: Options = {}) {
  const { subagents = ["a", "b", "c"], via = "background", requests = 10, failing = [] } = options;
  const { leadRequests = requests, budget, version, late } = options;
  const question = Promise.withResolvers<void>();
  let calls = 0;

  async function script({ kind, agent, number, text }: ModelRequest): Promise<Reply> {
    if (kind !== "turn") return {};
    const [usage, isLead] = [ONE_DOLLAR, agent === "lead"];
    if (isLead && number === 1) return { usage, calls: dispatch(via, subagents) };
    if (agent === late) await question.promise;
    const isOver = number >= (isLead ? leadRequests : requests) || text.includes("[hookkit]");
    if (isOver || agent === late) {
      if (!isLead) return { usage, text: `Report of ${agent}.` };
      const hasAll = started().every((name) => text.includes(`Report of ${name}.`));
      return { usage, text: hasAll ? "All in." : "Not yet." };
    }
    calls++;
    const command = `echo ${agent}-${number} >> steps${failing.includes(agent) ? "; exit 1" : ""}`;
    const delayMs = 40 * (subagents.indexOf(agent) + 1);
    return { usage, delayMs, calls: [{ name: "Bash", input: { command } }] };
  }

  await using stack = new AsyncDisposableStack();
  const world = stack.use(createWorld());
  const model = stack.use(startModel(script));
  const started = () => subagents.filter((name) => model.turns(name).length > 0);
  await install(world, "in process");
  if (budget) world.write(`${world.home}/.config/hookkit/config.jsonc`, { budget });
  const claude = stack.use(await openClaude(world, model, { version }));
  stack.defer(question.resolve);
  await claude.resize(80);
  await claude.type("Go.");
  const closed = () => until(async () => !DIALOG.test(await claude.screen()), claude.screen);
  const owned = stack.move();

  return {
    world,
    model,
    claude,
    started,
    closed,
    dollars: () => model.requests.filter(({ kind }) => kind === "turn").length,
    /** Waits for the question and for the requests that were under way, and gives the screen. */
    async asked(): Promise<string> {
      await claude.waitFor(DIALOG);
      question.resolve();
      await pause(1500);
      return claude.screen();
    },
    /** Presses an option's number, or `Escape`. */
    async answer(key: string): Promise<void> {
      await claude.press(key);
      await closed();
    },
    /** Waits until the main agent has every report, and checks that no step ran twice or not at all. */
    async finished(): Promise<void> {
      await claude.waitFor("All in.");
      const steps = world.read("steps").trim().split("\n");
      assertEquals([steps.length, new Set(steps).size], [calls, calls]);
      for (const name of subagents) {
        const sizes = model.turns(name).map(({ body }) => body.messages.length);
        assertEquals(sizes.filter((size, index) => size <= sizes[index - 1]), []);
      }
      assertRanCleanly(world, "in process");
    },
    /** The reasons that `hookkit log` gives for one sort of deed. */
    async log(deed: string): Promise<string[]> {
      const entries = await world.json(["log", "--json"]);
      return entries.filter(({ did }) => did === deed).map(({ why }) => why);
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
