import { checkNames, checkOption, checkPrecision, HUGE, TINY } from "./_errors.ts";
import { bitsFor, codesIn } from "./_math.ts";
import { MAX_CODE, round } from "./round.ts";
import { scalar } from "./_scalar.ts";
import type { Precision, ScalarQuantizer } from "./types.ts";

/** The unit of an angle and its precision. */
export type AngleOptions = Precision & {
  /** A full turn: 360 for degrees. The default is 2π. */
  readonly turn?: number;
  /** Decodes to [-turn / 2, turn / 2) instead of [0, turn). */
  readonly signed?: boolean;
};

/** A quantizer whose code 0 follows its largest code. */
export interface AngleQuantizer extends ScalarQuantizer {
  /** How many bits hold any code. */
  readonly bits: number;
  /** A full turn. */
  readonly turn: number;
}

/**
 * Rounds an angle to a grid around the circle, and drops whole turns. A step that does not divide a turn shrinks until
 * it does.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { angle } from "@tickpack/quantize";
 *
 * assert.equal(angle({ turn: 360, step: 0.1 }).snap(-0.32), 359.7);
 * assert.equal(angle({ turn: 360, step: 1, signed: true }).snap(270), -90);
 * ```
 */
export function angle(options: AngleOptions): AngleQuantizer {
  checkNames(options, ["step", "bits", "turn", "signed"]);
  const { step, bits, turn = 2 * Math.PI, signed } = options;
  checkOption("turn", turn, TINY, HUGE);
  checkPrecision(options, turn / codesIn(32), turn / 2, 1);
  // The margin keeps rounding noise in the quotient from adding a point.
  const count = bits === undefined ? Math.ceil(turn / step - 1e-5) : codesIn(bits);
  const firstNegative = signed ? count / 2 : count;
  return scalar({
    step: turn / count,
    bits: bitsFor(count - 1),
    turn,
    minCode: 0,
    maxCode: count - 1,
    tryQuantize(value: number) {
      const steps = typeof value === "number" ? round(value * count / turn) : NaN;
      return Math.abs(steps) <= MAX_CODE ? steps - Math.floor(steps / count) * count : NaN;
    },
    dequantize: (code: number) => (code < firstNegative ? code : code - count) * turn / count,
  }, `an angle within ±${MAX_CODE * turn / count}`);
}
