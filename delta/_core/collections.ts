// A collection may come from another realm, such as an iframe, or from a store that imitates it, such as MobX. So each
// test takes the native case first, which is fast, and then goes by what the value can do.
import { isObject, type Keyed } from "./keys.ts";

/** Whether a value can be read as a `Map`. */
export function isMap(value: unknown): value is ReadonlyMap<unknown, unknown> {
  return value instanceof Map || isKeyed(value) && hasMethods(value, "get", "keys", "entries");
}

/** Whether a value can be read as a `Set`. Read it with `values` or `has`: an imitation's `keys` may be indices. */
export function isSet(value: unknown): value is ReadonlySet<unknown> {
  return value instanceof Set || isKeyed(value) && !hasMethods(value, "get");
}

/** Whether a value can be read as an array, by index. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  if (Array.isArray(value)) return true;
  return isObject(value) && hasMethods(value, Symbol.iterator, "splice") && typeof value.length === "number";
}

/** A list's elements, or undefined if the value is no list. An imitation is copied. */
export function asArray(value: unknown): readonly unknown[] | undefined {
  return Array.isArray(value) ? value : isList(value) ? Array.from(value) : undefined;
}

/** Whether a value is a typed array of this class. */
export function isTypedArray(value: unknown, of: new (length: number) => unknown): value is ArrayLike<number> {
  return value instanceof of || ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === of.name;
}

/** Whether a value is a date or a typed array of this class. */
export function isBuiltin(value: unknown, of: new (length: number) => unknown): boolean {
  if (of !== Date) return isTypedArray(value, of);
  return value instanceof Date || isObject(value) && hasMethods(value, "getTime", "getUTCFullYear");
}

/** Whether a value is a plain object, as a record must be, and no collection or class instance. */
export function isPlainObject(value: unknown): value is Keyed {
  if (!isObject(value) || Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype)) return false;
  // Some stores build their maps and sets as plain objects with methods.
  return typeof value.has !== "function" || !isKeyed(value);
}

/** What a map and a set have in common. */
function isKeyed(value: unknown): value is Keyed {
  return isObject(value) && hasMethods(value, "has", "values", "forEach") && typeof value.size === "number";
}

function hasMethods(value: object, ...names: (string | symbol)[]): boolean {
  return names.every((name) => typeof (value as Record<string | symbol, unknown>)[name] === "function");
}
