import { withRoom } from "./_arrays.ts";
import type { Run } from "./_rows.ts";
import { Statistics } from "./_statistics.ts";

/** Thrown for bytes that no sender wrote, and when a packet outgrows its limit. It is no `Error`, to be cheap. */
export const REJECTED: unique symbol = Symbol("rejected");

/** A packet's coded part starts after its version byte and its link byte. */
export const START = 2;

/** How many raw bits are coded in one step. */
const PIECE_BITS = 12, PIECE = 1 << PIECE_BITS;
const WIDE = 30;

export function reject(): never {
  throw REJECTED;
}

/**
 * A range coder. Each call takes the value to write, which a decoder ignores, and returns the value written or read,
 * so one piece of code describes both directions.
 *
 * `low` and `range` are unsigned 32-bit integers, held as signed ones. `range` is kept at 2^24 or more.
 */
export abstract class Coder {
  abstract readonly isWriting: boolean;
  bytes: Uint8Array = new Uint8Array(64);
  low = 0;
  range = 0;
  at = 0;
  /** Where a decoder's bytes end, or how many an encoder may make. */
  end = 0;
  declare statistics: Statistics;
  /** Pairs: `key << 5 | symbol`, and `value << 4 | count` of the raw bits after that symbol. */
  steps: Int32Array = new Int32Array(64);
  stepsEnd = 0;
  /** Where in `steps` the packet's own copy of the statistics has learned up to, or 0 while there is no copy. */
  adaptedTo = 0;

  /** `count` raw bits, or if that is 0, a symbol from 0 to 30 at the cost that the statistics give it under `key`. */
  abstract step(key: number, value: number, count: number): number;

  /** The rows of a run, but for axes and far codes. Returns whether there are far ones. */
  abstract run(run: Run): boolean;

  symbol(key: number, symbol: number): number {
    return this.step(key, symbol, 0);
  }

  /** An unsigned integer of up to 53 bits, as it is. */
  bits(count: number, value: number): number {
    if (count <= PIECE_BITS) return count && this.step(0, value & PIECE - 1, count);
    return this.bits(count - PIECE_BITS, Math.floor(value / PIECE)) * PIECE + this.bits(PIECE_BITS, value);
  }

  /** An unsigned safe integer: its width as a symbol, then its bits after the first. */
  count(key: number, value: number): number {
    const width = value < 2 ** 32 ? 32 - Math.clz32(value) : 64 - Math.clz32(value / 2 ** 32);
    let coded = this.symbol(key, Math.min(width, WIDE));
    if (coded < 2) return coded;
    if (coded === WIDE && (coded += this.bits(5, width - WIDE)) > 53) reject();
    const first = coded <= WIDE ? 1 << coded - 1 : (1 << coded - 31) * 2 ** 30;
    return first + this.bits(coded - 1, value - first);
  }

  /** Any safe integer. */
  integer(key: number, value: number): number {
    const size = this.count(key, Math.abs(value));
    return size && this.bits(1, +(value < 0)) ? -size : size;
  }

  /** Bytes as they are, after their length. */
  blob(key: number, bytes?: Uint8Array): Uint8Array {
    const length = this.count(key, bytes?.length ?? 0);
    if (length > this.end) reject();
    bytes ??= new Uint8Array(length);
    for (let i = 0; i < length; i++) bytes[i] = this.bits(8, bytes[i]);
    return bytes;
  }

  /** Lets the rest of this packet gain from what it has held so far. */
  adapt(): void {
    if (!this.adaptedTo) this.statistics = this.statistics.clone();
    this.statistics.learn(this.steps, this.adaptedTo, this.stepsEnd, 2);
    this.adaptedTo = this.stepsEnd;
  }

  /** Makes room for `count` more steps. */
  reserve(count: number): Int32Array {
    const end = this.stepsEnd + count * 2;
    return end > this.steps.length ? this.steps = withRoom(this.steps, end * 2) : this.steps;
  }

  /** Only a packet that is `marked` has 0xff as its first coded byte. */
  protected begin(marked: boolean, end: number): void {
    this.end = end;
    this.at = START;
    if (marked) this.statistics = new Statistics(2);
    this.stepsEnd = this.adaptedTo = 0;
    this.range = marked ? 1 << 24 : 0xff << 24;
  }
}
