/**
 * Bits in and out, least significant first.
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
