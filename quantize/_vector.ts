import { refuse } from "./_errors.ts";
import { bitsFor } from "./_math.ts";
import type { VectorQuantizer } from "./types.ts";

/** Adds the members that every quantizer of `size` numbers derives from its kernels. */
export function vector<Core extends Omit<VectorQuantizer, "quantize" | "dequantize" | "snap" | "bits">>(
  core: Core,
  size: number,
): Core & VectorQuantizer {
  const { lanes, quantizeInto, dequantizeInto } = core;
  const numbers = new Float64Array(size);
  const codes = new Float64Array(lanes.length);
  function quantize(value: readonly number[]): number[] {
    for (let i = 0; i < size; i++) numbers[i] = typeof value?.[i] === "number" ? value[i] : NaN;
    if (value?.length !== size || !quantizeInto(numbers, 0, codes, 0)) {
      refuse(value, `an array of ${size} finite numbers, not all zero`);
    }
    return toArray(codes);
  }
  function dequantize(given: readonly number[]): number[] {
    for (let i = 0; i < codes.length; i++) codes[i] = given[i];
    dequantizeInto(codes, 0, numbers, 0);
    return toArray(numbers);
  }
  const bits = lanes.reduce((sum, { min, max }) => sum + bitsFor(max - min), 0);
  return { ...core, bits, quantize, dequantize, snap: (value) => dequantize(quantize(value)) };
}

/** Several times faster than `Array.from`, which iterates. */
function toArray(numbers: Float64Array): number[] {
  const array = new Array<number>(numbers.length);
  for (let i = 0; i < numbers.length; i++) array[i] = numbers[i];
  return array;
}
