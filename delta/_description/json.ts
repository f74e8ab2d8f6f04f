import { getKey, isObject } from "../_core/keys.ts";
import { isPlainObject } from "../_core/collections.ts";
import { show, showPath } from "../_core/pack_error.ts";
import type { Key } from "../_core/shape.ts";
import { Allowance } from "./allowance.ts";

/** Thrown for a bad description. Its class tells it from a type's own error, which has no path yet. */
export class DescriptionError extends TypeError {
  constructor(path: Key[], problem: string) {
    super(`Cannot read the description${path.length ? " at " + showPath(path) : ""}: ${problem}`);
  }
}

/** Refuses what is no JSON data, or too much of it. A part that stands in two places counts twice. */
export function checkJson(root: unknown): void {
  const path: Key[] = [];
  const allowance = new Allowance(refuse);

  function refuse(expected: string): never {
    throw new DescriptionError(path, `expected ${expected}`);
  }

  function checkMember(key: Key, value: unknown): void {
    if (typeof key === "string") allowance.takeText(key.length);
    path.push(key);
    check(value);
    path.pop();
  }

  function check(value: unknown): void {
    allowance.takeValue(path.length);
    if (typeof value === "string") allowance.takeText(value.length);
    else if (Array.isArray(value)) { for (const [i, element] of value.entries()) checkMember(i, element); }
    else if (isPlainObject(value)) { for (const name of Object.keys(value)) checkMember(name, value[name]); }
    else if (value !== null && typeof value !== "boolean" && !Number.isFinite(value)) {
      refuse(`JSON data, got ${show(value)}`);
    }
  }

  check(root);
}

/** Refuses `given` at the first place where it differs from `expected`. */
export function checkSame(given: unknown, expected: unknown, path: Key[] = []): void {
  if (given === expected) return;
  if (!isObject(given) || !isObject(expected) || Array.isArray(given) !== Array.isArray(expected)) {
    throw new DescriptionError(
      path,
      `expected ${expected === undefined ? "nothing" : show(expected)}, got ${show(given)}`,
    );
  }
  for (const name of Object.keys({ ...given, ...expected })) {
    checkSame(getKey(given, name), getKey(expected, name), [...path, Array.isArray(given) ? +name : name]);
  }
}
