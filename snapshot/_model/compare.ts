import type { Field } from "./layout.ts";
import { type Collection, type Part, Value } from "./value.ts";

/** Orders two values of one layout by their keys, then their codes, then their parts. Equal ones give 0. */
export function compareValues(a: Value, b: Value): number {
  if (a === b) return 0;
  const order = a.key && b.key && compareValues(a.key.value, b.key.value) || compareNumbers(a.codes, b.codes);
  if (order || a.parts === b.parts) return order;
  for (const field of a.layout.codedFields) {
    const order = compareParts(field, a.parts[field.index], b.parts[field.index]);
    if (order) return order;
  }
  return 0;
}

export function compareParts({ layouts }: Field, a: Part, b: Part): number {
  if (a === b) return 0;
  if (typeof a === "string") return a < (b as string) ? -1 : 1;
  if (a instanceof Uint8Array) return compareNumbers(a, b as Uint8Array);
  if (!(a instanceof Value)) return compareCollections(a!, b as Collection);
  return layouts.indexOf(a.layout) - layouts.indexOf((b as Value).layout) || compareValues(a, b as Value);
}

/** The shorter comes first. */
export function compareNumbers(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length) return a.length - b.length;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return a[i] < b[i] ? -1 : 1;
  return 0;
}

function compareCollections(a: Collection, b: Collection): number {
  let order = a.length - b.length;
  for (let i = 0; !order && i < a.items.length; i++) order = compareValues(a.items[i], b.items[i]);
  return order;
}

export function isSameArray(a: readonly unknown[], b: readonly unknown[] | undefined): boolean {
  if (a.length !== b?.length) return false;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}
