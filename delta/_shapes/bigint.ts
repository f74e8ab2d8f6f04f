import { checkOptions } from "@tickpack/bitstream/options";
import { unlessDefault } from "../_core/description.ts";
import { refuse } from "../_core/errors.ts";
import { checkLimit } from "../_core/limits.ts";
import type { Outline } from "./outline.ts";

/** Options of `bigint`. */
export interface BigintOptions {
  /** The most bits that a value may need, besides its sign. The default is 65,536. */
  maxBits?: number;
}

export const DEFAULT_MAX_BITS = 65536;

export function bigintShape(options: BigintOptions = {}): Outline<"bytes"> {
  const { maxBits = DEFAULT_MAX_BITS } = checkOptions(options, ["maxBits"], "bigint");
  checkLimit(maxBits, "maxBits");

  function toBytes(value: bigint): Uint8Array {
    const digits = digitsOf(checkBigint(value, maxBits));
    const pairs = (digits.length % 2 ? "0" + digits : digits).match(/../g)!;
    return Uint8Array.from(pairs, (pair) => parseInt(pair, 16));
  }

  function fromBytes(bytes: Uint8Array): bigint {
    const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    return checkBigint(valueOf(digits), maxBits);
  }

  const description = { kind: "bigint", maxBits: unlessDefault(maxBits, DEFAULT_MAX_BITS) } as const;
  return { kind: "bytes", sortable: true, maxLength: (maxBits >> 3) + 1, toBytes, fromBytes, description };
}

export function fitsBits(value: bigint, maxBits: number): boolean {
  return BigInt.asIntN(maxBits + 1, value) === value;
}

export function checkBigint(value: bigint, maxBits: number): bigint {
  if (typeof value !== "bigint") refuse(value, "a bigint");
  if (!fitsBits(value, maxBits)) refuse(value, `at most ${maxBits} bits`, "Use less or raise maxBits");
  return value;
}

/** The hexadecimal digits of a value's place in the order 0, -1, 1, -2, 2. */
export function digitsOf(value: bigint): string {
  return (value < 0n ? ~value << 1n | 1n : value << 1n).toString(16);
}

export function valueOf(digits: string): bigint {
  const place = BigInt("0x" + digits);
  return place & 1n ? ~(place >> 1n) : place >> 1n;
}
