import { type Coder, readStep, SAFE_LANE, stepCoder, writeStep } from "../_numbers/coders.ts";
import type { Codec } from "../_core/codec.ts";
import { refuse, refuseBytes } from "../_core/errors.ts";
import { bits, joinDouble, LOW_BITS, LOW_MASK, splitDouble } from "../_numbers/double.ts";
import { numericType } from "../_numbers/numeric.ts";
import type { Type } from "../_core/shape.ts";
import { type Description, ifSet } from "../_core/description.ts";

/** The nearest float32, NaN, -0 and Infinity included. Whole, it is the four bytes of a little-endian float. */
export function float32(): Type<number> {
  const lanes = [{ min: -0x80000000, max: 0x7fffffff }];
  return numericType({
    description: { kind: "float32" },
    id: ["float32"],
    expected: "a number that a float32 can hold",
    lanes,
    motion: "linear",
    coder: {
      ...stepCoder(lanes),
      pack: (writer, _model, codes, at) => writer.writeBits(flipNegative(codes[at]) >>> 0, 32),
      unpack(reader, _model, codes, at) {
        codes[at] = flipNegative(reader.readBits(32));
      },
    },
    quantize(numbers, from, codes, to) {
      const value = numbers[from];
      bits.setFloat32(0, value);
      // Engines differ in the bits that they give a NaN.
      codes[to] = value === value ? flipNegative(bits.getInt32(0)) : 0x7fc00000;
      return Number.isFinite(Math.fround(value)) || !Number.isFinite(value);
    },
    dequantize(codes, from, numbers, to) {
      bits.setInt32(0, flipNegative(codes[from]));
      numbers[to] = bits.getFloat32(0);
    },
  });
}

/** Turns a float's sign and magnitude into an integer of the same order, and back. */
function flipNegative(word: number): number {
  return word ^ word >> 31 >>> 1;
}

/** Any number, exactly. Whole, it is the eight bytes of a little-endian double. Integers change by small differences. */
export function float64(): Type<number> {
  const number = new Float64Array(1);
  return doubleType({ kind: "float64" }, {
    pack(writer, _model, codes, at) {
      joinDouble(codes, at, number, 0);
      writer.writeFloat64(number[0]);
    },
    unpack(reader, _model, codes, at) {
      number[0] = reader.readFloat64();
      splitDouble(number, 0, codes, at);
    },
  });
}

/** An exact number as the key of a map. NaN is refused, as it has no place in an order. */
export function numberKey(): Type<number> {
  const snap = (key: number) =>
    typeof key === "number" && key === key ? key + 0 : refuse(key, "a number that is not NaN");
  return exactNumber({ sortable: true, snap });
}

/** As {@link float64}, but a whole integer is small too. */
export function exactNumber(extras?: Partial<Codec<number>>): Type<number> {
  const zeros = new Float64Array(2);
  return doubleType({ kind: "number", sortable: ifSet(extras?.sortable) }, {
    pack: (writer, model, codes, at) => writeDouble(writer, model, zeros, codes.subarray(at), 0, 0),
    unpack(reader, model, codes, at) {
      codes[at] = codes[at + 1] = 0;
      readDouble(reader, model, codes, at, 0);
    },
  }, extras);
}

function doubleType(
  description: Description,
  whole: Pick<Coder, "pack" | "unpack">,
  extras?: Partial<Codec<number>>,
): Type<number> {
  return numericType({
    description,
    id: [extras?.sortable ? "numberKey" : description.kind],
    expected: "a number",
    lanes: [SAFE_LANE, { min: 0, max: LOW_MASK + 1 }],
    motion: "linear",
    coder: { ...whole, diff: writeDouble, patch: readDouble },
    quantize: splitDouble,
    dequantize: joinDouble,
  }, extras);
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
