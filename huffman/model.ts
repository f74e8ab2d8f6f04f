import { type BitReader, type BitWriter, DecodeError } from "@tickpack/bitstream";
import { BUCKET_COUNT, bucketOf, EXTRA_BITS, MAX_CODE_LENGTH, OFFSETS } from "./_buckets.ts";
import { checkUint, writeWhole } from "./_checks.ts";

/** A code for unsigned 32-bit integers. Writer and reader must use the same one. */
export interface Model {
  /** The length of each of the 16 buckets' codes. These alone decide the wire format. */
  readonly codeLengths: readonly number[];
  /** Writes an unsigned 32-bit integer. */
  write(writer: BitWriter, value: number): void;
  /** Reads an unsigned 32-bit integer. */
  read(reader: BitReader): number;
  /** The number of bits that `write` takes for this value. */
  sizeInBits(value: number): number;
}

/** Needs the lengths of a complete prefix code, so that any bits start with some bucket's code. */
export class BucketModel implements Model {
  readonly codeLengths: readonly number[];
  readonly #lengths: Uint8Array;
  readonly #codes = new Uint8Array(BUCKET_COUNT);
  /** The bucket for each value of the next `MAX_CODE_LENGTH` bits. */
  readonly #buckets = new Uint8Array(1 << MAX_CODE_LENGTH);

  constructor(codeLengths: number[]) {
    this.#lengths = Uint8Array.from(codeLengths);
    this.codeLengths = Object.freeze(codeLengths);
    // Canonical codes count up by length and then by bucket. They are stored reversed, as their high bit goes first.
    for (let length = 1, next = 0; length <= MAX_CODE_LENGTH; length++, next <<= 1) {
      for (let bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        if (codeLengths[bucket] !== length) continue;
        const code = this.#codes[bucket] = reverseBits(next++, length);
        for (let bits = code; bits < this.#buckets.length; bits += 1 << length) this.#buckets[bits] = bucket;
      }
    }
  }

  write(writer: BitWriter, value: number): void {
    checkUint(value);
    const bucket = bucketOf(value);
    const length = this.#lengths[bucket];
    const size = length + EXTRA_BITS[bucket];
    if (size < 32) writer.writeBits(this.#codes[bucket] | value - OFFSETS[bucket] << length, size);
    else this.#writeWide(writer, value, bucket);
  }

  read(reader: BitReader): number {
    const bits = reader.peekBits(PEEK);
    const bucket = this.#buckets[bits & (1 << MAX_CODE_LENGTH) - 1];
    const length = this.#lengths[bucket];
    const size = length + EXTRA_BITS[bucket];
    if (size > PEEK) return this.#readWide(reader, bucket);
    reader.skip(size);
    return OFFSETS[bucket] + ((bits & (1 << size) - 1) >> length) | 0;
  }

  sizeInBits(value: number): number {
    checkUint(value);
    const bucket = bucketOf(value);
    return this.#lengths[bucket] + EXTRA_BITS[bucket];
  }

  #writeWide(writer: BitWriter, value: number, bucket: number): void {
    writeWhole(writer, () => {
      writer.writeBits(this.#codes[bucket], this.#lengths[bucket]);
      writer.writeBits(value - OFFSETS[bucket], EXTRA_BITS[bucket]);
    });
  }

  #readWide(reader: BitReader, bucket: number): number {
    const start = reader.position;
    reader.skip(this.#lengths[bucket]);
    const value = OFFSETS[bucket] + reader.readBits(EXTRA_BITS[bucket]);
    if (value > 0xffffffff) throw new DecodeError("out-of-range", `Expected a 32-bit integer, got ${value}`, start);
    return value;
  }
}

/** One look at this many bits decodes all but the largest values. */
const PEEK = 24;

function reverseBits(bits: number, count: number): number {
  let reversed = 0;
  for (let i = 0; i < count; i++) reversed = reversed << 1 | bits >> i & 1;
  return reversed;
}

/** Bit for bit the model of Unity's `DataStreamWriter`: 0 takes 2 bits, 12 takes 7, and no value takes over 38. */
export const defaultModel: Model = /* @__PURE__ */ new BucketModel([2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6]);
