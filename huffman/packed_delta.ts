import type { BitReader, BitWriter } from "@tickpack/bitstream";
import { checkBigInt, checkBigUint, checkInt, checkUint, refuse, writeWhole } from "./_checks.ts";
import { defaultModel, type Model } from "./model.ts";
import { readPackedBigInt, readPackedInt, writePackedBigInt, writePackedInt } from "./packed.ts";

// An integer delta is `baseline - value`, as in Unity. It wraps to the type's width, so any pair has one.

/** Writes an unsigned 32-bit integer as its difference from `baseline`. */
export function writePackedUintDelta(
  writer: BitWriter,
  value: number,
  baseline: number,
  model: Model = defaultModel,
): void {
  checkUint(value);
  checkUint(baseline);
  writePackedInt(writer, (baseline - value) | 0, model);
}

/** Reads an unsigned 32-bit integer that was written against the same `baseline`. */
export function readPackedUintDelta(reader: BitReader, baseline: number, model: Model = defaultModel): number {
  checkUint(baseline);
  return (baseline - readPackedInt(reader, model)) >>> 0;
}

/** Writes a signed 32-bit integer as its difference from `baseline`. */
export function writePackedIntDelta(
  writer: BitWriter,
  value: number,
  baseline: number,
  model: Model = defaultModel,
): void {
  checkInt(value);
  checkInt(baseline);
  writePackedInt(writer, (baseline - value) | 0, model);
}

/** Reads a signed 32-bit integer that was written against the same `baseline`. */
export function readPackedIntDelta(reader: BitReader, baseline: number, model: Model = defaultModel): number {
  checkInt(baseline);
  return (baseline - readPackedInt(reader, model)) | 0;
}

/** Writes an unsigned 64-bit integer as its difference from `baseline`. */
export function writePackedBigUintDelta(
  writer: BitWriter,
  value: bigint,
  baseline: bigint,
  model: Model = defaultModel,
): void {
  checkBigUint(value);
  checkBigUint(baseline);
  writePackedBigInt(writer, BigInt.asIntN(64, baseline - value), model);
}

/** Reads an unsigned 64-bit integer that was written against the same `baseline`. */
export function readPackedBigUintDelta(reader: BitReader, baseline: bigint, model: Model = defaultModel): bigint {
  checkBigUint(baseline);
  return BigInt.asUintN(64, baseline - readPackedBigInt(reader, model));
}

/** Writes a signed 64-bit integer as its difference from `baseline`. */
export function writePackedBigIntDelta(
  writer: BitWriter,
  value: bigint,
  baseline: bigint,
  model: Model = defaultModel,
): void {
  checkBigInt(value);
  checkBigInt(baseline);
  writePackedBigInt(writer, BigInt.asIntN(64, baseline - value), model);
}

/** Reads a signed 64-bit integer that was written against the same `baseline`. */
export function readPackedBigIntDelta(reader: BitReader, baseline: bigint, model: Model = defaultModel): bigint {
  checkBigInt(baseline);
  return BigInt.asIntN(64, baseline - readPackedBigInt(reader, model));
}

/** Writes a 0 bit if `value` is the same float32 as `baseline`, or else a 1 bit and the float32. No model is used. */
export function writePackedFloat32Delta(writer: BitWriter, value: number, baseline: number, _model?: Model): void {
  // A value that overflows is no match for an infinite baseline, and goes on to be refused.
  const rounded = typeof value === "number" && Number.isFinite(Math.fround(value)) ? Math.fround(value) : value;
  if (Object.is(rounded, Math.fround(checkedFloat(baseline)))) return writer.writeBool(false);
  writeWhole(writer, () => {
    writer.writeBool(true);
    writer.writeFloat32(value);
  });
}

/** Reads a float32 that was written against the same `baseline`. */
export function readPackedFloat32Delta(reader: BitReader, baseline: number, _model?: Model): number {
  const unchanged = Math.fround(checkedFloat(baseline));
  return reader.readBool() ? reader.readFloat32() : unchanged;
}

/** Writes a 0 bit if `value` is the same number as `baseline`, or else a 1 bit and the float64. No model is used. */
export function writePackedFloat64Delta(writer: BitWriter, value: number, baseline: number, _model?: Model): void {
  if (Object.is(value, checkedFloat(baseline))) return writer.writeBool(false);
  writeWhole(writer, () => {
    writer.writeBool(true);
    writer.writeFloat64(value);
  });
}

/** Reads a float64 that was written against the same `baseline`. */
export function readPackedFloat64Delta(reader: BitReader, baseline: number, _model?: Model): number {
  const unchanged = checkedFloat(baseline);
  return reader.readBool() ? reader.readFloat64() : unchanged;
}

function checkedFloat(baseline: number): number {
  return typeof baseline === "number" ? baseline : refuse(baseline, "a number as the baseline");
}
