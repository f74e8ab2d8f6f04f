import type { Schema } from "./schema.ts";

/**
 * The most levels of values within each other, whatever `maxDepth` allows. Values are walked by recursion, and this
 * leaves room on the stack. It is enough for an `any` of the default depth, which takes three for each of its own.
 */
export const MAX_LEVELS = 800;

/** Whether tables of these sizes are above `slack` times the world's size limit, or a `withMaxSize` around some. */
export function breaksSizeLimit<T>(schema: Schema, tables: T[], sizeOf: (table: T) => number, slack: number): boolean {
  for (let limit = 0; limit < schema.limits.length; limit++) {
    const { maxSize, indices } = schema.limits[limit];
    let size = 0;
    for (let i = 0; i < indices.length; i++) size += sizeOf(tables[indices[i]]);
    if (size > maxSize * slack) return true;
  }
  return false;
}
