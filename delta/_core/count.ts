import type { BitReader, BitWriter } from "@tickpack/bitstream";
import { refuseBytes } from "./errors.ts";

/** Writes a count below 2^29 in the exponential-Golomb code: 0 is a single 1 bit, and 1 and 2 take three bits. */
export function writeCount(writer: BitWriter, count: number): void {
  const width = 31 - Math.clz32(count + 1);
  writer.writeBits(1 << width, width + 1);
  if (width) writer.writeBits(count + 1 - (1 << width), width);
}

export function readCount(
  reader: BitReader,
  max: number,
  reason: "out-of-range" | "over-limit" = "out-of-range",
): number {
  let width = 0;
  while (!reader.readBool()) if (++width > 29) refuseBytes(reader, reason, "Overlong count");
  const count = width && (1 << width) - 1 + reader.readBits(width);
  if (count > max) refuseBytes(reader, reason, `Expected a count of at most ${max}, got ${count}`);
  return count;
}
