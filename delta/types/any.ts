import { checkOptions } from "@tickpack/bitstream/options";
import type { Type } from "../_core/shape.ts";
import { defineAny } from "../_shapes/any.ts";
import type { DepthOptions } from "../_shapes/lazy.ts";
import { plainDataType } from "./plain_data.ts";

/** Options of the types that need no schema. */
export interface DynamicOptions extends DepthOptions {
  /** Rounds numbers that are not whole to this step. By default every number is exact. */
  step?: number;
}

/**
 * Any plain data: JSON values, undefined, bigint, `Map`, `Set`, `Date` and typed arrays.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Anything = t.any();
 * const old = { round: 1, seen: new Set(["cave"]) };
 * const value = { ...old, round: 2 };
 * assert.deepEqual(t.decodeDelta(Anything, old, t.encodeDelta(Anything, old, value)), value);
 * ```
 */
export function any(options: DynamicOptions = {}): Type<unknown> {
  const { step, maxDepth } = checkOptions(options, ["step", "maxDepth"], "any");
  return defineAny(plainDataType, step, maxDepth);
}
