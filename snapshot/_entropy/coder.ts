import { withRoom } from "./arrays.ts";
import type { Statistics } from "./statistics.ts";

/** A count below this is its own symbol. Then come the widths from 5 bits up, and last one for any width. */
export const SMALL_COUNTS = 16, WIDTH_TO_SYMBOL = 11, ANY_WIDTH = 30, WIDTH_BITS = 6;
/** The most raw bits that move in one step. */
export const PIECE_BITS = 16;

/** Statistics that have learned fewer symbols also learn inside a large packet, in batches of at least this size. */
const YOUNG = 4096, BATCH = 256;
/** Learning takes time and gains less and less, so it skips more symbols the more each column has learned. */
const LEARNED_PER_STRIDE = 3072, MAX_STRIDE = 7;
const LEAN_LEARNED_PER_STRIDE = 32, LEAN_MAX_STRIDE = 15;

/**
 * What the two directions of the range coder have in common. Symbols are range-coded from the front of a packet, and
 * raw bits fill it from the back. `low` and `range` are unsigned 32-bit integers, held as signed ones.
 */
export abstract class Coder {
  declare statistics: Statistics;
  bytes: Uint8Array = new Uint8Array(256);
  /** Where the next byte of the range coder goes or comes from. */
  at = 0;
  low = 0;
  range = 0;
  rawBits = 0;
  /** Each symbol so far, as `context << 5 | symbol`. */
  symbols: Int32Array = new Int32Array(256);
  symbolCount = 0;
  /** What the new values so far weigh. A packet has at least that many bits, which bounds the receiver's memory. */
  weight = 0;
  /** The statistics that the packet started with. They do not change. */
  #original: Statistics | undefined;
  /** The number of symbols at the last pause, and whether the statistics learn at each. */
  #pausedAt = 0;
  #learnsInside = false;

  /** Makes room for more symbols. */
  reserve(count: number): Int32Array {
    const end = this.symbolCount + count;
    return end <= this.symbols.length ? this.symbols : this.symbols = withRoom(this.symbols, end);
  }

  /** Lets the rest of a large packet gain from its start, if the statistics know little. */
  learnInside(): void {
    this.#learnsInside = this.statistics.learned < YOUNG;
  }

  /** Both directions call this after each value. Once there is a batch of symbols, they pause. */
  checkpoint(): void {
    if (this.symbolCount - this.#pausedAt >= BATCH) this.#endBatch();
  }

  /** Fills an array with the symbols that the statistics learn from once the packet is committed. */
  sampleInto(samples: number[]): void {
    this.#sample(this.#original!, 0, samples);
  }

  /** Finishes all that needs the present statistics, and gives up a packet that has passed its end. */
  protected abstract pause(): void;

  protected reserveBytes(length: number): Uint8Array {
    return length <= this.bytes.length ? this.bytes : this.bytes = withRoom(this.bytes, length);
  }

  protected begin(statistics: Statistics, at: number): void {
    this.statistics = this.#original = statistics;
    this.at = at;
    this.range = -1;
    this.low =
      this.rawBits =
      this.symbolCount =
      this.weight =
        0;
    this.#pausedAt = 0;
    this.#learnsInside = false;
  }

  #endBatch(): void {
    this.pause();
    if (this.#learnsInside) {
      if (this.statistics === this.#original) this.statistics = this.statistics.clone();
      this.statistics.learn(this.#sample(this.statistics, this.#pausedAt, []));
    }
    this.#pausedAt = this.symbolCount;
  }

  #sample({ learned, isLean, index, priors }: Statistics, from: number, samples: number[]): number[] {
    const { symbols, symbolCount } = this;
    const columns = 4 + (index.length - priors.firstColumn) / priors.columnSize;
    const strides = learned / (columns * (isLean ? LEAN_LEARNED_PER_STRIDE : LEARNED_PER_STRIDE));
    const stride = 1 + Math.min(strides, (isLean ? LEAN_MAX_STRIDE : MAX_STRIDE) - 1) | 0;
    // A first symbol that varies keeps the stride from always meeting the same lanes.
    const first = stride === 1 ? from : from + (Math.imul(learned, 0x9e3779b1) >>> 16) % stride;
    let count = 0;
    for (let i = first; i < symbolCount; i += stride) samples[count++] = symbols[i];
    if (samples.length > count + 8) samples.length = count;
    while (samples.length > count) samples.pop();
    return samples;
  }
}
