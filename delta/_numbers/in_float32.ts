import { codecOf } from "../_core/codec.ts";
import type { Type } from "../_core/shape.ts";
import { numericType } from "./numeric.ts";

/**
 * Storing a decoded number rounds it to a float32, which may lie just outside the range, or be nearer to another code.
 * These kernels give only codes that stay as they are, so that both sides keep the same baseline.
 */
export function inFloat32(element: Type<number>): Type<number> {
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
  }, coder);
}
