import { badOptions, checkNames, checkOption, checkPrecision, HUGE, TINY } from "./_errors.ts";
import { bitsFor, codesIn, fraction } from "./_math.ts";
import { round } from "./round.ts";
import { scalar } from "./_scalar.ts";
import type { Precision, ScalarQuantizer } from "./types.ts";

/** The bounds of a range and its precision. */
export type RangeOptions = Precision & {
  /** The smallest value. */
  readonly min: number;
  /** The largest value. */
  readonly max: number;
  /** Moves a value outside the range to the nearest end instead of refusing it. NaN is still refused. */
  readonly clamp?: boolean;
};

/** A few times the relative error that rounding leaves in a position on the grid. */
const NOISE = 1e-15;

/**
 * Rounds to a grid between two bounds. Codes count from 0. Both ends are exact, and so is 0 if it is in the range.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { range } from "@tickpack/quantize";
 *
 * const axis = range({ min: -1, max: 1, bits: 8 });
 * assert.deepEqual([-1, 0, 1].map(axis.snap), [-1, 0, 1]);
 * assert.equal(range({ min: 0, max: 1, step: 0.01 }).bits, 7);
 * ```
 */
export function range(options: RangeOptions): ScalarQuantizer & { readonly bits: number } {
  checkNames(options, ["min", "max", "step", "bits", "clamp"]);
  const { min, max, step, bits, clamp } = options;
  checkOption("min", min, -HUGE, HUGE);
  checkOption("max", max, -HUGE, HUGE);
  if (min >= max) badOptions(`min (${min}) must be below max (${max})`);
  // A grid through zero needs one spare code, as it may miss both ends.
  const spare = min < 0 && max > 0 ? 1 : 0;
  checkPrecision(options, TINY, HUGE, 1 + spare);

  // Point k of the grid is (offset + k * stride) / divisor: whole numbers, if the options are decimals.
  const origin = min > 0 || max < 0 ? min : 0;
  const [originNumerator, originDenominator] = fraction(origin);
  const [numerator, denominator] = bits === undefined ? fraction(step) : [max - min, codesIn(bits) - 1 - spare];
  const offset = originNumerator * denominator;
  const stride = numerator * originDenominator;
  const divisor = denominator * originDenominator;
  const locate = (value: number) => (value * divisor - offset) / stride;

  const noise = Math.max(-min, max) * divisor / stride * NOISE;
  if (!(noise < 0.1)) badOptions(`doubles near ${max} are too coarse for this grid; use a larger step or fewer bits`);
  // The outermost points lie on or beyond the ends, and stand for them.
  const first = min < origin ? Math.min(Math.floor(locate(min) + noise), -1) : 0;
  const last = max > origin ? Math.max(Math.ceil(locate(max) - noise), 1) : 0;
  const maxCode = last - first;

  return scalar({
    step: numerator / denominator,
    bits: bits ?? bitsFor(maxCode),
    minCode: 0,
    maxCode,
    tryQuantize(value: number) {
      if (typeof value !== "number") return NaN;
      if (value > min && value < max) return round(locate(value)) - first;
      if (value === min || clamp && value < min) return 0;
      return value === max || clamp && value > max ? maxCode : NaN;
    },
    dequantize: (code: number) =>
      code <= 0 ? min : code >= maxCode ? max : (offset + (code + first) * stride) / divisor,
  }, clamp ? "a number" : `a number from ${min} to ${max}; widen the range or set clamp`);
}
