import { seeded } from "../rig/random.ts";

/** The milliseconds that an action takes. */
export function timeOf(action: () => unknown): number {
  const began = performance.now();
  action();
  return performance.now() - began;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/**
 * Runs the timers in turns, and gives each one's median share of a round, in a median round's
 * milliseconds: a busy machine slows a whole round alike. The order is shuffled, since a process
 * pays for what the one before it wrote.
 */
export function inTurns(rounds: number, timers: Record<string, () => number>) {
  const { between } = seeded(1);
  const names = Object.keys(timers);
  const rows = Array.from({ length: rounds }, () => {
    const times = {};
    for (const left = [...names]; left.length > 0;) {
      const [name] = left.splice(between(0, left.length - 1), 1);
      times[name] = timers[name]();
    }
    return { times, total: names.reduce((sum, name) => sum + times[name], 0) };
  });
  const usual = median(rows.map(({ total }) => total));
  const msOf = (name) => usual * median(rows.map(({ times, total }) => times[name] / total));
  return Object.fromEntries(names.map((name) => [name, msOf(name)]));
}

/** A timer for a whole process in a world. `before` runs untimed, and gives the input if any. */
export function processTimer(world, [program, ...args]: string[], before = () => "") {
  const env = { ...world.env, DENO_DIR: `${world.root}/deno`, DENO_NO_UPDATE_CHECK: "1" };
  return () => {
    const shell = ["-c", 'exec "$@" <"$0"', world.write("../input", before()), program, ...args];
    const options = { args: shell, env, clearEnv: true, cwd: world.project };
    const command = new Deno.Command(`${world.bin}/sh`, options);
    return timeOf(() => {
      const { success, stderr } = command.outputSync();
      if (!success) throw new Error(`${program} failed: ${new TextDecoder().decode(stderr)}`);
    });
  };
}

export const ratio = (time: number, baseline: number) => Number((time / baseline).toFixed(2));
