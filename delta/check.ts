import { BitReader, BitWriter } from "@tickpack/bitstream";
import { messageOf } from "./_core/errors.ts";
import type { Type } from "./_core/shape.ts";

/** Bits after the value, so that a read that goes too far is measured instead of running out. */
const TRAILER_BYTES = 256;

/**
 * Tests a type that has custom packers in it, on every sample and every pair of them. Throws an error that says what
 * is wrong if a read does not consume exactly what was written, gives another value, or changes its baseline.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Wrong = t.custom<number>({
 *   initial: () => 0,
 *   pack: (writer, value) => writer.writeBits(value, 8),
 *   unpack: (reader) => reader.readBits(7),
 * });
 * assert.throws(() => t.checkType(Wrong, [5]), /unpack consumed 7 bits, but pack wrote 8/);
 * ```
 */
export function checkType<T>(type: Type<T>, samples: readonly NoInfer<T>[]): void {
  const cases = [type.initial(), ...samples].map((value, i) => ({
    value,
    name: i ? `samples[${i - 1}]` : "initial()",
  }));
  for (const { value, name } of cases) {
    checkPair(type, value, `Packing ${name}`, ["pack", "unpack"], (w) => type.pack(w, value), (r) => type.unpack(r));
  }
  for (const old of cases) {
    for (const { value, name } of cases) {
      const subject = `From ${old.name} to ${name}`;
      // The sender's baseline is the raw value, and the receiver's the one that it decoded.
      const received = type.snap(old.value);
      checkPair(
        type,
        value,
        subject,
        ["write", "read"],
        (w) => type.write(w, old.value, value),
        (r) => type.read(r, received),
      );
      if (!type.equals(received, old.value)) throw new Error(`${subject}: read changed its baseline`);
    }
  }
}

function checkPair<T>(
  type: Type<T>,
  value: T,
  subject: string,
  [writeName, readName]: string[],
  write: (writer: BitWriter) => void,
  read: (reader: BitReader) => T,
): void {
  // Zeros and then ones follow the value, as a read must depend on neither.
  for (const filler of [0, 0xff]) {
    const writer = new BitWriter();
    write(writer);
    const written = writer.bitLength;
    writer.writeBytes(new Uint8Array(TRAILER_BYTES).fill(filler));
    const reader = new BitReader(writer.finish());
    const counts = () => `${readName} consumed ${reader.position} bits, but ${writeName} wrote ${written}`;
    let result;
    try {
      result = read(reader);
    } catch (cause) {
      throw new Error(`${subject}: ${counts()}, and it threw: ${messageOf(cause)}`, { cause });
    }
    if (reader.position !== written) throw new Error(`${subject}: ${counts()}`);
    if (!type.equals(result, value)) throw new Error(`${subject}: ${readName} gave another value than was written`);
  }
}
