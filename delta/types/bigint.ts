import type { BitReader, BitWriter } from "@tickpack/bitstream";
import type { Context } from "../_core/context.ts";
import { writeCount } from "../_core/count.ts";
import { refuseBytes } from "../_core/errors.ts";
import { readLength, spend } from "../_core/limits.ts";
import type { Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import {
  type BigintOptions,
  bigintShape,
  checkBigint,
  DEFAULT_MAX_BITS,
  digitsOf,
  fitsBits,
  valueOf,
} from "../_shapes/bigint.ts";
import type { Outline } from "../_shapes/outline.ts";

/** Hexadecimal digits in 32 bits. Going through text takes linear time, which shifting does not. */
const WORD = 8;

/** A bigint. A change travels as its difference. */
export function bigint(options: BigintOptions = {}): Type<bigint> {
  return bigintType(bigintShape(options));
}

export function bigintType(shape: Outline<"bytes">): Type<bigint> {
  const { maxBits = DEFAULT_MAX_BITS } = shape.description as BigintOptions;
  // A difference has a sign, and spans twice the range.
  const maxWords = Math.ceil((maxBits + 2) / 32);

  const checked = (value: bigint) => checkBigint(value, maxBits);

  function write(writer: BitWriter, value: bigint, context: Context): void {
    const digits = digitsOf(value);
    const words = digits.length - 1 >> 3;
    spend(context, words);
    writeCount(writer, words);
    let at = digits.length - words * WORD;
    context.model.write(writer, parseInt(digits.slice(0, at), 16));
    while (at < digits.length) writer.writeBits(parseInt(digits.slice(at, at += WORD), 16), 32);
  }

  function read(reader: BitReader, old: bigint, context: Context): bigint {
    const words = readLength(reader, maxWords - 1, context);
    let digits = context.model.read(reader).toString(16);
    for (let i = 0; i < words; i++) digits += reader.readBits(32).toString(16).padStart(WORD, "0");
    const value = old + valueOf(digits);
    if (!fitsBits(value, maxBits)) refuseBytes(reader, "over-limit", `Expected at most ${maxBits} bits`);
    return value;
  }

  return defineType<bigint>({
    shape,
    format: () => ["bigint"],
    initial: () => 0n,
    pack: (writer, value, context) => write(writer, checked(value), context),
    unpack: (reader, context) => read(reader, 0n, context),
    diff(writer, old, value, context, skipped) {
      if (checked(old) === checked(value)) return false;
      writeCount(writer, skipped);
      write(writer, value - old, context);
      return true;
    },
    patch: (reader, old, context) => read(reader, checked(old), context),
    equals: (a, b) => checked(a) === checked(b),
    snap: checked,
  });
}
