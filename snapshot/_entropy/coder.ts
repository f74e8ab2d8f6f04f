import { withRoom } from "./arrays.ts";
import { Samples } from "./samples.ts";
import type { Statistics } from "./statistics.ts";

/** A count below this is its own symbol. Then come the widths from 5 bits up, and last one for any width. */
export const SMALL_COUNTS = 16, WIDTH_TO_SYMBOL = 11, ANY_WIDTH = 30, WIDTH_BITS = 6;
/** The most raw bits that move in one step. */
export const PIECE_BITS = 16;

/** Statistics that have learned fewer symbols also learn inside a large packet, in batches of at least this size. */
const YOUNG = 4096, BATCH = 256;

/**
 * What the two directions of the range coder have in common. Symbols are range-coded from the front of a packet, and
 * raw bits fill it from the back. `range` is an unsigned 32-bit integer, held as a signed one.
 */
export abstract class Coder {
  statistics!: Statistics;
  /** Each symbol so far, as `context << 5 | symbol`. */
  symbols: Int32Array = new Int32Array(256);
  /** What the new values so far weigh. A packet has at least that many bits, which bounds the receiver's memory. */
  weight = 0;
  /** The number of symbols at the last pause, and whether the statistics learn at each. */
  #pausedAt = 0;
  #learnsInside = false;
  readonly #batch = new Samples();
  // Hot loops write these four, so they come last. After a write to an earlier field, V8 checks each typed array anew.
  symbolCount = 0;
  /** Where the next byte of the range coder goes or comes from. */
  at = 0;
  range = 0;
  rawBits = 0;

  /** Makes room for more symbols. */
  reserve(count: number): Int32Array {
    if ((this.symbolCount + count | 0) > this.symbols.length) this.grow(count);
    return this.symbols;
  }

  /** Lets the rest of a large packet gain from its start, if the statistics know little. */
  learnInside(): void {
    this.#learnsInside = this.statistics.learned < YOUNG;
  }

  /** Both directions call this after each value. After a batch of symbols they check the length, and may learn. */
  checkpoint(): void {
    if ((this.symbolCount - this.#pausedAt | 0) >= BATCH) this.#endBatch();
  }

  /** Finishes all that needs the present statistics, and gives up a packet that has passed its end. */
  protected abstract pause(): void;

  protected begin(statistics: Statistics, at: number): void {
    this.statistics = statistics;
    this.at = at;
    this.range = -1;
    this.rawBits = 0;
    this.symbolCount = 0;
    this.weight = 0;
    this.#pausedAt = 0;
    this.#learnsInside = false;
  }

  protected grow(count: number): void {
    this.symbols = withRoom(this.symbols, this.symbolCount + count);
  }

  #endBatch(): void {
    this.pause();
    if (this.#learnsInside) {
      // The statistics that the packet started with must not change.
      const statistics = this.#pausedAt === 0 ? this.statistics = this.statistics.clone() : this.statistics;
      statistics.learn(this.#batch.pick(statistics, this.symbols, this.#pausedAt, this.symbolCount));
    }
    this.#pausedAt = this.symbolCount;
  }
}
