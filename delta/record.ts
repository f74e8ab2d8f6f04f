import { codecOf, fillPart } from "./_codec.ts";
import { refuseDefinition } from "./_errors.ts";
import { type Collection, keyedCodec } from "./_keyed.ts";
import { getKey, isPlainObject, type Keyed, setKey } from "./_keys.ts";
import { type LengthOptions, maxLengthOf } from "./_limits.ts";
import type { Shape, Type } from "./_shape.ts";
import { defineType } from "./_type.ts";
import { string } from "./string.ts";

/** A plain object with any string keys. It travels as a map does. */
export function record<V>(element: Type<V>, options: LengthOptions = {}): Type<Record<string, V>> {
  if ("codec" in options) refuseDefinition(options, "options after the element's type, as the keys are always strings");
  const maxLength = maxLengthOf(options);
  const [key, codec] = [string(), codecOf(element)];
  const shape: Shape = { kind: "map", key, element, record: true, maxLength };
  const collection: Collection<Keyed> = {
    name: "a plain object",
    is: isPlainObject,
    keys: Object.keys,
    values: Object.values,
    make(keys, values) {
      const record = {};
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
  return defineType(keyedCodec(shape, collection, codecOf(key), codec, maxLength)) as Type<Record<string, V>>;
}
