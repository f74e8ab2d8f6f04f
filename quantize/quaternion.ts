import { checkNames, checkPrecision, HUGE, TINY } from "./_errors.ts";
import { codesIn } from "./_math.ts";
import { round } from "./round.ts";
import { vector } from "./_vector.ts";
import type { Precision, VectorQuantizer } from "./types.ts";

/** A quantizer of `[x, y, z, w]`. Its codes are the index of the omitted component, then the other three in order. */
export interface QuaternionQuantizer extends VectorQuantizer {
  /** The code of a component of 1: the inverse of the step. */
  readonly unit: number;
}

/** Rounding leaves the omitted component less than this many steps below another. */
const TIE = 3;
/** A component within this many steps of a code is on the grid. */
const ON_GRID = 0.001;

/**
 * Rounds the three smallest components of a rotation, from which the largest follows. Input is normalized, and q and
 * -q get the same codes. `bits` is the width of one component.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { quaternion } from "@tickpack/quantize";
 *
 * const rotation = quaternion({ step: 0.001 });
 * assert.deepEqual(rotation.quantize([0, -0.6, 0, -0.8]), [3, 0, 600, 0]);
 * assert.equal(quaternion({ bits: 10 }).bits, 32);
 * ```
 */
export function quaternion(precision: Precision): QuaternionQuantizer {
  checkNames(precision, ["step", "bits"]);
  checkPrecision(precision, 1e-9, 0.1, 5);
  const { step, bits } = precision;
  const unit = bits === undefined ? 1 / step : Math.floor((codesIn(bits) / 2 - 1) * Math.SQRT2);
  const limit = round(unit * Math.SQRT1_2 + 0.01);
  const lane = { min: -limit, max: limit };
  /** The quaternion in a tie, with a length of `unit`. */
  const scaled = new Float64Array(4);

  function quantizeInto(numbers: Float64Array, from: number, codes: Float64Array, to: number): boolean {
    let x = numbers[from], y = numbers[from + 1 | 0], z = numbers[from + 2 | 0], w = numbers[from + 3 | 0];
    const length = Math.sqrt(x * x + y * y + z * z + w * w);
    if (!(length > 0.5 && length < 2 || length >= TINY && length <= HUGE)) return false;
    const scale = unit / length;
    x *= scale, y *= scale, z *= scale, w *= scale;
    const index = clearlyLargest(Math.abs(x), Math.abs(y), Math.abs(z), Math.abs(w));
    if (index >= 0) omit(index, x, y, z, w, codes, to | 0);
    else {
      scaled[0] = x, scaled[1] = y, scaled[2] = z, scaled[3] = w;
      settleTie(codes, to);
    }
    return true;
  }

  /** Codes the decoded value again until the choice stands. It changes only if all four come out on the grid. */
  function settleTie(codes: Float64Array, to: number): void {
    for (let index = chooseInTie(), previous = -1; index !== previous; index = chooseInTie()) {
      omit(previous = index, scaled[0], scaled[1], scaled[2], scaled[3], codes, to);
      dequantizeInto(codes, to, scaled, 0);
      for (let i = 0; i < 4; i++) scaled[i] *= unit;
    }
  }

  /**
   * In a decoded value the omitted component may no longer be the largest, but it is the only one off the grid.
   * Omitting it again gives the same codes.
   */
  function chooseInTie(): number {
    let largest = 0, top = 0, offGrid = 0, offGridCount = 0;
    for (let i = 0; i < 4; i++) {
      let size = Math.abs(scaled[i]);
      if (Math.abs(size - round(size)) < ON_GRID) size = round(size);
      else offGrid = i, offGridCount++;
      if (size > top) largest = i, top = size;
    }
    return offGridCount === 1 && top <= limit && Math.abs(scaled[offGrid]) > top - TIE ? offGrid : largest;
  }

  function dequantizeInto(codes: Float64Array, from: number, numbers: Float64Array, to: number): void {
    const index = codes[from] | 0;
    const a = codes[from + 1], b = codes[from + 2], c = codes[from + 3];
    const squares = a * a + b * b + c * c;
    // Only forged codes are longer than the unit.
    const rest = unit * unit - squares;
    const length = rest < 0 ? Math.sqrt(squares) : unit;
    numbers[to + (index > 0 ? 0 : 1)] = a / length;
    numbers[to + (index > 1 ? 1 : 2)] = b / length;
    numbers[to + (index > 2 ? 2 : 3)] = c / length;
    numbers[to + index] = rest < 0 ? 0 : Math.sqrt(rest) / unit;
  }

  // The worst case is four equal components: half a step on three moves the fourth by 1.5, for an angle of √12 steps.
  const maxError = (3.48 + 10 / unit) / unit;
  const lanes = [{ min: 0, max: 3 }, lane, lane, lane];
  return vector({ unit, maxError, lanes, quantizeInto, dequantizeInto }, 4);
}

/** The index of the size that is in no tie with another for the largest, or -1. */
function clearlyLargest(a: number, b: number, c: number, d: number): number {
  if (d - TIE > a && d - TIE > b && d - TIE > c) return 3;
  if (c - TIE > a && c - TIE > b && c - TIE > d) return 2;
  if (b - TIE > a && b - TIE > c && b - TIE > d) return 1;
  return a - TIE > b && a - TIE > c && a - TIE > d ? 0 : -1;
}

function omit(index: number, x: number, y: number, z: number, w: number, codes: Float64Array, to: number): void {
  const sign = (index > 1 ? index > 2 ? w : z : index > 0 ? y : x) < 0 ? -1 : 1;
  codes[to] = index;
  codes[to + 1 | 0] = round(sign * (index > 0 ? x : y));
  codes[to + 2 | 0] = round(sign * (index > 1 ? y : z));
  codes[to + 3 | 0] = round(sign * (index > 2 ? z : w));
}
