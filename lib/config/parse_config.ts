import { parse } from "@std/jsonc";
import { closest } from "fastest-levenshtein";
import * as v from "valibot";
import { isObject, messageOf } from "../json.ts";
import { refuseDeepNesting } from "../nesting.ts";
import { CONFIG_FILE, type ConfigFile } from "./schema.ts";

const MAX_PROBLEMS = 20;

/** An object's schema has `entries`, and a record's has the `value` of every key. */
type Schema = v.GenericSchema & { entries?: v.ObjectEntries; value?: Schema; wrapped?: Schema };

/** Leaves out each part of a value that its schema refuses, and says why in `problems`. */
function validPart(schema: Schema, value: unknown, path: string[], problems: string[]): unknown {
  const refuse = (why: string) =>
    void problems.push(path.length ? `${path.join(".")}: ${why}` : why);
  const { entries, value: anyKey } = schema.wrapped ?? schema;
  if (entries || anyKey) {
    if (!isObject(value)) return refuse(`expected an object, not ${quote(value)}`);
    const known = new Map(Object.entries(entries ?? {}));
    value = Object.fromEntries(
      Object.entries(value).flatMap(([name, field]) => {
        const fieldSchema = anyKey ?? known.get(name);
        const kept = fieldSchema && validPart(fieldSchema, field, [...path, name], problems);
        if (!fieldSchema && problems.length < MAX_PROBLEMS) {
          const meant = closest(name.slice(0, 40), [...known.keys()]);
          problems.push(
            `unknown key ${quote([...path, name].join("."))}; did you mean "${meant}"?`,
          );
        }
        return kept === undefined ? [] : [[name, kept]];
      }),
    );
  }
  const { issues } = v.safeParse(schema, value, { abortEarly: true });
  return issues ? refuse(issues[0].message) : value;
}

function quote(value: unknown): string {
  return JSON.stringify(value).slice(0, 60);
}

/** Reads a configuration file's text. Whatever is wrong is reported, and the rest still applies. */
export function parseConfig(source: string): { settings: ConfigFile; problems: string[] } {
  const problems: string[] = [];
  try {
    refuseDeepNesting(source);
    // A file that is empty or all comments sets nothing, but is not JSON.
    const isBlank = source.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, "").trim() === "";
    const valid = validPart(CONFIG_FILE, isBlank ? {} : parse(source), [], problems);
    const settings = v.parse(CONFIG_FILE, valid ?? {});
    return { settings, problems: problems.slice(0, MAX_PROBLEMS) };
  } catch (error) {
    return { settings: {}, problems: [messageOf(error)] };
  }
}
