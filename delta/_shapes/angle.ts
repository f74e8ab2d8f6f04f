import { angle as angleQuantizer, type AngleOptions } from "@tickpack/quantize";
import { ifSet, unlessDefault } from "../_core/description.ts";
import type { NumericDefinition } from "./numeric.ts";

export function angleShape(options: AngleOptions): NumericDefinition {
  const { turn, maxCode, tryQuantize, dequantize } = angleQuantizer(options);
  const { step, bits, signed } = options;
  return {
    kind: "numeric",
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
  };
}
