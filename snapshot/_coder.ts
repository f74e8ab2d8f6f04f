import { withRoom } from "./_arrays.ts";
import { countSymbol, type Statistics, TABLE, TOTAL } from "./_statistics.ts";

/** Thrown for bytes that no sender wrote, and when a packet outgrows its limit. It is no `Error`, to be cheap. */
export const REJECTED: unique symbol = Symbol("rejected");

/** A packet's coded part starts after its version byte and its link byte. */
export const START = 2;

/** The coder sees 6 bytes at a time, and moves on by 2 when its range has shrunk to 4. */
const WINDOW = 2 ** 48;
const SHIFT = 2 ** 16;
const MIN_RANGE = 2 ** 32;

export function reject(): never {
  throw REJECTED;
}

/**
 * A range coder that writes or reads. Each call takes the value to write, which a reader ignores, and returns the
 * value written or read, so one piece of code describes both directions.
 *
 * All of `low` and `range` are integers below 2^49, where doubles are exact. For a reader, `low` is how far the
 * packet's bytes lie above the writer's `low`.
 */
export class Coder {
  bytes: Uint8Array = new Uint8Array(64);
  low = 0.5;
  range = 0.5;
  at = 0;
  /** Where a reader's bytes end, or how many a writer may make. */
  end = 0;
  statistics!: Statistics;
  /** What the statistics will learn from this packet once both sides have it. */
  lessons: Int32Array = new Int32Array(64);
  lessonCount = 0;
  /** While set, symbols also count at once, in copies of their tables that last for this packet only. */
  adapting = false;
  readonly #copies = new Map<number, number>();

  constructor(readonly reading: boolean) {}

  /** Starts on a packet. Only one that is `marked` has 0xff as its first coded byte. */
  start(marked: boolean, end: number, bytes: Uint8Array = this.bytes): void {
    this.bytes = bytes;
    this.end = end;
    this.at = START;
    this.low = this.lessonCount = 0;
    this.adapting = false;
    if (this.#copies.size) this.#copies.clear();
    if (this.reading) this.low = (this.#nextPair() * SHIFT + this.#nextPair()) * SHIFT + this.#nextPair();
    const unmarked = WINDOW / 256 * 255;
    if (marked) this.narrow(unmarked, WINDOW / 256);
    else this.narrow(0, unmarked);
  }

  /** A symbol from 0 to 30, at the cost that the statistics give it under `key`. */
  symbol(key: number, symbol: number): number {
    const table = this.adapting ? this.#copyOf(key) : this.statistics.tableOf(key);
    const { counts } = this.statistics;
    const unit = Math.floor(this.range / counts[table + TOTAL]);
    let below = 0;
    let at = table;
    if (this.reading) {
      const target = this.low / unit | 0;
      for (const last = table + TOTAL - 1; at < last && below + counts[at] <= target;) below += counts[at++];
    } else for (const last = table + symbol; at < last;) below += counts[at++];
    this.narrow(unit * below, unit * counts[at]);
    if (this.adapting) countSymbol(table, at - table, counts);
    if (this.lessonCount === this.lessons.length) this.lessons = withRoom(this.lessons, this.lessonCount * 2);
    this.lessons[this.lessonCount++] = key * TABLE + at - table;
    return at - table;
  }

  /** One of `count` equally likely values, where `count` is at most 2^16. */
  uniform(count: number, value: number): number {
    const unit = Math.floor(this.range / count);
    if (this.reading && (value = this.low / unit | 0) >= count) reject();
    this.narrow(unit * value, unit);
    return value;
  }

  /** An unsigned integer of up to 53 bits, as it is. */
  bits(count: number, value: number): number {
    if (count <= 16) return this.uniform(1 << count, value);
    const high = Math.floor(value / SHIFT);
    return this.bits(count - 16, high) * SHIFT + this.uniform(SHIFT, value - high * SHIFT);
  }

  /** An unsigned safe integer: its width as a symbol, then its bits after the first. */
  count(key: number, value: number): number {
    const width = value < MIN_RANGE ? 32 - Math.clz32(value) : 64 - Math.clz32(value / MIN_RANGE);
    let coded = this.symbol(key, Math.min(width, TOTAL - 1));
    if (coded === TOTAL - 1) coded += this.uniform(54 - coded, width - coded);
    if (coded < 2) return coded;
    const first = coded < 32 ? 1 << coded - 1 : (1 << coded - 31) * 2 ** 30;
    return first + this.bits(coded - 1, value - first);
  }

  /** Any safe integer. */
  integer(key: number, value: number): number {
    const size = this.count(key, Math.abs(value));
    return size && this.uniform(2, +(value < 0)) ? -size : size;
  }

  /** Bytes as they are, after their length. */
  blob(key: number, bytes?: Uint8Array): Uint8Array {
    const length = this.count(key, bytes?.length ?? 0);
    if (this.reading && length > this.end) reject();
    bytes ??= new Uint8Array(length);
    for (let i = 0; i < length; i++) bytes[i] = this.uniform(256, bytes[i]);
    return bytes;
  }

  narrow(start: number, size: number): void {
    this.range = size;
    if (!this.reading) this.low += start;
    else if ((this.low -= start) >= size) reject();
    if (size < MIN_RANGE) this.#shift();
  }

  /**
   * Ends writing with the fewest bytes that decode alike whatever follows them, and returns the packet's length. No
   * packet is therefore the start of another.
   */
  flush(): number {
    let grain = WINDOW;
    let count = 0;
    for (; Math.ceil(this.low / grain) * grain + grain > this.low + this.range; count++) grain /= 256;
    const length = this.at + count;
    this.low = Math.ceil(this.low / grain) * grain;
    this.#putPair();
    this.#putPair();
    return length;
  }

  /** Ends reading. Rejects a packet that is shorter or longer than `flush` would have made it. */
  expectEnd(): void {
    let grain = 1;
    for (let i = this.end; i < this.at; i++) grain *= 256;
    const withoutLast = this.low - this.bytes[this.end - 1] * grain;
    const isCut = this.low + grain > this.range;
    if (isCut || this.at < this.end || withoutLast >= 0 && withoutLast + grain * 256 <= this.range) reject();
  }

  #copyOf(key: number): number {
    let table = this.#copies.get(key);
    if (!table) {
      this.#copies.set(key, table = this.statistics.end + this.#copies.size * TABLE);
      this.statistics.inherit(key, table);
    }
    return table;
  }

  #shift(): void {
    this.range *= SHIFT;
    if (this.reading) this.low = this.low * SHIFT + this.#nextPair();
    else this.#putPair();
    if (this.at > this.end + 6) reject();
  }

  #nextPair(): number {
    const { bytes, end } = this;
    const at = (this.at += 2) - 2;
    return (at < end ? bytes[at] << 8 : 0) | (at + 1 < end ? bytes[at + 1] : 0);
  }

  #putPair(): void {
    if (this.at + 2 > this.bytes.length) this.bytes = withRoom(this.bytes, this.at * 2);
    const { bytes } = this;
    const pair = this.low / MIN_RANGE | 0;
    this.low = (this.low - pair * MIN_RANGE) * SHIFT;
    if (pair >= SHIFT) { for (let i = this.at - 1; ++bytes[i] > 255;) i--; }
    bytes[this.at++] = pair >> 8;
    bytes[this.at++] = pair;
  }
}
