import { withRoom } from "./arrays.ts";
import { ANY_WIDTH, Coder, PIECE_BITS, SMALL_COUNTS, WIDTH_BITS, WIDTH_TO_SYMBOL } from "./coder.ts";
import type { Statistics } from "./statistics.ts";

/** Thrown when a packet outgrows its limit. It is no `Error`, as that would cost more than the packet. */
export const OVERFLOW: unique symbol = Symbol("overflow");

/** The views of packets up to this length are used again. */
const SHORT = 252;
/** So many bytes of zeros come before the raw bits. They are what a decoder reads past a packet's end. */
const ZEROS = 4;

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
  /** The raw bits, lowest first. All past the last is 0 in the byte that is being filled. */
  #raw = new DataView(new ArrayBuffer(4 * this.symbols.length));
  /**
   * The range coder's output before any carry. Element i is an unsigned sum whose lowest byte belongs in byte i. It
   * stays below the range, and so within 32 bits. All are 0 between packets.
   */
  #sums = new Int32Array(256);
  /** Where the body starts, after the envelope. */
  #bodyAt = 0;
  /** How many of the symbols have been range-coded into `#sums`. */
  #coded = 0;
  #bytes = new Uint8Array(SHORT + 4);
  /** By their length, the views of those bytes that short packets have had. */
  #views: (Uint8Array | undefined)[] = new Array(SHORT + 1).fill(undefined);

  /** Starts a packet whose first `at` bytes are left for its envelope. */
  start(statistics: Statistics, at: number, limit: number): void {
    if (this.#coded !== 0) this.#restart();
    this.begin(statistics, this.#bodyAt = at);
    this.limit = limit;
    this.#raw.setUint8(ZEROS, 0);
  }

  /** A number from 0 to 30, at the cost that the statistics give it in this context. */
  symbol(context: number, symbol: number): void {
    const symbols = this.reserve(1), { symbolCount } = this;
    symbols[symbolCount] = context << 5 | symbol;
    this.symbolCount = symbolCount + 1 | 0;
  }

  /** Up to 16 raw bits. */
  bits(value: number, count: number): void {
    this.#reserveBits();
    this.reservedBits(value, count);
  }

  /** The same for the bits that go with a symbol for which `reserve` has made room. */
  reservedBits(value: number, count: number): void {
    const { rawBits } = this, raw = this.#raw, at = ZEROS + (rawBits >> 3) | 0;
    raw.setInt32(at, raw.getUint8(at) | value << (rawBits & 7), true);
    this.rawBits = rawBits + count | 0;
  }

  /** The 16 raw bits from this one on, with zeros past the last. */
  bitsFrom(position: number): number {
    const bits = this.#raw.getInt32(ZEROS + (position >> 3), true) >> (position & 7);
    return bits & (1 << Math.min(this.rawBits - position, 16)) - 1;
  }

  /** A safe integer that is not negative. */
  count(context: number, value: number): void {
    if (value < SMALL_COUNTS) this.symbol(context, value);
    else this.#largeCount(context, value);
  }

  #largeCount(context: number, value: number): void {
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
    this.#codeWaiting();
    return Math.max(this.at + (Math.clz32(this.range) + 1 + this.rawBits + 7 >> 3), this.weight + 7 >> 3);
  }

  mark(): Mark {
    return { symbolCount: this.symbolCount, rawBits: this.rawBits, weight: this.weight };
  }

  /** Takes back all since the mark, in a packet that does not learn inside. */
  rewind(mark: Mark): void {
    const raw = this.#raw, at = ZEROS + (mark.rawBits >> 3);
    raw.setUint8(at, raw.getUint8(at) & (1 << (mark.rawBits & 7)) - 1);
    Object.assign(this, mark);
    this.#restart();
  }

  /** Ends the packet. What it returns is the encoder's own, and lasts until it finishes another. */
  finish(): Uint8Array {
    this.#codeWaiting();
    const { at, range } = this, bodyAt = this.#bodyAt, raw = this.#raw, sums = this.#sums;
    const rawBytes = this.rawBits + 7 >> 3;
    const low = sums[at + 3] + (sums[at + 2] << 8) + (sums[at + 1] << 16) + (sums[at] << 24) | 0;
    // Any bytes that keep the decoder within the range will do. With luck the raw bits do, and else one more byte does.
    let length = Math.max(at + rawBytes, bodyAt + 1, this.weight + 7 >> 3);
    length += +(this.#stepFrom(low, length) >>> 0 >= range >>> 0);
    if (length > this.limit) throw OVERFLOW;
    sums[at + 3] += this.#stepFrom(low, length);

    const packet = this.#viewOf(length), bytes = this.#bytes;
    // Raw bytes count from the packet's end. Those among the four bytes from `at` on are in the sums by now.
    for (let i = length - at - 5 | 0; i >= 0; i = i - 1 | 0) {
      bytes[length + ~i | 0] = i < rawBytes ? raw.getUint8(ZEROS + i | 0) : 0;
    }
    // Carries run from the last sum to the first.
    for (let i = at + 3 | 0, carry = 0; i >= bodyAt; i = i - 1 | 0) {
      const sum = sums[i], lowest = carry + (sum & 255) | 0;
      bytes[i] = lowest;
      sums[i] = 0;
      carry = (lowest >> 8) + (sum >>> 8) | 0;
    }
    this.#coded = 0;
    return packet;
  }

  /**
   * The least that must be added to `low` to make the four bytes from `at` on end as they must in a packet of this
   * length: with its raw bits, and then with zeros.
   */
  #stepFrom(low: number, length: number): number {
    const bytesLeft = length - this.at | 0, freeBits = (bytesLeft << 3) - this.rawBits | 0;
    // Those four bytes, the last of them lowest, are the four that end with raw byte `bytesLeft - 1`.
    return freeBits < 32 ? this.#raw.getInt32(ZEROS + bytesLeft - 4 | 0, true) - low & -1 >>> freeBits : 0;
  }

  /** Making a view takes as long as coding a few symbols. */
  #viewOf(length: number): Uint8Array {
    if (length <= SHORT) return this.#views[length] ??= this.#bytes.subarray(0, length);
    if (length + 4 > this.#bytes.length) {
      this.#bytes = withRoom(this.#bytes, length + 4);
      this.#views.fill(undefined);
    }
    return this.#bytes.subarray(0, length);
  }

  protected override grow(count: number): void {
    super.grow(count);
    this.#reserveBits();
  }

  /** Keeps room for 16 raw bits with each symbol that there is room for, and for reading a word past those. */
  #reserveBits(): void {
    const end = ZEROS + (this.rawBits >> 3) + 2 * this.symbols.length + 8 | 0;
    if (end > this.#raw.byteLength) this.#raw = new DataView(withRoom(new Uint8Array(this.#raw.buffer), end).buffer);
  }

  protected pause(): void {
    if (this.size() > this.limit) throw OVERFLOW;
  }

  /** Forgets what has been range-coded. */
  #restart(): void {
    const sums = this.#sums;
    for (let i = this.at + 3; i >= 0; i--) sums[i] = 0;
    this.at = this.#bodyAt;
    this.#coded = 0;
    this.range = -1;
  }

  /**
   * Range-codes the waiting symbols. Between symbols, `range` is 2^24 or more. The loop has no branch, so a processor
   * can fetch the shares of many symbols at once.
   */
  #codeWaiting(): void {
    const { symbols, symbolCount, statistics: { index, starts } } = this;
    // A symbol takes 15 bits at most.
    const room = this.at + (symbolCount - this.#coded << 1) + 4 | 0;
    const sums = room <= this.#sums.length ? this.#sums : this.#sums = withRoom(this.#sums, room);
    let range = this.range | 0, last = this.at + 3 | 0;
    for (let i = this.#coded | 0; i < symbolCount; i = i + 1 | 0) {
      const sample = symbols[i], place = index[sample >> 5] << 5 | sample & 31;
      const start = starts[place], unit = range >>> 15;
      sums[last] = sums[last] + Math.imul(unit, start) | 0;
      range = Math.imul(unit, starts[place + 1 | 0] - start);
      const shift = Math.clz32(range) & 24;
      range <<= shift;
      last = last + (shift >> 3) | 0;
    }
    this.range = range;
    this.at = last - 3 | 0;
    this.#coded = symbolCount;
  }
}
