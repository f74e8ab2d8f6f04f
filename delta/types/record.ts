import { codecOf, fillPart } from "../_core/codec.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { type Collection, keyedCodec } from "../_collections/keyed.ts";
import { getKey, type Keyed, setKey } from "../_core/keys.ts";
import { isPlainObject } from "../_core/collections.ts";
import type { ContainerOptions } from "../_core/limits.ts";
import type { MapShape, Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { recordShape } from "../_shapes/collections.ts";
import { stringType } from "./string.ts";

/** A plain object with any string keys. It travels as a map does. */
export function record<V>(
  element: Type<V>,
  options: ContainerOptions<NoInfer<Record<string, V>>> = {},
): Type<Record<string, V>> {
  if ("codec" in options) refuseDefinition(options, "options after the element's type, as the keys are always strings");
  return recordType(recordShape(stringType, element, options)) as Type<Record<string, V>>;
}

export function recordType(shape: MapShape): Type<Keyed> {
  const codec = codecOf(shape.element);
  const collection: Collection<Keyed> = {
    name: "a plain object",
    is: isPlainObject,
    keys: Object.keys,
    values: Object.values,
    make(keys, values) {
      const record = shape.create?.() as Keyed ?? {};
      for (let i = 0; i < keys.length; i++) setKey(record, keys[i] as string, values[i]);
      return record;
    },
    fill(into, value, taken) {
      if (!isPlainObject(into)) return value;
      for (const key of Object.keys(into)) if (!Object.hasOwn(value, key)) delete into[key];
      for (const [key, item] of Object.entries(value)) {
        setKey(into, key, fillPart(codec, getKey(into, key), item, taken));
      }
      return into;
    },
  };
  return defineType(keyedCodec(collection, shape));
}
