import { asObject, type JsonObject } from "../../../../lib/json.ts";
import { secretMasking } from "../../../../lib/secrets/handler.ts";
import { createWritePipeline } from "../../../../lib/write/pipeline.ts";
import type { Answer } from "../../../relay/protocol.ts";
import type { Api } from "./api.ts";
import { askNow } from "./pipes.ts";

const RESTORING_TOOLS = ["exec", "write", "edit", "apply_patch"];
/** After the meter and private mode, and before any other plugin. */
const EARLY = { priority: 999_998 };

interface Secrets {
  workspaceOf(context: JsonObject): string;
  /** Throws if masking fails, and OpenClaw then gives the model an error in its place. */
  mask(content: unknown, context: JsonObject): unknown;
  restore(call: JsonObject, context: JsonObject): Promise<JsonObject> | undefined;
}

// Each workspace's key and known values, for every copy of this module in the process.
const everyCopy: typeof globalThis & { hookkitSecrets?: Map<string, JsonObject> } = globalThis;
const options = everyCopy.hookkitSecrets ??= new Map();

/** Masks what OpenClaw stores, and puts real values back into the calls that may have them. */
export function keepSecrets(api: Api, send: (payload: JsonObject) => Promise<Answer>): Secrets {
  const workspaceOf = ({ agentId = "main" }: JsonObject): string =>
    api.runtime.agent.resolveAgentWorkspaceDir(api.config, agentId);
  const isOn = (workspace: string): boolean => options.get(workspace)?.key !== undefined;
  const pipeline = createWritePipeline<unknown, string>();
  pipeline.on((event, workspace) =>
    isOn(workspace) ? secretMasking(options.get(workspace))(event, workspace) : undefined
  );

  /** If the engine does not answer, the last answer stands. */
  function refresh(workspace: string, prompt: unknown): void {
    const warn = (error: unknown): void => api.logger.error(`hookkit: Masking secrets: ${error}`);
    try {
      const { reply, notify } = askNow({ secrets: "options", workspace });
      if (notify) throw new Error(notify);
      options.set(workspace, reply);
      // The engine can restore only the secrets that it has seen.
      if (isOn(workspace)) send({ secrets: "content", content: prompt, workspace }).catch(warn);
    } catch (error) {
      warn(error);
    }
  }

  api.on("before_message_write", ({ message }, context) => {
    const workspace = workspaceOf(context);
    if (asObject(message).role === "user") refresh(workspace, message);
    const outcome = pipeline.run(message, workspace);
    if (outcome.block) api.logger.error(`hookkit: ${outcome.error}`);
    return outcome.block || outcome.message !== message ? outcome : undefined;
  }, EARLY);

  return {
    workspaceOf,
    mask(content, context) {
      const outcome = pipeline.run(content, workspaceOf(context));
      if (outcome.block) throw outcome.error;
      return outcome.message;
    },
    // A hook that rejects refuses the call.
    restore({ toolName, params }, context) {
      if (!RESTORING_TOOLS.includes(String(toolName))) return undefined;
      const workspace = workspaceOf(context);
      if (!isOn(workspace) && !JSON.stringify(params).includes("[secre")) return undefined;
      return send({ secrets: "call", toolName, params, workspace }).then(({ reply, notify }) => {
        if (notify) throw new Error(notify);
        return reply;
      });
    },
  };
}
