import { codecOf, fillPart } from "../_core/codec.ts";
import { type Collection, keyedCodec } from "../_collections/keyed.ts";
import type { ContainerOptions } from "../_core/limits.ts";
import type { MapShape, Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { isMap } from "../_core/collections.ts";
import { mapShape } from "../_shapes/collections.ts";

/**
 * A `Map`, such as entities by id. A key travels once, idle entries cost almost nothing, and order is not kept.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Scores = t.map(t.int(), t.int());
 * const old = new Map(Array.from({ length: 1000 }, (_, id) => [id, 0]));
 * assert.equal(t.encodeDelta(Scores, old, new Map(old).set(0, 1)).length, 4);
 * ```
 */
export function map<K, V>(
  key: Type<K>,
  element: Type<V>,
  options: ContainerOptions<NoInfer<Map<K, V>>> = {},
): Type<Map<K, V>> {
  return mapType(mapShape(key, element, options)) as Type<Map<K, V>>;
}

export function mapType(shape: MapShape): Type<Map<unknown, unknown>> {
  const codec = codecOf(shape.element);
  const collection: Collection<Map<unknown, unknown>> = {
    name: "a Map",
    is: isMap,
    keys: (map) => [...map.keys()],
    values: (map) => [...map.values()],
    make(keys, values) {
      const map = shape.create?.() as Map<unknown, unknown> ?? new Map();
      for (let i = 0; i < keys.length; i++) map.set(keys[i], values[i]);
      return map;
    },
    fill(into, value, taken) {
      if (!isMap(into) || !into.set) return value;
      for (const key of [...into.keys()]) if (!value.has(key)) into.delete(key);
      for (const [key, item] of value) into.set(key, fillPart(codec, into.get(key), item, taken));
      return into;
    },
  };
  return defineType(keyedCodec(collection, shape));
}
