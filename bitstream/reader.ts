import { boundedWidth, checkCount, checkInteger, MAX_BYTES } from "./_checks.ts";
import { fromFloat16Bits, scratch } from "./_floats.ts";
import { type ByteSource, toBytes } from "./bytes.ts";
import { DecodeError } from "./decode_error.ts";
import { fromUtf8 } from "./utf8.ts";

/** Up to this many ASCII characters, a loop beats the decoder. */
const SHORT = 32;

/** Reads what a `BitWriter` wrote. Bad bytes throw `DecodeError`; a bad argument throws `RangeError`. */
export class BitReader {
  #bytes!: Uint8Array;
  #position = 0;
  #end = 0;

  /** Reads from `bytes` in place, so they must not change meanwhile. */
  constructor(bytes: ByteSource) {
    this.reset(bytes);
  }

  /** The number of bits read. */
  get position(): number {
    return this.#position;
  }

  /** The number of bits not yet read, padding included. */
  get bitsLeft(): number {
    return this.#end - this.#position;
  }

  /** Starts again, at the first bit of `source`. */
  reset(source: ByteSource): void {
    const bytes = toBytes(source);
    if (!bytes) throw new DecodeError("not-bytes", `Expected bytes, got ${typeof source}`, 0);
    if (bytes.length > MAX_BYTES) throw new DecodeError("over-limit", `Expected at most ${MAX_BYTES} bytes`, 0);
    this.#bytes = bytes;
    this.#position = 0;
    this.#end = bytes.length << 3;
  }

  /** The next `count` bits, 0 to 32, without moving on. Bits past the end are zero. */
  peekBits(count: number): number {
    if ((count & 31) !== count) checkCount(count);
    const bytes = this.#bytes;
    const at = this.#position >>> 3;
    const used = this.#position & 7;
    let word = 0;
    if (at + 3 < bytes.length) word = bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16 | bytes[at + 3] << 24;
    else for (let i = bytes.length; i > at;) word = word << 8 | bytes[--i];
    word = word >>> used | 0;
    // A byte past the end is undefined, which shifts as 0.
    if (count > 24) word |= bytes[at + 4] << 1 << 31 - used;
    return count > 31 ? word >>> 0 : word & ~(-1 << count);
  }

  /** Moves on by `count` bits. */
  skip(count: number): void {
    if (count >>> 0 !== count || count > this.#end - this.#position) this.#refuseSkip(count);
    this.#position += count;
  }

  /** Reads an unsigned integer of `count` bits, 0 to 32. */
  readBits(count: number): number {
    const value = this.peekBits(count);
    this.skip(count);
    return value;
  }

  /** Reads one bit. */
  readBool(): boolean {
    const position = this.#position;
    this.skip(1);
    return (this.#bytes[position >>> 3] >> (position & 7) & 1) === 1;
  }

  /** Reads a two's complement integer of `count` bits, 1 to 32. */
  readSigned(count: number): number {
    checkCount(count, 1);
    return this.readBits(count) << 32 - count >> 32 - count;
  }

  /** Reads an integer from `min` to `max`, and refuses one above `max`. */
  readBounded(min: number, max: number): number {
    const start = this.#position;
    const value = min + this.readBits(boundedWidth(min, max));
    if (value > max) throw new DecodeError("out-of-range", `Expected at most ${max}, got ${value}`, start);
    return value;
  }

  /** Reads an unsigned varint, and refuses one that is above 32 bits or longer than it needs to be. */
  readVarUint(): number {
    const start = this.#position;
    for (let value = 0, shift = 0;; shift += 7) {
      const byte = this.readBits(8);
      if (shift && !byte || shift === 28 && byte > 15) throw new DecodeError("malformed", "Overlong varint", start);
      value |= (byte & 127) << shift;
      if (byte < 128) return value >>> 0;
    }
  }

  /** Reads a signed varint. */
  readVarInt(): number {
    const value = this.readVarUint();
    return value >>> 1 ^ -(value & 1);
  }

  /** Reads an unsigned 64-bit integer. */
  readBigUint64(): bigint {
    return this.#readScratch().getBigUint64(0);
  }

  /** Reads a two's complement 64-bit integer. */
  readBigInt64(): bigint {
    return this.#readScratch().getBigInt64(0);
  }

  /** Reads a float16. */
  readFloat16(): number {
    return fromFloat16Bits(this.readBits(16));
  }

  /** Reads a float32. */
  readFloat32(): number {
    scratch.setUint32(0, this.readBits(32));
    return scratch.getFloat32(0);
  }

  /** Reads a float64. */
  readFloat64(): number {
    return this.#readScratch().getFloat64(0);
  }

  /** Reads a copy of `count` bytes. Nothing is allocated unless they are all there. */
  readBytes(count: number): Uint8Array<ArrayBuffer> {
    checkInteger(count, 0, Infinity);
    const bytes = this.#bytes;
    const at = this.#position >>> 3;
    const used = this.#position & 7;
    this.skip(count * 8);
    if (!used && count > 64) return new Uint8Array(bytes.subarray(at, at + count));
    const copy = new Uint8Array(count);
    for (let i = 0; i < count; i++) copy[i] = (bytes[at + i] | bytes[at + i + 1] << 8) >> used;
    return copy;
  }

  /** Reads a string, and refuses invalid UTF-8. */
  readString(): string {
    const start = this.#position;
    let count = this.readVarUint();
    let text = "";
    if (count <= SHORT) {
      for (; count && this.peekBits(8) < 128; count--) text += String.fromCharCode(this.readBits(8));
    }
    if (!count) return text;
    const bytes = this.readBytes(count);
    try {
      return text + fromUtf8(bytes);
    } catch {
      throw new DecodeError("malformed", "Invalid UTF-8", start);
    }
  }

  /** Moves to the next byte boundary, and refuses padding that is not zero. */
  align(): void {
    const start = this.#position;
    if (this.readBits(-start & 7)) throw new DecodeError("malformed", "Expected zero padding", start);
  }

  /** Refuses the input if more is left than the zero padding of its last byte. */
  expectEnd(): void {
    const left = this.bitsLeft;
    if (left > 7 || left && this.peekBits(left)) {
      throw new DecodeError("leftover", `Expected the end, got ${left} bits`, this.#position);
    }
  }

  #refuseSkip(count: number): never {
    checkInteger(count, 0, Infinity);
    throw new DecodeError("too-short", `Expected ${count} bits, got ${this.bitsLeft}`, this.#position);
  }

  #readScratch(): DataView {
    scratch.setUint32(4, this.readBits(32));
    scratch.setUint32(0, this.readBits(32));
    return scratch;
  }
}
