import { withRoom } from "./_arrays.ts";
import { Coder, reject } from "./_coder.ts";
import { encodeRun, type Run } from "./_rows.ts";

const MIN_RANGE = 1 << 24;
/** Steps are written at least this often, so that a packet over its limit is given up early. */
const BATCH = 1024;

/** Collects steps, and turns them into bytes in batches, which keeps both loops tight. */
export class Encoder extends Coder {
  readonly isWriting = true;
  /** Where in `steps` the bytes have been written up to. */
  writtenTo = 0;

  start(marked: boolean, end: number): void {
    this.begin(marked, end);
    this.low = marked ? 0xff << 24 : 0;
    this.writtenTo = 0;
  }

  step(key: number, value: number, count: number): number {
    const steps = this.reserve(1), at = this.stepsEnd;
    steps[at] = count ? 0 : key << 5 | value;
    steps[at + 1] = count && value << 4 | count;
    this.stepsEnd = at + 2;
    return value;
  }

  run(run: Run): boolean {
    if (this.stepsEnd - this.writtenTo > BATCH) this.write();
    return encodeRun(this, run);
  }

  override adapt(): void {
    this.write();
    super.adapt();
  }

  /** Brings `bytes` up to date. Rejects the packet if they are past `end`. */
  write(): void {
    const { steps, stepsEnd, statistics: { tables, index } } = this;
    // A step takes 27 bits at most.
    const room = this.at + (stepsEnd - this.writtenTo) * 2 + 8;
    const bytes = room > this.bytes.length ? this.bytes = withRoom(this.bytes, room * 2) : this.bytes;
    let low = this.low | 0, range = this.range | 0, at = this.at | 0;
    for (let i = this.writtenTo | 0, end = stepsEnd | 0; i < end; i = i + 2 | 0) {
      const step = steps[i], entry = index[step >> 5] << 6 | step & 31, start = tables[entry], unit = range >>> 15;
      let added = Math.imul(unit, start);
      low = low + added | 0;
      if (low >>> 0 < added >>> 0) carry(bytes, at);
      range = Math.imul(unit, tables[entry + 1 | 0] - start);
      for (; !(range >>> 24); range <<= 8, low <<= 8) bytes[at] = low >>> 24, at = at + 1 | 0;
      const raw = steps[i + 1 | 0];
      if (!raw) continue;
      range = range >>> (raw & 15) | 0;
      added = Math.imul(range, raw >> 4);
      low = low + added | 0;
      if (low >>> 0 < added >>> 0) carry(bytes, at);
      for (; !(range >>> 24); range <<= 8, low <<= 8) bytes[at] = low >>> 24, at = at + 1 | 0;
    }
    this.low = low;
    this.range = range;
    this.at = at;
    this.writtenTo = stepsEnd;
    if (at > this.end) reject();
  }

  /**
   * Ends the packet with the fewest bytes that decode alike whatever follows them, and returns its length. No packet is
   * therefore the start of another.
   */
  flush(): number {
    this.write();
    const { bytes, low, range } = this;
    const isShort = (-low & MIN_RANGE - 1) + MIN_RANGE <= range >>> 0;
    const last = low + (-low & (isShort ? MIN_RANGE : MIN_RANGE >> 8) - 1) | 0;
    if (last >>> 0 < low >>> 0) carry(bytes, this.at);
    bytes[this.at] = last >>> 24;
    bytes[this.at + 1] = last >>> 16;
    return this.at + (isShort ? 1 : 2);
  }
}

function carry(bytes: Uint8Array, end: number): void {
  while (++bytes[--end] > 255);
}
