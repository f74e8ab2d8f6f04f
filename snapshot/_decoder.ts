import { Coder, reject } from "./_coder.ts";
import { decodeRun, type Run } from "./_rows.ts";

const MIN_RANGE = 1 << 24;

/** Its `low` is how far the packet's bytes lie above the encoder's. Bytes past the end read as 0. */
export class Decoder extends Coder {
  readonly isWriting = false;

  start(marked: boolean, end: number, bytes: Uint8Array): void {
    this.begin(marked, end);
    this.bytes = bytes;
    let low = 0;
    for (const last = this.at + 4; this.at < last; this.at++) low = low << 8 | (this.at < end ? bytes[this.at] : 0);
    this.low = marked ? low & MIN_RANGE - 1 : low;
  }

  step(key: number, _value: number, count: number): number {
    const { bytes, end } = this;
    let { low, range, at } = this, value = 0;
    if (count) {
      range = range >>> 15 << 15 - count;
      value = (low >>> 0) / range | 0;
      if (value >> count) reject();
      low = low - Math.imul(range, value) | 0;
    } else {
      const { tables, index } = this.statistics, table = index[key] << 6, unit = range >>> 15;
      while (value < 30 && Math.imul(unit, tables[table + value + 1]) >>> 0 <= low >>> 0) value++;
      low = low - Math.imul(unit, tables[table + value]) | 0;
      range = Math.imul(unit, tables[table + value + 1] - tables[table + value]);
    }
    if (low >>> 0 >= range >>> 0 || at > end + 3) reject();
    for (; !(range >>> 24); range <<= 8, at++) low = low << 8 | (at < end ? bytes[at] : 0);
    this.low = low;
    this.range = range;
    this.at = at;
    const steps = this.reserve(1);
    steps[this.stepsEnd] = count ? 0 : key << 5 | value;
    steps[this.stepsEnd + 1] = count;
    this.stepsEnd += 2;
    return value;
  }

  run(run: Run): boolean {
    return decodeRun(this, run);
  }

  /** Rejects a packet that is shorter or longer than the encoder's `flush` would have made it. */
  expectEnd(): void {
    const low = this.low >>> 0, range = this.range >>> 0, flushed = this.end + 4 - this.at;
    const grain = flushed === 1 ? MIN_RANGE : MIN_RANGE >> 8, withoutLast = low - this.bytes[this.end - 1] * grain;
    if (flushed < 1 || flushed > 2 || low + grain > range) reject();
    if (flushed === 2 && withoutLast >= 0 && withoutLast + MIN_RANGE <= range) reject();
  }
}
