import { canHold } from "./access.ts";
import { type Codec, codecOf, fillPart, isConstant, isShared } from "../_core/codec.ts";
import { writeCount } from "../_core/count.ts";
import { under } from "../_core/errors.ts";
import { Frame } from "./frame.ts";
import { eachItem, equalItems } from "../_collections/items.ts";
import { getKey, setField } from "../_core/keys.ts";
import type { Numeric } from "../_numbers/numeric_part.ts";
import { layoutOf, type Row } from "./row.ts";
import type { Key, NumericShape, StructShape } from "../_core/shape.ts";

/**
 * The codec of a struct, or of a lone numeric value as a row of one slot. Numeric fields go first, and then the others.
 * `explain` throws the error for a value that the row refused. A `composite`'s numeric fields have no changed bits.
 */
export function rowCodec<T>(
  shape: StructShape | NumericShape,
  makeRow: () => Row,
  explain: (value: unknown) => never,
): Omit<Codec<T>, "format" | "initial"> {
  const layout = layoutOf(shape);
  const composite = shape.kind === "struct" && !!shape.composite;
  const numerics: [Key | undefined, Numeric][] = [];
  // These three describe the other fields.
  const keys: Key[] = [], codecs: Codec[] = [], constant: boolean[] = [];
  let row: Row;
  /** Decoded values are laid out unlike the game's own, and access is fastest where it meets one layout. */
  let received: Row | undefined;
  let spare: Frame | undefined;

  function newFrame(): Frame {
    if (!row) {
      row = makeRow();
      for (const { type, path: [key] } of row.slots) {
        const codec = codecOf(type);
        if (codec.numeric) numerics.push([key, codec.numeric]);
        else keys.push(key), codecs.push(codec), constant.push(isConstant(codec));
      }
    }
    return new Frame(numerics, keys.length, shape.kind === "struct" && !composite, composite);
  }

  /** A type may be entered again while it is at work, so each call has a frame to itself. */
  function take(): Frame {
    const frame = spare ?? newFrame();
    spare = undefined;
    return frame;
  }

  /** Gives the frame back, holding on to none of the user's values. */
  function release(frame: Frame): void {
    for (let i = 0; i < frame.others.length; i++) frame.others[i] = frame.oldOthers[i] = null;
    spare = frame;
  }

  function load(value: T): Frame {
    const frame = take();
    if (!row.gather(value, frame.numbers, frame.others) || !frame.quantize()) explain(value);
    return frame;
  }

  function build(frame: Frame): T {
    const value = row.scatter(frame.numbers, frame.others);
    release(frame);
    return value as T;
  }

  /** Whether any numeric field changed. */
  function compare(frame: Frame, old: T, value: T): boolean {
    const gathered = row.gather(value, frame.numbers, frame.others) &&
      row.gather(old, frame.oldNumbers, frame.oldOthers);
    const changed = gathered ? frame.compare() : -1;
    // If the fault lies in the baseline, the type finds that out and says so.
    return changed < 0 ? explain(value) : changed > 0;
  }

  return {
    shape,
    pack(writer, value, context) {
      const frame = load(value);
      frame.pack(writer, context.model);
      if (keys.length) eachItem(0, keys.length, (i) => codecs[i].pack(writer, frame.others[i], context), keys);
      release(frame);
    },
    unpack(reader, context) {
      const frame = take();
      frame.unpack(reader, context.model);
      frame.dequantize();
      if (keys.length) eachItem(0, keys.length, (i) => frame.others[i] = codecs[i].unpack(reader, context), keys);
      return build(frame);
    },
    diff(writer, old, value, context, skipped) {
      // An entry after an idle one is likely idle too.
      if (skipped && row?.same?.(old, value)) return false;
      const frame = take();
      const { oldOthers, others } = frame;
      let changed = compare(frame, old, value);
      let i = 0;
      while (i < others.length && isShared(oldOthers[i], others[i])) i++;
      if (changed || i < others.length) {
        const start = writer.bitLength;
        writeCount(writer, skipped);
        frame.diff(writer, context.model);
        try {
          for (i = 0; i < others.length; i++) {
            if (!isShared(oldOthers[i], others[i]) && codecs[i].diff(writer, oldOthers[i], others[i], context, 0)) {
              changed = true;
            } else if (!constant[i]) writer.writeBits(0, 1);
          }
        } catch (error) {
          throw under(keys[i], error);
        }
        if (!changed) writer.rewind(start);
      }
      release(frame);
      return changed;
    },
    patch(reader, old, context) {
      const frame = take();
      const { others } = frame;
      if (!(received ??= makeRow()).gather(old, frame.numbers, others) || !frame.patch(reader, context.model)) {
        explain(old);
      }
      for (let i = 0; i < others.length; i++) {
        try {
          if (!constant[i] && reader.readBool()) others[i] = codecs[i].patch(reader, others[i], context);
        } catch (error) {
          throw under(keys[i], error);
        }
      }
      return build(frame);
    },
    equals(a, b, context) {
      const frame = take();
      const same = !compare(frame, a, b) && equalItems(codecs, frame.oldOthers, frame.others, context, keys);
      release(frame);
      return same;
    },
    snap(value, context) {
      const frame = load(value);
      frame.dequantize();
      if (keys.length) {
        eachItem(0, keys.length, (i) => frame.others[i] = codecs[i].snap(frame.others[i], context), keys);
      }
      return build(frame);
    },
    fill(into, value, taken) {
      if (!canHold(layout, into)) return value;
      layout.keys.forEach((key, i) => {
        const codec = shape.kind === "struct" && codecOf(shape.types[i]);
        let part = getKey(value as object, key);
        if (codec) part = fillPart(codec, getKey(into, key), part, taken);
        setField(into, key, part, codec && codec.shape.optional && !layout.isArray);
      });
      return into;
    },
  };
}
