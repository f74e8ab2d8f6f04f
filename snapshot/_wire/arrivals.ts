/** The offsets from the first up to the second. */
export type Range = [number, number];

/** Which bytes of a stream have arrived. Both ends keep one, the sender from the acks. */
export class Arrivals {
  /** All before this offset have arrived. */
  complete = 0;
  /** Those that have arrived after a hole, in order. No two touch. */
  ahead: Range[] = [];

  add(from: number, to: number): void {
    if (from <= this.complete && !this.ahead.length) return void (this.complete = Math.max(this.complete, to));
    const ranges: Range[] = [[0, this.complete]];
    for (const range of [...this.ahead, [from, to] as Range].sort((a, b) => a[0] - b[0])) {
      const last = ranges[ranges.length - 1];
      if (range[0] > last[1]) ranges.push(range);
      else last[1] = Math.max(last[1], range[1]);
    }
    this.complete = ranges.shift()![1];
    this.ahead = ranges;
  }
}

/** The first offset from this one on that has not arrived. */
export function nextMissing({ ahead, complete }: Arrivals, offset: number): number {
  return ahead.find(([from, to]) => from <= offset && offset < to)?.[1] ?? Math.max(offset, complete);
}
