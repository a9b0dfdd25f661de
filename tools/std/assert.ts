// Stands in for @std/assert.
import node from "node:assert/strict";
import { inspect } from "node:util";

// deno-lint-ignore no-explicit-any
type ErrorClass<E> = abstract new (...args: any[]) => E;

export function assert(condition: unknown, message = "Expected a truthy value"): asserts condition {
  if (!condition) node.fail(message);
}

/** Adds the caller's message to a failure, where `node:assert` would put it in its place. */
function noting(message: string | undefined, check: () => void): void {
  try {
    check();
  } catch (error) {
    node.fail(`${message ?? ""}\n${(error as Error).message}`.trim());
  }
}

export function assertEquals<T>(actual: T, expected: T, message?: string): void {
  if (actual !== expected) noting(message, () => node.deepEqual(actual, expected));
}

export function assertNotEquals<T>(actual: T, expected: T, message?: string): void {
  noting(message, () => node.notDeepEqual(actual, expected));
}

export function assertStrictEquals<T>(
  actual: unknown,
  expected: T,
  message?: string,
): asserts actual is T {
  noting(message, () => node.equal(actual, expected));
}

export function assertMatch(actual: string, expected: RegExp, message?: string): void {
  noting(message, () => node.match(actual, expected));
}

export function assertStringIncludes(actual: string, expected: string, message = ""): void {
  if (actual.includes(expected)) return;
  node.fail(`Expected ${inspect(actual)} to contain ${inspect(expected)} ${message}`);
}

/** The part of `actual` that `shape` speaks of, as plain objects and arrays. */
function pick(actual: unknown, shape: unknown): unknown {
  if (Array.isArray(actual) && Array.isArray(shape)) {
    return actual.slice(0, shape.length).map((item, index) => pick(item, shape[index]));
  }
  const isRecord = (value: unknown): value is Record<string, unknown> =>
    ["[object Object]", "[object Error]"].includes(Object.prototype.toString.call(value));
  if (!isRecord(actual) || !isRecord(shape)) return actual;
  const keys = Object.keys(shape).filter((key) => Object.hasOwn(actual, key));
  return Object.fromEntries(keys.map((key) => [key, pick(actual[key], shape[key])]));
}

export function assertObjectMatch(actual: object, expected: object, message?: string): void {
  assertEquals(pick(actual, expected), pick(expected, expected), message);
}

/** A string in place of the class is only the caller's message. */
function checked<E>(error: unknown, type?: ErrorClass<E> | string, includes = ""): E {
  if (typeof type === "function") {
    assert(error instanceof type, `Expected a ${type.name}, got ${inspect(error)}`);
    assertStringIncludes((error as Error).message, includes);
  }
  return error as E;
}

export function assertThrows<E = unknown>(
  action: () => unknown,
  type?: ErrorClass<E> | string,
  includes?: string,
  message = "",
): E {
  try {
    action();
  } catch (error) {
    return checked(error, type, includes);
  }
  return node.fail(`Expected the function to throw ${message}`);
}

export async function assertRejects<E = unknown>(
  action: () => PromiseLike<unknown>,
  type?: ErrorClass<E> | string,
  includes?: string,
  message = "",
): Promise<E> {
  return await action().then(
    () => node.fail(`Expected the function to reject ${message}`),
    (error) => checked(error, type, includes),
  );
}
