import { fixed } from "@tickpack/quantize";
import { SAFE_LANE, taggedCoder } from "./_coders.ts";
import { numericType } from "./_numeric.ts";
import type { Type } from "./_shape.ts";
import { exactNumber } from "./lossless.ts";

/** A number that may or may not stay whole: integers are exact and change by small differences either way. */
export function looseNumber(step: number | undefined): Type<number> {
  if (step === undefined) return exactNumber();
  const { maxCode, tryQuantize, dequantize } = fixed({ step });
  // The first code is 0 for an integer, and 1 for a count of steps.
  const lanes = [{ min: 0, max: 1 }, SAFE_LANE];
  return numericType({
    id: ["stepped", step],
    expected: `a safe integer or a number within ±${dequantize(maxCode)}`,
    lanes,
    motion: "linear",
    coder: taggedCoder(lanes),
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
  });
}
