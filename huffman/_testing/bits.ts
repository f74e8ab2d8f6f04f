import { BitReader, BitWriter } from "@tickpack/bitstream";

/** What `write` wrote, as 0s and 1s in stream order. */
export function bitsOf(write) {
  const writer = new BitWriter();
  write(writer);
  const reader = new BitReader(writer.finish());
  return Array.from({ length: writer.bitLength }, () => reader.readBits(1)).join("");
}

export function readerOf(bits) {
  const writer = new BitWriter();
  for (const bit of bits.replaceAll(" ", "")) writer.writeBool(bit === "1");
  return new BitReader(writer.finish());
}

/** The first value of each bucket. */
// deno-fmt-ignore
export const FIRST_VALUES = [0, 1, 2, 4, 8, 16, 32, 96, 352, 1376, 5472, 38240, 300384, 2397536, 19174752, 153392480];
