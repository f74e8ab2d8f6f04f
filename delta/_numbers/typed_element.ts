import { codecOf } from "../_core/codec.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { numericType } from "./numeric.ts";
import type { Type } from "../_core/shape.ts";
import { int } from "../types/int.ts";
import { float32, float64 } from "../types/lossless.ts";

type ArrayClass = new (length: number) => { [index: number]: number };

/** The type of a typed array's elements. Each of its values must survive being stored in the array. */
export function elementOf(of: ArrayClass, chosen?: Type<number>): Type<number> {
  const range = integerRange(of);
  if (!range && of !== Float32Array && of !== Float64Array) refuseDefinition(of, "a typed array class of numbers");
  if (!chosen) return range ? int(range) : of === Float32Array ? float32() : float64();
  const { numeric } = codecOf(chosen);
  if (!numeric || numeric.shape.parts || numeric.shape.values) refuseDefinition(chosen, "a type of single numbers");
  const [{ min, max }] = numeric.shape.lanes;
  if (range && !(numeric.shape.whole && min >= range.min && max <= range.max)) {
    refuseDefinition(chosen, `an int() with bounds from ${range.min} to ${range.max}`);
  }
  return of === Float32Array ? inFloat32(chosen) : chosen;
}

function integerRange(of: unknown): { min: number; max: number } | undefined {
  if (of === Uint8Array || of === Uint8ClampedArray) return { min: 0, max: 0xff };
  if (of === Uint16Array) return { min: 0, max: 0xffff };
  if (of === Uint32Array) return { min: 0, max: 0xffffffff };
  if (of === Int8Array) return { min: -0x80, max: 0x7f };
  if (of === Int16Array) return { min: -0x8000, max: 0x7fff };
  if (of === Int32Array) return { min: -0x80000000, max: 0x7fffffff };
}

/**
 * Storing a decoded number rounds it to a float32, which may lie just outside the range, or be nearer to another code.
 * These kernels give only codes that stay as they are, so that both sides keep the same baseline.
 */
function inFloat32(element: Type<number>): Type<number> {
  const codec = codecOf(element);
  const { shape, coder, expected, bounds } = codec.numeric!;
  const { lanes, quantize, dequantize } = shape;
  const number = new Float64Array(1);
  const [lowest, highest] = (["min", "max"] as const).map((end) => {
    dequantize(Float64Array.from(lanes, (lane) => lane[end]), 0, number, 0);
    return number[0];
  });

  function toCodes(codes: Float64Array, to: number): boolean {
    if (number[0] === Math.fround(lowest)) number[0] = lowest;
    else if (number[0] === Math.fround(highest)) number[0] = highest;
    return quantize(number, 0, codes, to);
  }

  return numericType({
    ...shape,
    scale: undefined,
    description: codec.shape.description!,
    coder,
    id: ["inFloat32", codec],
    expected,
    bounds,
    quantize(numbers, from, codes, to) {
      number[0] = numbers[from];
      if (!toCodes(codes, to)) return false;
      dequantize(codes, to, number, 0);
      number[0] = Math.fround(number[0]);
      return toCodes(codes, to);
    },
  });
}
