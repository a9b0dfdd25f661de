// What the tests of masking share.
import { NEWEST } from "../rig/claude.ts";
import { startModel } from "../rig/model.ts";
import { filesHolding } from "../rig/secrets.ts";
import { createWorld } from "../rig/world.ts";
import { install } from "./routes.ts";

export const bash = (command) => ({ name: "Bash", input: { command } });
export const read = (file_path) => ({ name: "Read", input: { file_path } });
export const write = (file_path, content) => ({ name: "Write", input: { file_path, content } });
export const edit = (file_path, old_string, new_string) => ({
  name: "Edit",
  input: { file_path, old_string, new_string },
});
export const placeholderOf = (name, text) => text.match(`${name}='?(\\[secret:[^\\]]+\\])`)[1];

export async function setUp(route = "in process", version = NEWEST) {
  const world = createWorld();
  await install(world, route, version);
  world.write(".hookkit.jsonc", { secrets: "mask", truncate: { maxChars: 12_000 } });
  return world;
}

/** A model that makes each agent's calls in turn. A function makes its call from the request. */
export function scripted(calls) {
  return startModel((request) => {
    const call = request.kind === "turn" && calls[request.agent]?.shift();
    return call ? { calls: [typeof call === "function" ? call(request) : call] } : {};
  });
}

/** Where each of the secrets, or its start or end, has turned up. */
export function leaks(world, model, secrets) {
  const requests = JSON.stringify(model.requests.map(({ body }) => body));
  return Object.entries(secrets).flatMap(([door, secret]) => {
    const parts = [secret.slice(4, 12), secret.slice(-8)];
    const sent = parts.some((part) => requests.includes(part)) ? ["a request"] : [];
    const stored = [world.home, `${world.root}/tmp`].flatMap((at) => filesHolding(at, parts));
    return [...sent, ...stored].map((place) => `${door}: ${place}`);
  });
}
