/**
 * The structure of types, for coders that are built on them.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { rowOf } from "@tickpack/delta/shape";
 *
 * const row = rowOf(t.object({ position: t.vec2({ step: 0.1 }), alive: t.bool() }));
 * const numbers = new Float64Array(row.numberCount);
 * assert.ok(row.gather({ position: { x: 3, y: 4 }, alive: true }, numbers, []));
 * assert.deepEqual([...numbers], [3, 4, 1]);
 * ```
 *
 * @module
 */
export type { Access } from "./_access.ts";
export { getKey, isPlainObject, type Keyed, setKey } from "./_keys.ts";
export { type Row, rowOf, type Slot } from "./_row.ts";
export { type NumericField, RowCodes } from "./_row_codes.ts";
export type * from "./_shape.ts";
