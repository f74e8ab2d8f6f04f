import type { Schema } from "./schema.ts";

/** Whether tables of these sizes are above `slack` times the world's size limit, or a `withMaxSize` around some. */
export function breaksSizeLimit<T>(schema: Schema, tables: T[], sizeOf: (table: T) => number, slack: number): boolean {
  for (const { maxSize, indices } of schema.limits) {
    let size = 0;
    for (let i = 0; i < indices.length; i++) size += sizeOf(tables[indices[i]]);
    if (size > maxSize * slack) return true;
  }
  return false;
}
