import { withRoom } from "./arrays.ts";
import { ANY_WIDTH, Coder, PIECE_BITS, SMALL_COUNTS, WIDTH_BITS, WIDTH_TO_SYMBOL } from "./coder.ts";
import type { Statistics } from "./statistics.ts";

/** The range decoder looks at this many bytes after the one that it stands on. */
const LOOKAHEAD = 3;

/**
 * For each 32nd of a distribution's range, the symbol that was last found there. It is mostly right, which spares a
 * search with branches that no processor can foresee. Any guess gives the same result, so all decoders share them.
 */
const GUESS_MASK = (1 << 17) - 1, GUESSES = /* @__PURE__ */ new Uint8Array(GUESS_MASK + 1);

/** A hot loop throws this itself, as a call to `refuse` would keep an engine from optimizing it. */
export const MALFORMED = "malformed";

/** Refuses a packet. What it throws is the reason, and no `Error`, so that bad packets are cheap. */
export function refuse(reason: "malformed" | "limit" = MALFORMED): never {
  throw reason;
}

/** Reads what an `Encoder` wrote. */
export class Decoder extends Coder {
  length = 0;
  /** Where the range starts, among the values of the four bytes that end at `at`. It is unsigned too. */
  low = 0;
  /** For each byte of the packet, the four that end with it, big-endian. Only zeros follow. */
  words: Int32Array = new Int32Array(256);

  /** Starts on a packet, past the `at` bytes of its envelope. */
  start(statistics: Statistics, packet: Uint8Array, at: number): void {
    this.begin(statistics, at + LOOKAHEAD);
    const length = packet.length | 0, end = Math.max(length, this.length) + LOOKAHEAD | 0;
    const words = end < this.words.length ? this.words : this.words = withRoom(this.words, end + 1);
    let word = 0;
    for (let i = 0; i < length; i = i + 1 | 0) words[i] = word = word << 8 | packet[i];
    for (let i = length; i < end; i = i + 1 | 0) words[i] = word <<= 8;
    this.length = length;
    this.low = 0;
  }

  symbol(context: number): number {
    this.reserve(1);
    return this.reservedSymbol(context);
  }

  /** A symbol for which `reserve` has made room. */
  reservedSymbol(context: number): number {
    const { statistics: { index, starts }, low, at } = this;
    const first = index[context] << 5, unit = this.range >>> 15;
    const point = ((this.words[at] | 0) - low >>> 0) / unit >>> 0, guess = (first | point >> 10) & GUESS_MASK;
    let symbol = GUESSES[guess], start = starts[first | symbol], end = starts[first + symbol + 1 | 0];
    if (point < start || point >= end) {
      symbol = GUESSES[guess] = symbolAt(point, starts, first);
      start = starts[first | symbol];
      end = starts[first + symbol + 1 | 0];
    }
    const range = Math.imul(unit, end - start), shift = Math.clz32(range) & 24;
    this.low = low + Math.imul(unit, start) << shift;
    this.range = range << shift;
    this.at = at + (shift >> 3) | 0;
    this.symbols[this.symbolCount] = context << 5 | symbol;
    this.symbolCount = this.symbolCount + 1 | 0;
    return symbol;
  }

  /** Up to 16 raw bits. */
  bits(count: number): number {
    const { rawBits } = this;
    this.rawBits = rawBits + count | 0;
    return this.words[this.length + ~(rawBits >> 3) | 0] >> (rawBits & 7) & ~(-1 << count);
  }

  count(context: number): number {
    const symbol = this.symbol(context);
    return symbol < SMALL_COUNTS ? symbol : this.#largeCount(symbol);
  }

  integer(context: number): number {
    const size = this.count(context);
    return size !== 0 && this.bits(1) ? -size : size;
  }

  blob(context: number): Uint8Array {
    const length = this.count(context);
    if (length > this.length - (this.rawBits >> 3)) refuse();
    const bytes = new Uint8Array(length);
    for (let i = 0; i < length; i++) bytes[i] = this.bits(8);
    return bytes;
  }

  /** Adds to the weight of the packet, which must have at least that many bits. */
  weigh(weight: number): void {
    if ((this.weight += weight) > this.length * 8) refuse();
  }

  /** Refuses a packet whose length is none that an encoder could have given it. */
  finish(): void {
    const least = this.at - LOOKAHEAD + (this.rawBits + 7 >> 3), padded = this.weight + 7 >> 3;
    if (this.length < Math.max(least, padded) || this.length > Math.max(least + 1, padded)) refuse();
  }

  protected pause(): void {
    if (this.at - LOOKAHEAD + (this.rawBits >> 3) > this.length) refuse();
  }

  #largeCount(symbol: number): number {
    const width = symbol === ANY_WIDTH ? this.bits(WIDTH_BITS) : symbol - WIDTH_TO_SYMBOL;
    if (width < 1 || width > 53) refuse();
    let value = 0, scale = 1;
    for (let left = width - 1; left > 0; left -= PIECE_BITS) {
      const count = Math.min(left, PIECE_BITS);
      value += this.bits(count) * scale;
      scale *= 1 << count;
    }
    return value + scale;
  }
}

/** The symbol whose share holds a point, in the distribution that begins at `first`. It is a binary search. */
function symbolAt(point: number, starts: Uint16Array, first: number): number {
  if (point >>> 15 !== 0) throw MALFORMED;
  let symbol = 0;
  for (let step = 16; step > 0; step >>= 1) symbol |= step & starts[first | symbol | step] - point - 1 >> 31;
  return symbol;
}
