import { angle as angleQuantizer, type AngleOptions } from "@tickpack/quantize";
import { numericType } from "../_numbers/numeric.ts";
import type { Type } from "../_core/shape.ts";
import { ifSet, unlessDefault } from "../_core/description.ts";

/** An angle, in radians unless `turn` says otherwise. Whole turns are dropped, and a change takes the short way round. */
export function angle(options: AngleOptions): Type<number> {
  const { turn, maxCode, tryQuantize, dequantize } = angleQuantizer(options);
  const { step, bits, signed } = options;
  return numericType({
    description: { kind: "angle", step, bits, turn: unlessDefault(turn, 2 * Math.PI), signed: ifSet(signed) },
    id: ["angle", turn, !!signed],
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
