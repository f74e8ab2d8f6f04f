import { fixed } from "@tickpack/quantize";
import { SAFE_LANE } from "../_numbers/coders.ts";
import { doubleShape } from "./lossless.ts";
import type { NumericDefinition } from "./numeric.ts";

/** Integers are exact. Other numbers are rounded to the step, if there is one. */
export function numberShape(step?: number): NumericDefinition {
  if (step === undefined) return doubleShape("number");
  const { maxCode, tryQuantize, dequantize } = fixed({ step });
  return {
    kind: "numeric",
    description: { kind: "number", step },
    id: ["stepped", step],
    expected: `a safe integer or a number within ±${dequantize(maxCode)}`,
    bounds: [-maxCode, maxCode].map(dequantize),
    // The first code is 0 for an integer, and 1 for a count of steps.
    lanes: [{ min: 0, max: 1 }, SAFE_LANE],
    motion: "linear",
    quantize(numbers, from, codes, to) {
      const value = numbers[from];
      const code = tryQuantize(value);
      const rounded = Number.isSafeInteger(value) ? value : dequantize(code);
      const whole = Number.isSafeInteger(rounded);
      codes[to] = whole ? 0 : 1;
      codes[to + 1] = whole ? rounded + 0 : code;
      return !Number.isNaN(rounded);
    },
    dequantize(codes, from, numbers, to) {
      const code = codes[from + 1];
      numbers[to] = codes[from] ? dequantize(Math.min(Math.max(code, -maxCode), maxCode)) : code;
    },
  };
}
