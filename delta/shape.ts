/**
 * The structure of types. It is for tickpack's own packages: it is no public API, and may change in any release.
 *
 * @module
 */
export { alignHashes } from "./_collections/align.ts";
export { editsBetween } from "./_collections/byte_edits.ts";
export { commonEnds, type Splice } from "./_collections/splices.ts";
export { asArray, isMap, isPlainObject, isSet, isTypedArray } from "./_core/collections.ts";
export type { Description } from "./_core/description.ts";
export { itemsOf } from "./_core/iterables.ts";
export { getKey, type Keyed, setKey } from "./_core/keys.ts";
export { DEFAULT_MAX_SIZE } from "./_core/context.ts";
export type * from "./_core/shape.ts";
export { decodeDescription } from "./_description/decode.ts";
export { encodeDescription } from "./_description/encode.ts";
export { adaptType } from "./_evolution/adapt.ts";
export { SchemaMismatch } from "./_evolution/mismatch.ts";
export type { Access } from "./_rows/access.ts";
export { type CodeRow, codeRowOf } from "./_rows/code_row.ts";
export type { CodeAccess } from "./_rows/compile_codes.ts";
export { type Row, rowOf, type Slot } from "./_rows/row.ts";
export type { NumericField } from "./_rows/row_codes.ts";
