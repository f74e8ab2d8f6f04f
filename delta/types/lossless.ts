import { refuse, refuseBytes } from "../_core/errors.ts";
import type { Type } from "../_core/shape.ts";
import { type Coder, readStep, SAFE_LANE, stepCoder, writeStep } from "../_numbers/coders.ts";
import { joinDouble, LOW_BITS, splitDouble } from "../_numbers/double.ts";
import { numericType } from "../_numbers/numeric.ts";
import { doubleShape, flipNegative, float32Shape } from "../_shapes/lossless.ts";
import type { NumericDefinition } from "../_shapes/numeric.ts";

/** The nearest float32, NaN, -0 and Infinity included. Whole, it is the four bytes of a little-endian float. */
export function float32(): Type<number> {
  const definition = float32Shape();
  return numericType(definition, {
    ...stepCoder(definition.lanes),
    pack: (writer, _model, codes, at) => writer.writeBits(flipNegative(codes[at]) >>> 0, 32),
    unpack(reader, _model, codes, at) {
      codes[at] = flipNegative(reader.readBits(32));
    },
  });
}

/** Any number, exactly. Whole, it is the eight bytes of a little-endian double. Integers change by small differences. */
export function float64(): Type<number> {
  const number = new Float64Array(1);
  return numericType(doubleShape("float64"), {
    pack(writer, _model, codes, at) {
      joinDouble(codes, at, number, 0);
      writer.writeFloat64(number[0]);
    },
    unpack(reader, _model, codes, at) {
      number[0] = reader.readFloat64();
      splitDouble(number, 0, codes, at);
    },
    diff: writeDouble,
    patch: readDouble,
  });
}

/** As {@link float64}, but a whole integer is small too. A key refuses NaN, which has no place in an order. */
export function exactNumberType(definition: NumericDefinition): Type<number> {
  const zeros = new Float64Array(2);
  const snap = (key: number) =>
    typeof key === "number" && key === key ? key + 0 : refuse(key, "a number that is not NaN");
  return numericType(definition, {
    pack: (writer, model, codes, at) => writeDouble(writer, model, zeros, codes.subarray(at), 0, 0),
    unpack(reader, model, codes, at) {
      codes[at] = codes[at + 1] = 0;
      readDouble(reader, model, codes, at, 0);
    },
    diff: writeDouble,
    patch: readDouble,
  }, definition.sortable ? { snap } : {});
}

// A first bit says if the number is an integer. The low bits of any other are noise, or else all zero.
const writeDouble: Coder["diff"] = (writer, model, olds, codes, at, differs) => {
  const low = codes[at + 1];
  writer.writeBool(low === 0);
  const sameKind = (low === 0) === (olds[at + 1] === 0);
  writeStep(writer, model, SAFE_LANE, sameKind ? olds[at] : 0, codes[at], sameKind && !low ? differs : 0);
  if (low) writer.writeBool(low > 1);
  if (low > 1) writer.writeBits(low - 1, LOW_BITS);
};

const readDouble: Coder["patch"] = (reader, model, codes, at, differs) => {
  const whole = reader.readBool();
  const sameKind = whole === (codes[at + 1] === 0);
  codes[at] = readStep(reader, model, SAFE_LANE, sameKind ? codes[at] : 0, sameKind && whole ? differs : 0);
  codes[at + 1] = whole ? 0 : 1 + (reader.readBool() ? reader.readBits(LOW_BITS) : 0);
  if (!whole && Math.abs(codes[at] + 0.5) > 0x400000000) refuseBytes(reader, "out-of-range", "Expected 35 bits");
};
