import type { BitWriter } from "@tickpack/bitstream";
import { canHold } from "./_access.ts";
import { type Codec, codecOf, fillPart, isConstant, isShared } from "./_codec.ts";
import type { Coder } from "./_coders.ts";
import type { Context } from "./_context.ts";
import { writeCount } from "./_count.ts";
import { under } from "./_errors.ts";
import { getKey, setField } from "./_keys.ts";
import { layoutOf, type Row } from "./_row.ts";
import type { Key, NumericShape, StructShape } from "./_shape.ts";

/** A slot of the row. One with a coder lives in the numbers and the codes, and any other in the others. */
interface Field {
  key: Key | undefined;
  codec: Codec;
  coder: Coder | undefined;
  quantize: NumericShape["quantize"];
  dequantize: NumericShape["dequantize"];
  at: number;
  numberEnd: number;
  codeAt: number;
  codeEnd: number;
  constant: boolean;
}

/** Room for one value and its baseline. */
interface Frame {
  numbers: Float64Array;
  codes: Float64Array;
  others: unknown[];
  oldNumbers: Float64Array;
  oldCodes: Float64Array;
  oldOthers: unknown[];
  changed: Uint8Array;
}

/**
 * The codec of a struct, or of a lone numeric value as a row of one slot. `explain` throws the error for a value that
 * the row refused. The numeric fields of a `composite` have no changed bits of their own.
 */
