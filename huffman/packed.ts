import type { BitReader, BitWriter } from "@tickpack/bitstream";
import { checkBigInt, checkBigUint, checkInt, writeWhole } from "./_checks.ts";
import { unzigzag, zigzag } from "./_zigzag.ts";
import { defaultModel, type Model } from "./model.ts";

/** Writes an unsigned 32-bit integer. */
export function writePackedUint(writer: BitWriter, value: number, model: Model = defaultModel): void {
  model.write(writer, value);
}

/** Reads an unsigned 32-bit integer. */
export function readPackedUint(reader: BitReader, model: Model = defaultModel): number {
  return model.read(reader);
}

/** Writes a signed 32-bit integer, in the order 0, -1, 1, -2, 2. */
export function writePackedInt(writer: BitWriter, value: number, model: Model = defaultModel): void {
  checkInt(value);
  model.write(writer, zigzag(value));
}

/** Reads a signed 32-bit integer. */
export function readPackedInt(reader: BitReader, model: Model = defaultModel): number {
  return unzigzag(model.read(reader));
}

/** Writes an unsigned 64-bit integer, as its low and then its high half. */
export function writePackedBigUint(writer: BitWriter, value: bigint, model: Model = defaultModel): void {
  checkBigUint(value);
  writeWhole(writer, () => {
    model.write(writer, Number(value & 0xffffffffn));
    model.write(writer, Number(value >> 32n));
  });
}

/** Reads an unsigned 64-bit integer. */
export function readPackedBigUint(reader: BitReader, model: Model = defaultModel): bigint {
  return BigInt(model.read(reader)) | BigInt(model.read(reader)) << 32n;
}

/** Writes a signed 64-bit integer, in the order 0, -1, 1, -2, 2. */
export function writePackedBigInt(writer: BitWriter, value: bigint, model: Model = defaultModel): void {
  checkBigInt(value);
  writePackedBigUint(writer, value << 1n ^ value >> 63n, model);
}

/** Reads a signed 64-bit integer. */
export function readPackedBigInt(reader: BitReader, model: Model = defaultModel): bigint {
  const value = readPackedBigUint(reader, model);
  return value >> 1n ^ -(value & 1n);
}
