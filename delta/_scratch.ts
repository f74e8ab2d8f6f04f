import { BitWriter } from "@tickpack/bitstream";

/** A writer that grew past this many bits is let go, so that one huge message does not hold its memory for ever. */
const KEPT_BITS = 1 << 23;

const idle: BitWriter[] = [];

/** Lends an empty writer. A nested call gets another one. */
export function withScratch<T>(use: (writer: BitWriter) => T): T {
  const writer = idle.pop() ?? new BitWriter();
  const result = use(writer);
  if (writer.bitLength < KEPT_BITS) {
    writer.reset();
    idle.push(writer);
  }
  return result;
}
