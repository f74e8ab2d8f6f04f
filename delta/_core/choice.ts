import { type Codec, codecOf, isConstant } from "./codec.ts";
import { writeCount } from "./count.ts";
import type { ChoiceShape, Shape } from "./shape.ts";

/** One of several options. `explain` throws the error for a value that has none. */
export function choiceCodec<T>(shape: Shape & ChoiceShape, explain: (value: unknown) => never): Codec<T> {
  const codecs = shape.options.map(codecOf);
  const constant = codecs.map(isConstant);
  const count = codecs.length;

  function indexOf(value: T): number {
    const index = shape.indexOf(value);
    return index < 0 ? explain(value) : index;
  }

  return {
    shape,
    format: () => ["choice", !!shape.secret, ...codecs],
    initial: () => codecs[0].initial(),
    pack(writer, value, context) {
      const index = indexOf(value);
      writer.writeBounded(index, 0, count - 1);
      codecs[index].pack(writer, value, context);
    },
    unpack: (reader, context) => codecs[reader.readBounded(0, count - 1)].unpack(reader, context),
    diff(writer, old, value, context, skipped) {
      const from = indexOf(old), to = indexOf(value);
      if (from === to && constant[to]) return false;
      const start = writer.bitLength;
      writeCount(writer, skipped);
      if (from === to) {
        // The option's own changed bit says that it is the same option.
        if (codecs[to].diff(writer, old, value, context, 0)) return true;
        writer.rewind(start);
        return false;
      }
      if (!constant[from]) writer.writeBits(0, 1);
      writer.writeBounded((to - from + count) % count, 1, count - 1);
      codecs[to].pack(writer, value, context);
      return true;
    },
    patch(reader, old, context) {
      const from = indexOf(old);
      if (!constant[from] && reader.readBool()) return codecs[from].patch(reader, old, context);
      return codecs[(from + reader.readBounded(1, Math.max(count - 1, 1))) % count].unpack(reader, context);
    },
    equals(a, b, context) {
      const index = indexOf(b);
      return index === indexOf(a) && codecs[index].equals(a, b, context);
    },
    snap: (value, context) => codecs[indexOf(value)].snap(value, context),
    fill(into, value, taken) {
      const index = shape.indexOf(value);
      return shape.indexOf(into) === index && codecs[index].fill?.(into, value, taken) || value;
    },
    eachPart: (value, visit) => codecs[shape.indexOf(value)]?.eachPart?.(value, visit),
    collect: codecs.some((codec) => codec.collect)
      ? (value, strings, context) => codecs[indexOf(value)].collect?.(value, strings, context)
      : undefined,
  };
}
