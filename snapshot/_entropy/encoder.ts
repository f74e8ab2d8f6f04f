import { withRoom } from "./arrays.ts";
import { ANY_WIDTH, Coder, PIECE_BITS, SMALL_COUNTS, WIDTH_BITS, WIDTH_TO_SYMBOL } from "./coder.ts";
import type { Statistics } from "./statistics.ts";

/** Thrown when a packet outgrows its limit. It is no `Error`, as that would cost more than the packet. */
export const OVERFLOW: unique symbol = Symbol("overflow");

/** A place in a packet to go back to. */
export interface Mark {
  symbolCount: number;
  rawBits: number;
  weight: number;
}

/** Collects symbols, and turns them into bytes in batches, which keeps the model's loop and the coder's loop tight. */
export class Encoder extends Coder {
  /** The most bytes that the packet may have. */
  limit = 0;
  /** The raw bits, 16 to an element. All past the last is 0 in the element that is being filled. */
  #raw = new Uint16Array(128);
  #start = 0;
  /** How many of the symbols are in `bytes`. */
  #coded = 0;

  /** Starts a packet whose first `at` bytes are left for its envelope. */
  start(statistics: Statistics, at: number, limit: number): void {
    this.begin(statistics, at);
    this.limit = limit;
    this.#start = at;
    this.#coded = this.#raw[0] = 0;
  }

  /** A number from 0 to 30, at the cost that the statistics give it in this context. */
  symbol(context: number, symbol: number): void {
    this.reserve(1)[this.symbolCount++] = context << 5 | symbol;
  }

  /** Up to 16 raw bits. */
  bits(value: number, count: number): void {
    this.reserveBits(1);
    this.reservedBits(value, count);
  }

  /** Makes room for this many calls of `reservedBits`. */
  reserveBits(calls: number): void {
    const end = (this.rawBits >> 4) + calls + 1;
    if (end > this.#raw.length) this.#raw = withRoom(this.#raw, end);
  }

  /** Makes room for the symbols and raw bits of so many lanes. */
  reserveRow(lanes: number): Int32Array {
    this.reserveBits(lanes);
    return this.reserve(lanes * 2);
  }

  reservedBits(value: number, count: number): void {
    const { rawBits } = this, raw = this.#raw, at = rawBits >> 4, joined = raw[at] | value << (rawBits & 15);
    raw[at] = joined;
    raw[at + 1] = joined >>> 16;
    this.rawBits = rawBits + count | 0;
  }

  /** The 16 raw bits from this one on, with zeros past the last. */
  bitsFrom(position: number): number {
    const raw = this.#raw, at = position >> 4, bits = (raw[at] | raw[at + 1] << 16) >> (position & 15);
    return bits & (1 << Math.min(this.rawBits - position, 16)) - 1;
  }

  /** A safe integer that is not negative. */
  count(context: number, value: number): void {
    if (value < SMALL_COUNTS) return this.symbol(context, value);
    const width = value < 2 ** 32 ? 32 - Math.clz32(value) : 64 - Math.clz32(value / 2 ** 32);
    const symbol = Math.min(width + WIDTH_TO_SYMBOL, ANY_WIDTH);
    this.symbol(context, symbol);
    if (symbol === ANY_WIDTH) this.bits(width, WIDTH_BITS);
    for (let left = width - 1; left > 0; left -= PIECE_BITS, value = Math.floor(value / 2 ** PIECE_BITS)) {
      const count = Math.min(left, PIECE_BITS);
      this.bits(value & (1 << count) - 1, count);
    }
  }

  /** Any safe integer. */
  integer(context: number, value: number): void {
    this.count(context, Math.abs(value));
    if (value !== 0) this.bits(value < 0 ? 1 : 0, 1);
  }

  /** Bytes as they are, after their length. */
  blob(context: number, bytes: Uint8Array): void {
    if (bytes.length + (this.rawBits >> 3) > this.limit) throw OVERFLOW;
    this.count(context, bytes.length);
    for (let i = 0; i < bytes.length; i++) this.bits(bytes[i], 8);
  }

  /** The bytes that the packet would have at most if it ended here. */
  size(): number {
    this.#settle();
    return Math.max(this.at + (Math.clz32(this.range) + 2 + this.rawBits + 7 >> 3), this.weight + 7 >> 3);
  }

  mark(): Mark {
    return { symbolCount: this.symbolCount, rawBits: this.rawBits, weight: this.weight };
  }

  /** Takes back all since the mark, in a packet that does not learn inside. */
  rewind(mark: Mark): void {
    Object.assign(this, mark);
    this.#raw[this.rawBits >> 4] &= (1 << (this.rawBits & 15)) - 1;
    // A carry may have changed any earlier byte, so the symbols are coded anew.
    this.at = this.#start;
    this.#coded = this.low = 0;
    this.range = -1;
  }

  /** Ends the packet, which then stands at the start of `bytes`, and returns its length. */
  finish(): number {
    this.#settle();
    const { at, low, range, rawBits } = this, raw = this.#raw;
    // The fewest bits that keep the decoder within the range, whatever follows them.
    let tailBits = Math.clz32(range) + 1;
    const grain = 1 << 32 - tailBits >>> 0;
    if ((-low & grain - 1) + grain > range >>> 0) tailBits++;
    const tail = low + (-low & -1 >>> tailBits) | 0;
    const length = Math.max(at + (tailBits + rawBits + 7 >> 3), this.weight + 7 >> 3);
    if (length > this.limit) throw OVERFLOW;

    const bytes = this.reserveBytes(length + 2);
    if (tail >>> 0 < low >>> 0) carry(bytes, at);
    bytes[at] = tail >>> 24;
    bytes[at + 1] = tail >>> 16;
    const rawBytes = rawBits + 7 >> 3;
    for (let i = at + 2; i < length; i++) bytes[i] = 0;
    for (let i = 0; i < rawBytes; i++) bytes[length - 1 - i] |= raw[i >> 1] >> (i & 1) * 8;
    return length;
  }

  protected pause(): void {
    if (this.size() > this.limit) throw OVERFLOW;
  }

  /** Range-codes the waiting symbols. Between symbols, `range` is 2^24 or more. */
  #settle(): void {
    const { symbols, symbolCount, statistics: { index, starts } } = this;
    // A symbol takes 15 bits at most.
    const bytes = this.reserveBytes(this.at + (symbolCount - this.#coded) * 2 + 4);
    let low = this.low | 0, range = this.range | 0, at = this.at | 0;
    for (let i = this.#coded | 0; i < symbolCount; i++) {
      const sample = symbols[i], place = index[sample >> 5] << 5 | sample & 31;
      const start = starts[place], unit = range >>> 15, skipped = Math.imul(unit, start);
      low = low + skipped | 0;
      if (low >>> 0 < skipped >>> 0) carry(bytes, at);
      range = Math.imul(unit, starts[place + 1] - start);
      for (; range >>> 24 === 0; range <<= 8, low <<= 8) bytes[at++] = low >>> 24;
    }
    this.low = low;
    this.range = range;
    this.at = at;
    this.#coded = symbolCount;
  }
}

function carry(bytes: Uint8Array, end: number): void {
  while (++bytes[--end] > 255);
}
