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

/** Most typed arrays are short, and making room for their codes would cost more than coding them. */
const KEPT_CODES = 256;

const idleCodes: Float64Array[] = [];

/** Lends room for `count` codes, which may hold anything. A nested call gets other room. */
export function withCodes<T>(count: number, use: (codes: Float64Array) => T): T {
  if (count > KEPT_CODES) return use(new Float64Array(count));
  const codes = idleCodes.pop() ?? new Float64Array(KEPT_CODES);
  const result = use(codes);
  idleCodes.push(codes);
  return result;
}

/** Writes to a scratch writer, and then copies the bits to `writer`. */
export function throughScratch<T>(writer: BitWriter, write: (scratch: BitWriter) => T): T {
  return withScratch((scratch) => {
    // A custom type that aligns must find itself at the same bit of a byte.
    const offset = writer.bitLength & 7;
    scratch.writeBits(0, offset);
    const result = write(scratch);
    const bytes = scratch.finish();
    for (let bit = offset; bit < scratch.bitLength; bit++) writer.writeBits(bytes[bit >> 3] >> (bit & 7) & 1, 1);
    return result;
  });
}
