import { checkOptions } from "@tickpack/bitstream/options";
import { constantType } from "../_core/constant.ts";
import { type Collection, keyedCodec } from "../_collections/keyed.ts";
import type { LengthOptions } from "../_core/limits.ts";
import type { MapShape, Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { isSet } from "../_core/collections.ts";
import { setShape } from "../_shapes/collections.ts";

/** A `Set`. A delta holds what went and what came, and order is not kept. */
export function set<T>(element: Type<T>, options: LengthOptions = {}): Type<Set<T>> {
  return setType(setShape(constantType, element, checkOptions(options, ["maxLength"], "set")));
}

export function setType<T>(shape: MapShape): Type<Set<T>> {
  const collection: Collection<Set<T>> = {
    name: "a Set",
    is: isSet,
    keys: (set) => [...set.values()],
    values: (set) => Array(set.size).fill(null),
    make: (keys) => new Set(keys as T[]),
    fill(into, value) {
      if (!isSet(into) || !into.add) return value;
      for (const item of [...into.values()]) if (!value.has(item)) into.delete(item);
      for (const item of value) into.add(item);
      return into;
    },
  };
  return defineType(keyedCodec(collection, shape));
}