export function rowCodec<T>(
  shape: StructShape | NumericShape,
  makeRow: () => Row,
  explain: (value: unknown) => never,
  composite = false,
): Omit<Codec<T>, "describe" | "initial"> {
  const flagged = shape.kind === "struct" && !composite;
  const differs = composite ? 0 : 1;
  const layout = layoutOf(shape);
  // A type may be entered again while it is at work, so each call takes a frame of its own.
  const idle: Frame[] = [];
  let row: Row;
  let fields: Field[];
  let codeCount = 0;

  function newFrame(): Frame {
    row ??= makeRow();
    fields ??= row.slots.map(({ type, path: [key], at }) => {
      const codec = codecOf(type);
      const { shape, coder } = codec.numeric ?? {};
      return {
        key,
        codec,
        coder,
        quantize: shape?.quantize!,
        dequantize: shape?.dequantize!,
        at,
        numberEnd: at + (shape?.parts?.length ?? 1),
        codeAt: codeCount,
        codeEnd: codeCount += shape?.lanes.length ?? 0,
        constant: isConstant(codec),
      };
    });
    return {
      numbers: new Float64Array(row.numberCount),
      codes: new Float64Array(codeCount),
      others: new Array(row.otherCount).fill(null),
      oldNumbers: new Float64Array(row.numberCount),
      oldCodes: new Float64Array(codeCount),
      oldOthers: new Array(row.otherCount).fill(null),
      changed: new Uint8Array(fields.length),
    };
  }

  /** Gives the frame back, holding on to none of the user's values. */
  function release(frame: Frame): void {
    for (let i = 0; i < frame.others.length; i++) frame.others[i] = frame.oldOthers[i] = null;
    idle.push(frame);
  }

  function load(value: T): Frame {
    const frame = idle.pop() ?? newFrame();
    if (!row.gather(value, frame.numbers, frame.others)) explain(value);
    for (const { coder, quantize, at, codeAt } of fields) {
      if (coder && !quantize(frame.numbers, at, frame.codes, codeAt)) explain(value);
    }
    return frame;
  }

  function build(frame: Frame): T {
    const value = row.scatter(frame.numbers, frame.others);
    release(frame);
    return value as T;
  }

  /** Marks the numeric fields whose codes changed, and says if there are any. Only those with new numbers get codes. */
  function compare(frame: Frame, old: T, value: T): boolean {
    const { numbers, codes, oldNumbers, oldCodes, changed } = frame;
    if (!row.gather(value, numbers, frame.others)) explain(value);
    if (!row.gather(old, oldNumbers, frame.oldOthers)) explain(old);
    let any = 0;
    for (let i = 0; i < fields.length; i++) {
      const field = fields[i];
      if (!field.coder) continue;
      const { at, numberEnd, codeAt, codeEnd } = field;
      let moved = composite;
      for (let j = at; j < numberEnd; j++) if (!Object.is(numbers[j], oldNumbers[j])) moved = true;
      let flag = 0;
      if (moved) {
        if (!field.quantize(numbers, at, codes, codeAt)) explain(value);
        if (!field.quantize(oldNumbers, at, oldCodes, codeAt)) explain(old);
        for (let j = codeAt; j < codeEnd; j++) if (codes[j] !== oldCodes[j]) flag = 1;
      }
      any |= changed[i] = flag;
    }
    return any > 0;
  }

  /** Writes each field's change, and says if any field that is not numeric had one. */
  function writeFields(writer: BitWriter, frame: Frame, context: Context): boolean {
    let changed = false;
    let i = 0;
    try {
      for (; i < fields.length; i++) {
        const { codec, coder, at, codeAt, constant } = fields[i];
        if (coder) {
          if (flagged) writer.writeBits(frame.changed[i], 1);
          if (composite || frame.changed[i]) {
            coder.diff(writer, context.model, frame.oldCodes, frame.codes, codeAt, differs);
          }
        } else {
          const old = frame.oldOthers[at], value = frame.others[at];
          if (!isShared(old, value) && codec.diff(writer, old, value, context, 0)) changed = true;
          else if (!constant) writer.writeBits(0, 1);
        }
      }
    } catch (error) {
      throw inField(i, error);
    }
    return changed;
  }

  /** Runs `visit` on each field until it returns true, and says if it did. */
  function some(visit: (field: Field) => unknown): boolean {
    let i = 0;
    try {
      for (; i < fields.length; i++) if (visit(fields[i])) return true;
    } catch (error) {
      throw inField(i, error);
    }
    return false;
  }

  function inField(index: number, error: unknown): unknown {
    const { key } = fields[index];
    return key === undefined ? error : under(key, error);
  }

  return {
    shape,
    pack(writer, value, context) {
      const frame = load(value);
      some(({ codec, coder, at, codeAt }) =>
        coder ? coder.pack(writer, context.model, frame.codes, codeAt) : codec.pack(writer, frame.others[at], context)
      );
      release(frame);
    },
    unpack(reader, context) {
      const frame = idle.pop() ?? newFrame();
      some(({ codec, coder, dequantize, at, codeAt }) => {
        if (coder) {
          coder.unpack(reader, context.model, frame.codes, codeAt);
          dequantize(frame.codes, codeAt, frame.numbers, at);
        } else frame.others[at] = codec.unpack(reader, context);
      });
      return build(frame);
    },
    diff(writer, old, value, context, skipped) {
      const frame = idle.pop() ?? newFrame();
      let changed = compare(frame, old, value);
      let open = changed;
      for (let i = 0; i < frame.others.length; i++) open ||= !isShared(frame.oldOthers[i], frame.others[i]);
      if (open) {
        const start = writer.bitLength;
        writeCount(writer, skipped);
        changed = writeFields(writer, frame, context) || changed;
        if (!changed) writer.rewind(start);
      }
      release(frame);
      return changed;
    },
    patch(reader, old, context) {
      const frame = idle.pop() ?? newFrame();
      const { numbers, codes, others } = frame;
      if (!row.gather(old, numbers, others)) explain(old);
      let i = 0;
      try {
        for (; i < fields.length; i++) {
          const field = fields[i];
          const { coder, at, codeAt } = field;
          if (!coder) {
            if (!field.constant && reader.readBool()) others[at] = field.codec.patch(reader, others[at], context);
          } else if (!flagged || reader.readBool()) {
            if (!field.quantize(numbers, at, codes, codeAt)) explain(old);
            coder.patch(reader, context.model, codes, codeAt, differs);
            field.dequantize(codes, codeAt, numbers, at);
          }
        }
      } catch (error) {
        throw inField(i, error);
      }
      return build(frame);
    },
    equals(a, b, context) {
      const frame = idle.pop() ?? newFrame();
      const { oldOthers, others } = frame;
      const changed = compare(frame, a, b) || others.length > 0 &&
          some(({ codec, coder, at }) =>
            !coder && !isShared(oldOthers[at], others[at]) && !codec.equals(oldOthers[at], others[at], context)
          );
      release(frame);
      return !changed;
    },
    snap(value, context) {
      const frame = load(value);
      some(({ codec, coder, dequantize, at, codeAt }) => {
        if (coder) dequantize(frame.codes, codeAt, frame.numbers, at);
        else frame.others[at] = codec.snap(frame.others[at], context);
      });
      return build(frame);
    },
    fill(into, value, old) {
      if (!canHold(layout, into)) return value;
      layout.keys.forEach((key, i) => {
        const codec = shape.kind === "struct" && codecOf(shape.types[i]);
        let part = getKey(value as object, key);
        if (codec) part = fillPart(codec, getKey(into, key), part, old && getKey(old, key));
        setField(into, key, part, codec && codec.optional && !layout.isArray);
      });
      return into;
    },
  };
}
