/**
 * Bits in and out, least significant first. {@link BitWriter} writes booleans, integers, floats and strings in no more
 * bits than they need, and {@link BitReader} reads them back. A value that does not fit is refused and never clipped,
 * and bad bytes throw {@link DecodeError}.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { BitReader, BitWriter } from "@tickpack/bitstream";
 *
 * const writer = new BitWriter();
 * writer.writeBool(true);
 * writer.writeBounded(73, 0, 100);
 * const bytes = writer.finish();
 * assert.equal(bytes.length, 1);
 *
 * const reader = new BitReader(bytes);
 * assert.equal(reader.readBool(), true);
 * assert.equal(reader.readBounded(0, 100), 73);
 * ```
 *
 * @module
 */
export { type ByteSource, toBytes } from "./bytes.ts";
export { DecodeError, type DecodeReason } from "./decode_error.ts";
export type { DeltaPacker, Packer } from "./packer.ts";
export { BitReader } from "./reader.ts";
export { BitWriter } from "./writer.ts";
