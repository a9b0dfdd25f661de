// Daily and weekly budgets follow the local calendar.
import { assertEquals } from "@std/assert";
import { memoryEngine } from "../rig/engine.ts";

/** Each is a zone, a period, its first moment, and the first moment of the next. */
const PERIODS = {
  "an ordinary day": ["Asia/Kolkata", "daily", "2026-01-05T00:00+05:30", "2026-01-06T00:00+05:30"],
  "a day of 23 hours": [
    "Europe/Berlin",
    "daily",
    "2026-03-29T00:00+01:00",
    "2026-03-30T00:00+02:00",
  ],
  "a day of 25 hours": [
    "Europe/Berlin",
    "daily",
    "2026-10-25T00:00+02:00",
    "2026-10-26T00:00+01:00",
  ],
  "a day with no midnight": [
    "America/Santiago",
    "daily",
    "2026-09-06T01:00-03:00",
    "2026-09-07T00:00-03:00",
  ],
  "a week with a change": [
    "America/New_York",
    "weekly",
    "2026-03-02T00:00-05:00",
    "2026-03-09T00:00-04:00",
  ],
};

// Windows takes no time zone from the environment.
const ignore = Deno.build.os === "windows";

for (const [name, [zone, period, start, next]] of Object.entries(PERIODS)) {
  Deno.test(
    `a shared budget covers just ${name}, and then has room again`,
    { ignore },
    async () => {
      const before = Deno.env.get("TZ");
      using stack = new DisposableStack();
      stack.defer(() => before === undefined ? Deno.env.delete("TZ") : Deno.env.set("TZ", before));
      Deno.env.set("TZ", zone);

      const engine = memoryEngine({ budget: { [period]: "10k" } });
      async function send(time: number, session: string, fields: object) {
        engine.clock.time = time;
        const payload = { session, version: "2026.9.6", ...fields };
        return (await engine.send({ host: "openclaw", payload, relay: { id: `${time}` } })).reply;
      }
      const spend = (time: number, session: string, input: number) =>
        send(time, session, { hook: "before_message_write", usage: { input }, model: "m" });
      const isRefused = async (time: number, session: string) =>
        Boolean(
          (await send(time, session, { hook: "before_prompt_build", trigger: "user" })).refusal,
        );

      const [from, to] = [Date.parse(start), Date.parse(next)];
      await spend(from - 1, "one", 3000);
      await spend(from, "one", 4000);
      await spend(to - 2, "two", 6000);
      assertEquals([await isRefused(to - 1, "three"), engine.shared(period)], [true, 10_000]);
      assertEquals(await isRefused(to, "three"), false);
      await spend(to + 1, "two", 500);
      assertEquals([engine.shared(period), engine.faults()], [500, []]);
    },
  );
}
