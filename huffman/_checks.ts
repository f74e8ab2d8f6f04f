import type { BitWriter } from "@tickpack/bitstream";

export function refuse(value: unknown, expected: string): never {
  // An object may throw when it is turned into text.
  const text = value && typeof value === "object" ? "" : " " + String(value);
  throw new RangeError(`Expected ${expected}, got ${typeof value}${text}`);
}

export function checkUint(value: number): void {
  if (typeof value !== "number" || value >>> 0 !== value) refuse(value, "an unsigned 32-bit integer");
}

export function checkInt(value: number): void {
  if (typeof value !== "number" || (value | 0) !== value) refuse(value, "a signed 32-bit integer");
}

export function checkBigUint(value: bigint): void {
  if (typeof value !== "bigint" || BigInt.asUintN(64, value) !== value) refuse(value, "an unsigned 64-bit bigint");
}

export function checkBigInt(value: bigint): void {
  if (typeof value !== "bigint" || BigInt.asIntN(64, value) !== value) refuse(value, "a signed 64-bit bigint");
}

/** Runs several writes, and takes them all back if one is refused. */
export function writeWhole(writer: BitWriter, writes: () => void): void {
  const start = writer.bitLength;
  try {
    writes();
  } catch (error) {
    writer.rewind(start);
    throw error;
  }
}
