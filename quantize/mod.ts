/**
 * Real values to integers and back, with a stated error. Quantizing a decoded value gives the same integers again, on
 * every engine.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { fixed } from "@tickpack/quantize";
 *
 * const centimetres = fixed({ step: 0.01 });
 * assert.equal(centimetres.quantize(1.234), 123);
 * assert.equal(centimetres.dequantize(123), 1.23);
 * ```
 *
 * @module
 */

export { angle, type AngleOptions, type AngleQuantizer } from "./angle.ts";
export { direction } from "./direction.ts";
export { fixed, type FixedOptions } from "./fixed.ts";
export { quaternion, type QuaternionQuantizer } from "./quaternion.ts";
export { range, type RangeOptions } from "./range.ts";
export type { Precision, Quantizer, ScalarQuantizer, VectorQuantizer } from "./types.ts";
