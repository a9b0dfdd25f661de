// Writes the JSON Schema that editors read, from the schema that hookkit checks files with.
import { toJsonSchema } from "npm:@valibot/to-json-schema@1.8.1";
import { CONFIG_FILE } from "../lib/config/schema.ts";

export const SCHEMA_FILE = new URL("../docs/config.schema.json", import.meta.url);

export function jsonSchema(): object {
  const schema = toJsonSchema(CONFIG_FILE, {
    target: "draft-2020-12",
    // A file holds what a conversion reads, and not what it gives.
    ignoreActions: ["check", "transform", "raw_transform", "safe_integer"],
    // The converter refuses a least value for a count, since a count may be text.
    overrideAction: ({ valibotAction: action, jsonSchema }) =>
      action.type === "min_value" && "requirement" in action
        ? { ...jsonSchema, minimum: Number(action.requirement) }
        : undefined,
  });
  return { title: "hookkit configuration", ...schema };
}

if (import.meta.main) {
  await Deno.writeTextFile(SCHEMA_FILE, `${JSON.stringify(jsonSchema(), null, 2)}\n`);
}
