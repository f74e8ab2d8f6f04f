import type { Key } from "./shape.ts";

/** An object, seen as its properties. */
export type Keyed = Record<Key, unknown>;

export function isObject(value: unknown): value is Keyed {
  return typeof value === "object" && value !== null;
}

/** Whether every object seems to have this key, as with `__proto__` and `constructor`. */
export function isInherited(key: Key): boolean {
  return key in Object.prototype;
}

/** Reads a property, but nothing that comes from `Object.prototype`. */
export function getKey(target: object, key: Key): unknown {
  return isInherited(key) && !Object.hasOwn(target, key) ? undefined : (target as Keyed)[key];
}

/** Sets a property. A key such as `__proto__` becomes an ordinary one, and no prototype changes. */
export function setKey(target: object, key: Key, value: unknown): void {
  if (isInherited(key)) {
    Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
  } else (target as Keyed)[key] = value;
}

/** Sets a field unless it has that value, as it may be read-only. An optional one that is undefined loses its key. */
export function setField(target: object, key: Key, value: unknown, optional?: boolean): void {
  if (value === undefined && optional) delete (target as Keyed)[key];
  else if (!isObject(value) || value !== getKey(target, key)) setKey(target, key, value);
}
