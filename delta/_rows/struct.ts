import { canHold } from "./access.ts";
import { type Codec, codecOf } from "../_core/codec.ts";
import { Context } from "../_core/context.ts";
import { refuse, under } from "../_core/errors.ts";
import { getKey } from "../_core/keys.ts";
import { buildRow, layoutOf, type Row } from "./row.ts";
import { rowCodec } from "./row_codec.ts";
import type { StructShape, Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";

/** `reject` throws the error for a value that the shape's `accepts` refused. */
export function structType<T>(shape: StructShape, reject?: (value: object) => never): Type<T> {
  const { keys, types, accepts, composite = false } = shape;
  const codecs = types.map(codecOf);
  let row: Row | undefined;
  const makeRow = () => buildRow(type, (field) => !!codecOf(field).numeric);

  function explain(value: unknown): never {
    const layout = layoutOf(shape);
    const expected = layout.isArray ? `an array of ${keys.length}` : "an object";
    if (!canHold(layout, value)) refuse(value, expected);
    if (accepts && !accepts(value)) reject?.(value);
    codecs.forEach((codec, i) => {
      try {
        if (codec.numeric) codec.snap(getKey(value, keys[i]), new Context(codec));
      } catch (error) {
        throw under(keys[i], error);
      }
    });
    refuse(value, expected);
  }

  const codec: Codec<T> = {
    ...rowCodec<T>(shape, makeRow, explain),
    isBareStruct: true,
    format: () => ["struct", composite, keys, ...codecs],
    initial() {
      const { slots, numberCount, scatter } = row ??= makeRow();
      const numbers = new Float64Array(numberCount);
      const others: unknown[] = [];
      slots.forEach(({ at }, i) => {
        if (codecs[i].numeric) numbers.set(codecs[i].numeric.initial, at);
        else others[at] = codecs[i].initial();
      });
      return scatter(numbers, others) as T;
    },
    eachPart: (value, visit) => codecs.forEach((codec, i) => visit(codec, getKey(value as object, keys[i]))),
    collect: codecs.some((codec) => codec.collect)
      ? (value, strings, context) => {
        if (!canHold(layoutOf(shape), value)) explain(value);
        codecs.forEach((codec, i) => codec.collect?.(getKey(value, keys[i]), strings, context));
      }
      : undefined,
  };
  const type: Type<T> = defineType(codec);
  return type;
}
