// Codex skips, in silence, a hook that the user has not approved. We only ever ask about that.
import manifest from "../../../deno.json" with { type: "json" };
import { asList, asObject, asText, type JsonObject, messageOf } from "../../../lib/json.ts";
import { calledProgram } from "../../install/command_hooks.ts";
import { broken, type Finding, ok, warning } from "../../install/findings.ts";
import type { OwnHook } from "../../install/installer.ts";

const PATIENCE_MS = 20_000;
const APPROVE = "Start Codex here, type /hooks and approve them";

/** Reports whether Codex will run each of hookkit's hooks in this folder. */
export async function checkTrust(expected: number, hook?: OwnHook): Promise<Finding[]> {
  let listed: JsonObject[];
  try {
    listed = await listHooks();
  } catch (error) {
    return [warning(`Cannot ask Codex if the hooks are approved: ${messageOf(error)}`, APPROVE)];
  }
  const all = listed.filter(({ command }) =>
    calledProgram("codex", { command: asText(command) ?? "" }, hook)
  );
  const own = all.filter(({ sourcePath }) => sourcePath === all[0].sourcePath);
  if (own.length < expected) {
    return [broken(
      `Codex loads ${own.length} of the ${expected} hooks`,
      "Trust this project in Codex, and remove any `hooks = false` from its config.toml",
    )];
  }
  const skipped = own
    .filter(({ trustStatus, enabled }) => trustStatus !== "trusted" || enabled === false)
    .map(({ eventName, trustStatus, enabled }) =>
      `${eventName} (${enabled === false ? "disabled" : trustStatus})`
    );
  return skipped.length === 0
    ? [ok("The hooks are approved")]
    : [broken(`Codex skips these hooks: ${skipped.join(", ")}`, APPROVE)];
}

async function listHooks(): Promise<JsonObject[]> {
  const clientInfo = { name: "hookkit", version: manifest.version };
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [Deno.cwd()] } },
  ].map((message) => `${JSON.stringify(message)}\n`);
  const server = new Deno.Command("codex", {
    args: ["app-server"],
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).spawn();
  // The server ends with its input, answered or not.
  const input = server.stdin.getWriter();
  await input.write(new TextEncoder().encode(messages.join("")));
  let rest = "";
  for await (const chunk of server.stdout.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop()!;
    const answer = lines.map((line) => asObject(JSON.parse(line))).find(({ id }) => id === 2);
    if (answer === undefined) continue;
    await input.close();
    await server.status;
    if (answer.error) throw new Error(String(asObject(answer.error).message));
    return asList(asObject(asList(asObject(answer.result).data)[0]).hooks).map(asObject);
  }
  throw new Error('"codex app-server" gave no answer');
}
