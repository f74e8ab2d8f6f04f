import { isObject } from "./keys.ts";

/** What each one-shot iterator gave. A value may be read twice, for instance to explain an error. */
const drained = /* @__PURE__ */ new WeakMap<object, unknown[]>();

/**
 * The items of an iterable object, or undefined if the value is none. A one-shot iterator gives the same items on each
 * call. Reading stops one past `maxLength`, so an iterable without end gives a list that is too long.
 */
export function itemsOf(value: unknown, maxLength: number): readonly unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (!isIterable(value)) return;
  if (drained.has(value)) return drained.get(value);
  const items = [];
  for (const item of value) if (items.push(item) > maxLength) break;
  // An iterator that starts over by itself may have other items the next time.
  if ("next" in value && items.length && (items.length > maxLength || value[Symbol.iterator]().next().done)) {
    drained.set(value, items);
  }
  return items;
}

function isIterable(value: unknown): value is Iterable<unknown> & object {
  return isObject(value) && typeof (value as Partial<Iterable<unknown>>)[Symbol.iterator] === "function";
}
