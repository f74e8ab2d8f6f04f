import type { AngleOptions } from "@tickpack/quantize";
import type { Type } from "../_core/shape.ts";
import { numericType } from "../_numbers/numeric.ts";
import { angleShape } from "../_shapes/angle.ts";

/** An angle, in radians unless `turn` says otherwise. Whole turns are dropped, and a change takes the short way round. */
export function angle(options: AngleOptions): Type<number> {
  return numericType(angleShape(options));
}
