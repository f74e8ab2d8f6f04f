import { angle as angleQuantizer, type AngleOptions } from "@tickpack/quantize";
import { numericType } from "../_numbers/numeric.ts";
import type { Type } from "../_core/shape.ts";

/** An angle, in radians unless `turn` says otherwise. Whole turns are dropped, and a change takes the short way round. */
export function angle(options: AngleOptions): Type<number> {
  const { turn, maxCode, tryQuantize, dequantize } = angleQuantizer(options);
  return numericType({
    id: ["angle", turn, !!options.signed],
    expected: "a finite angle",
    lanes: [{ min: 0, max: maxCode, wraps: true }],
    motion: "angle",
    turn,
    quantize: (numbers, from, codes, to) => !Number.isNaN(codes[to] = tryQuantize(numbers[from])),
    dequantize(codes, from, numbers, to) {
      numbers[to] = dequantize(codes[from]);
    },
  });
}
