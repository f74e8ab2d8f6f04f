import { SAFE_LANE } from "../_numbers/coders.ts";
import { bits, joinDouble, LOW_MASK, splitDouble } from "../_numbers/double.ts";
import type { NumericDefinition } from "./numeric.ts";

export function float32Shape(): NumericDefinition {
  return {
    kind: "numeric",
    description: { kind: "float32" },
    id: ["float32"],
    expected: "a number that a float32 can hold",
    lanes: [{ min: -0x80000000, max: 0x7fffffff }],
    motion: "linear",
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
  };
}

/** Turns a float's sign and magnitude into an integer of the same order, and back. */
export function flipNegative(word: number): number {
  return word ^ word >> 31 >>> 1;
}

/** Any number, exactly. `sortable` makes a `number` a plain key. */
export function doubleShape(kind: "float64" | "number", sortable?: true): NumericDefinition {
  return {
    kind: "numeric",
    description: { kind, sortable },
    id: [sortable ? "numberKey" : kind],
    sortable,
    expected: "a number",
    lanes: [SAFE_LANE, { min: 0, max: LOW_MASK + 1 }],
    motion: "linear",
    quantize: splitDouble,
    dequantize: joinDouble,
  };
}
