import { codecOf } from "./_codec.ts";
import { constantType } from "./_constant.ts";
import { type Collection, keyedCodec } from "./_keyed.ts";
import { type LengthOptions, maxLengthOf } from "./_limits.ts";
import type { Type } from "./_shape.ts";
import { defineType } from "./_type.ts";

/** A `Set`. A delta holds what went and what came, and order is not kept. */
export function set<T>(element: Type<T>, options: LengthOptions = {}): Type<Set<T>> {
  const collection: Collection<Set<T>> = {
    name: "a Set",
    is: (value) => value instanceof Set,
    keys: (set) => [...set],
    values: (set) => Array(set.size).fill(null),
    make: (keys) => new Set(keys as T[]),
    fill(into, value) {
      if (!(into instanceof Set)) return value;
      for (const item of into) if (!value.has(item)) into.delete(item);
      for (const item of value) into.add(item);
      return into;
    },
  };
  const nothing = codecOf(constantType(null));
  return defineType(keyedCodec({ kind: "opaque" }, collection, codecOf(element), nothing, maxLengthOf(options)));
}
