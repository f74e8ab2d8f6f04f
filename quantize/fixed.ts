import { badOptions, checkNames, checkOption, HUGE, TINY } from "./_errors.ts";
import { fraction } from "./_math.ts";
import { MAX_CODE, round } from "./round.ts";
import { scalar } from "./_scalar.ts";
import type { ScalarQuantizer } from "./types.ts";

/** The spacing of the grid, or its inverse: a `scale` of 100 is a `step` of 0.01. */
export type FixedOptions =
  | { readonly step: number; readonly scale?: undefined }
  | { readonly scale: number; readonly step?: undefined };

/**
 * Rounds to the nearest multiple of a step, ties to even. The code is the signed count of steps, up to about 10^15.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { fixed } from "@tickpack/quantize";
 *
 * assert.equal(fixed({ step: 0.1 }).snap(0.1 + 0.2), 0.3);
 * assert.equal(fixed({ scale: 100 }).quantize(-0.123), -12);
 * ```
 */
export function fixed(options: FixedOptions): ScalarQuantizer {
  checkNames(options, ["step", "scale"]);
  const { step, scale } = options;
  if ((step === undefined) === (scale === undefined)) badOptions("give either step or scale");
  const given = step ?? scale;
  checkOption(step === undefined ? "scale" : "step", given, TINY, HUGE);
  const [numerator, denominator] = step === undefined ? fraction(given).reverse() : fraction(given);
  // A round trip rounds twice, or four times if neither term is 1. Together they must stay under half a step.
  const maxCode = numerator === 1 || denominator === 1 ? MAX_CODE : (MAX_CODE - 1) / 2;
  const dequantize = (code: number) => code * numerator / denominator;
  return scalar({
    step: dequantize(1),
    minCode: -maxCode,
    maxCode,
    tryQuantize(value: number) {
      const code = typeof value === "number" ? round(value * denominator / numerator) : NaN;
      return Math.abs(code) <= maxCode ? code : NaN;
    },
    dequantize,
  }, `a number within ±${dequantize(maxCode)}; a larger step reaches further`);
}
