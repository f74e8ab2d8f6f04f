/**
 * The rounding that tickpack's own packages share. It is no public API, and may change in any release.
 *
 * @module
 */

/** 1.5 * 2^52. Doubles of this size have no fraction, so adding it rounds. */
const ROUNDER = 6755399441055744;

/** 2^51 - 1, the largest magnitude that `round` handles. */
export const MAX_CODE = 2251799813685247;

/** The nearest integer, ties to even, never -0. Beyond `MAX_CODE` the result is only sure to be beyond it too. */
export function round(value: number): number {
  return value + ROUNDER - ROUNDER;
}

/** The same as source text, for generated code. A wide row has more numbers than an engine would inline calls. */
export function roundSource(expression: string): string {
  return `${expression}+${ROUNDER}-${ROUNDER}`;
}
