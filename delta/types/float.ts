import { type FloatOptions, gridOf } from "../_shapes/grid.ts";
import { numericType } from "../_numbers/numeric.ts";
import type { Type } from "../_core/shape.ts";

/**
 * A real number, rounded to a grid. A change travels as a count of steps.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * assert.equal(t.float({ step: 0.1 }).snap(0.31), 0.3);
 * assert.equal(t.float({ min: 0, max: 1, bits: 8 }).sizeInBits(0.5), 8);
 * ```
 */
export function float(options: FloatOptions): Type<number> {
  return numericType(gridOf(options, 1, "float"));
}
