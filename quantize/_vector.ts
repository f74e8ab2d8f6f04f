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
    if (value?.length !== size || !quantizeInto(load(value, numbers), 0, codes, 0)) {
      refuse(value, `an array of ${size} finite numbers, not all zero`);
    }
    return toArray(codes);
  }
  function dequantize(given: readonly number[]): number[] {
    dequantizeInto(load(given, codes), 0, numbers, 0);
    return toArray(numbers);
  }
  const bits = lanes.reduce((sum, { min, max }) => sum + bitsFor(max - min), 0);
  return { ...core, bits, quantize, dequantize, snap: (value) => dequantize(quantize(value)) };
}

/**
 * Copies two to four numbers, with NaN for what is none. All are read before any is stored, as a getter may use the
 * same quantizer.
 */
function load(source: readonly number[], target: Float64Array): Float64Array {
  const { length } = target;
  const read = [source[0], source[1], length > 2 ? source[2] : 0, length > 3 ? source[3] : 0];
  for (let i = 0; i < length; i++) target[i] = typeof read[i] === "number" ? read[i] : NaN;
  return target;
}

/** Several times faster than `Array.from`, which iterates. */
function toArray(numbers: Float64Array): number[] {
  const array = new Array<number>(numbers.length);
  for (let i = 0; i < numbers.length; i++) array[i] = numbers[i];
  return array;
}
