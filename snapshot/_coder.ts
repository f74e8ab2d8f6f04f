import { withRoom } from "./_arrays.ts";
import { countSymbol, type Statistics, TABLE, TOTAL } from "./_statistics.ts";

/** Thrown for bytes that no sender wrote, and when a packet outgrows its limit. It is no `Error`, to be cheap. */
export const REJECTED: unique symbol = Symbol("rejected");

/** A packet's coded part starts after its version byte and its link byte. */
export const START = 2;

/** The coder sees 30 bits at a time, and moves on by a byte when its range has shrunk to 22. */
const WINDOW = 1 << 30;
const MIN_RANGE = 1 << 22;
const UNMARKED = WINDOW - MIN_RANGE;

/** How many raw bits are coded in one step. */
const PIECE_BITS = 12, PIECE = 1 << PIECE_BITS;

export function reject(): never {
  throw REJECTED;
}

/**
 * A range coder that writes or reads. Each call takes the value to write, which a reader ignores, and returns the
 * value written or read, so one piece of code describes both directions.
 *
 * `low + range` stays below 2^31. For a reader, `low` is how far the packet's bytes lie above the writer's `low`.
 */
export class Coder {
  bytes: Uint8Array = new Uint8Array(64);
  low = 0;
  range = 0;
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
    if (this.reading) { for (let i = 0; i < 4; i++) this.#read(); }
    if (marked) this.narrow(UNMARKED, MIN_RANGE);
    else this.narrow(0, UNMARKED);
  }

  /** A symbol from 0 to 30, at the cost that the statistics give it under `key`. */
  symbol(key: number, symbol: number): number {
    const table = this.adapting ? this.#copyOf(key) : this.statistics.tableOf(key);
    const { counts } = this.statistics;
    const unit = this.range / counts[table + TOTAL] | 0;
    let below = 0, at = table;
    if (this.reading) {
      const { low } = this, last = table + TOTAL - 1;
      for (let next; (next = below + Math.imul(unit, counts[at])) <= low && at < last; at++) below = next;
    } else for (const last = table + symbol; at < last; at++) below = below + Math.imul(unit, counts[at]) | 0;
    this.narrow(below, Math.imul(unit, counts[at]));
    if (this.adapting) countSymbol(table, at - table, counts);
    if (this.lessonCount === this.lessons.length) this.lessons = withRoom(this.lessons, this.lessonCount * 2);
    this.lessons[this.lessonCount++] = key * TABLE + at - table;
    return at - table;
  }

  /** One of `count` equally likely values, where `count` is at most 2^12. */
  uniform(count: number, value: number): number {
    const unit = this.range / count | 0;
    if (this.reading && (value = this.low / unit | 0) >= count) reject();
    this.narrow(Math.imul(unit, value), unit);
    return value;
  }

  /** An unsigned integer of up to 53 bits, as it is. */
  bits(count: number, value: number): number {
    if (count <= PIECE_BITS) return this.uniform(1 << count, value | 0);
    return this.bits(count - PIECE_BITS, Math.floor(value / PIECE)) * PIECE + this.uniform(PIECE, value & PIECE - 1);
  }

  /** An unsigned safe integer: its width as a symbol, then its bits after the first. */
  count(key: number, value: number): number {
    const width = value < 2 ** 32 ? 32 - Math.clz32(value) : 64 - Math.clz32(value / 2 ** 32);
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
    const isShort = (this.low + MIN_RANGE - 1 & -MIN_RANGE) + MIN_RANGE <= this.low + this.range;
    const grain = isShort ? MIN_RANGE : MIN_RANGE >> 8;
    this.low = this.low + grain - 1 & -grain;
    this.#write();
    if (!isShort) this.#write();
    return this.at;
  }

  /** Ends reading. Rejects a packet that is shorter or longer than `flush` would have made it. */
  expectEnd(): void {
    const { low, range, end } = this, flushed = end + 4 - this.at;
    const grain = flushed === 1 ? MIN_RANGE : MIN_RANGE >> 8, withoutLast = low - this.bytes[end - 1] * grain;
    if (flushed < 1 || flushed > 2 || low + grain > range || withoutLast >= 0 && withoutLast + grain * 256 <= range) reject();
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
    for (; this.range < MIN_RANGE; this.range <<= 8) {
      if (this.reading) this.#read();
      else this.#write();
    }
    if (this.at > this.end + 3) reject();
  }

  /** The window is 2 bits short of the last byte read. */
  #read(): void {
    const { bytes, end } = this, at = this.at++;
    const before = at > START && at <= end ? bytes[at - 1] : 0;
    this.low = this.low << 8 | (before << 6 | (at < end ? bytes[at] >> 2 : 0)) & 255;
  }

  #write(): void {
    if (this.at === this.bytes.length) this.bytes = withRoom(this.bytes, this.at * 2);
    const { bytes, low } = this;
    if (low >= WINDOW) for (let i = this.at - 1; ++bytes[i] > 255;) i--;
    bytes[this.at++] = low >> 22;
    this.low = (low & MIN_RANGE - 1) << 8;
  }
}
