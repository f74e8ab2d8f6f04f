import type { BitReader, BitWriter } from "@tickpack/bitstream";
import { checkOptions } from "@tickpack/bitstream/options";
import type { Context } from "../_core/context.ts";
import { writeCount } from "../_core/count.ts";
import { refuse, refuseBytes } from "../_core/errors.ts";
import { checkLimit, readLength, spend } from "../_core/limits.ts";
import type { Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { unlessDefault } from "../_core/description.ts";

/** Options of {@link bigint}. */
export interface BigintOptions {
  /** The most bits that a value may need, besides its sign. The default is 65,536. */
  maxBits?: number;
}

const DEFAULT_MAX_BITS = 65536;

/** Hexadecimal digits in 32 bits. Going through text takes linear time, which shifting does not. */
const WORD = 8;

/** A bigint. A change travels as its difference. */
export function bigint(options: BigintOptions = {}): Type<bigint> {
  const { maxBits = DEFAULT_MAX_BITS } = checkOptions(options, ["maxBits"], "bigint");
  checkLimit(maxBits, "maxBits");
  const fits = (value: bigint) => BigInt.asIntN(maxBits + 1, value) === value;
  // A difference has a sign, and spans twice the range.
  const maxWords = Math.ceil((maxBits + 2) / 32);

  function checked(value: bigint): bigint {
    if (typeof value !== "bigint") refuse(value, "a bigint");
    if (!fits(value)) refuse(value, `at most ${maxBits} bits`, "Use less or raise maxBits");
    return value;
  }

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
    if (!fits(value)) refuseBytes(reader, "over-limit", `Expected at most ${maxBits} bits`);
    return value;
  }

  function toBytes(value: bigint): Uint8Array {
    const digits = digitsOf(checked(value));
    const pairs = (digits.length % 2 ? "0" + digits : digits).match(/../g)!;
    return Uint8Array.from(pairs, (pair) => parseInt(pair, 16));
  }

  function fromBytes(bytes: Uint8Array): bigint {
    return checked(valueOf(Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")));
  }

  const description = { kind: "bigint", maxBits: unlessDefault(maxBits, DEFAULT_MAX_BITS) } as const;
  return defineType<bigint>({
    shape: { kind: "bytes", maxLength: (maxBits >> 3) + 1, toBytes, fromBytes, description },
    sortable: true,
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

/** The hexadecimal digits of a value's place in the order 0, -1, 1, -2, 2. */
function digitsOf(value: bigint): string {
  return (value < 0n ? ~value << 1n | 1n : value << 1n).toString(16);
}

function valueOf(digits: string): bigint {
  const place = BigInt("0x" + digits);
  return place & 1n ? ~(place >> 1n) : place >> 1n;
}
