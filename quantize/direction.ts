import { checkNames, checkPrecision, HUGE, TINY } from "./_errors.ts";
import { codesIn } from "./_math.ts";
import { round } from "./round.ts";
import { vector } from "./_vector.ts";
import type { Precision, VectorQuantizer } from "./types.ts";

/** The largest error in radians on an octahedron of radius 1. It is reached at the centre of a face. */
const ERROR = 2.2;

/**
 * Turns a direction `[x, y, z]` into two codes: a point on an octahedron, unfolded into a square. Input is normalized,
 * and the six axes are exact. `step` is the largest error in radians, and `bits` is the width of one code.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { direction } from "@tickpack/quantize";
 *
 * const normal = direction({ bits: 8 });
 * assert.deepEqual(normal.snap([0, -5, 0]), [0, -1, 0]);
 * assert.equal(normal.bits, 16);
 * ```
 */
export function direction(precision: Precision): VectorQuantizer {
  checkNames(precision, ["step", "bits"]);
  checkPrecision(precision, 1e-8, 0.3, 4);
  const { step, bits } = precision;
  const radius = bits === undefined ? Math.ceil(ERROR / step) : codesIn(bits) / 2 - 1;
  const lane = { min: -radius, max: radius };

  /** Mirrors a coordinate in the equator, to and from the corners of the square. */
  const fold = (own: number, other: number) => own < 0 ? Math.abs(other) - radius : radius - Math.abs(other);

  function quantizeInto(numbers: Float64Array, from: number, codes: Float64Array, to: number): boolean {
    const x = numbers[from], y = numbers[from + 1], z = numbers[from + 2];
    const sum = Math.abs(x) + Math.abs(y) + Math.abs(z);
    if (!(sum >= TINY && sum <= HUGE)) return false;
    const scale = radius / sum;
    // Rounding before folding gives a point on a seam one code, not two.
    const u = round(x * scale), v = round(y * scale);
    const height = radius - Math.abs(u) - Math.abs(v);
    const folds = z < 0 && height > 0;
    // On the equator two ties can both round outward.
    codes[to] = folds ? fold(u, v) : height < 0 ? u - Math.sign(u) : u;
    codes[to + 1] = folds ? fold(v, u) : v;
    return true;
  }

  function dequantizeInto(codes: Float64Array, from: number, numbers: Float64Array, to: number): void {
    const u = codes[from], v = codes[from + 1];
    const z = radius - Math.abs(u) - Math.abs(v);
    const x = z < 0 ? fold(u, v) : u, y = z < 0 ? fold(v, u) : v;
    const length = Math.sqrt(x * x + y * y + z * z);
    numbers[to] = x / length;
    numbers[to + 1] = y / length;
    numbers[to + 2] = z / length;
  }

  return vector({ maxError: ERROR / radius, lanes: [lane, lane], quantizeInto, dequantizeInto }, 3);
}
