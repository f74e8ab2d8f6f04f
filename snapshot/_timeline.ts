import type { Node } from "./_display.ts";
import type { Blobs } from "./_frame.ts";
import { Shadow } from "./_observer.ts";

/**
 * A sample starts with its tick, the last tick at which it is known to have held, and the tick at which the picture
 * leaves it. Its numbers follow.
 */
export const TICK = 0, HELD_UNTIL = 1, LEFT_AT = 2, NUMBERS = 3;

const NO_ROWS: Float64Array = /* @__PURE__ */ new Float64Array(0);

/** The recent values of one entity, as a ring of samples that are numbered from `first` up to `end`. */
export class Timeline extends Shadow {
  rows: Float64Array = NO_ROWS;
  first = 0;
  end = 0;
  #capacity = 0;
  #blobs: Blobs[] = [];
  #cursor = 0;

  owner: Timeline | undefined = undefined;
  members: Set<Timeline> | undefined = undefined;
  /** It exists from the first of these ticks up to the second. */
  bornAt = -Infinity;
  goneAt = Infinity;
  /** The tick of the last packet that mentioned it. */
  heardAt = -Infinity;
  /** Its node in the sampled world, and the sample which that shows unblended, or -1. */
  copy: Node | undefined = undefined;
  showing = -1;

  rowOf(sample: number): number {
    return sample % this.#capacity * (NUMBERS + this.numbers.length);
  }

  blobsOf(sample: number): Blobs {
    return this.blobs.length ? this.#blobs[sample % this.#capacity] : this.blobs;
  }

  /** The last sample at or before a whole tick, or else the first. */
  seek(tick: number): number {
    let sample = Math.max(this.first, this.#cursor);
    while (sample + 1 < this.end && this.rows[this.rowOf(sample + 1) + TICK] <= tick) sample++;
    while (sample > this.first && this.rows[this.rowOf(sample) + TICK] > tick) sample--;
    return this.#cursor = sample;
  }

  /** Adds the present values. Samples that only ticks before `horizon` need make room. */
  record(tick: number, horizon: number): void {
    if (this.end && this.rows[this.rowOf(this.end - 1) + TICK] === tick) this.end--, this.showing = -1;
    else if (this.end - this.first === this.#capacity) {
      if (this.#capacity > 1 && this.rows[this.rowOf(this.first + 1) + TICK] <= horizon) this.first++;
      else this.#grow();
    }
    const { rows, numbers } = this, row = this.rowOf(this.end);
    rows[row + TICK] = tick;
    for (let i = 0; i < numbers.length; i++) rows[row + NUMBERS + i] = numbers[i];
    if (this.blobs.length) this.#blobs[this.end % this.#capacity] = this.blobs;
    this.end++;
  }

  /** Forgets its past, as if it had had its present values since `tick`. */
  restart(tick: number): void {
    this.first = this.end - 1;
    this.rows[this.rowOf(this.first) + TICK] = this.heardAt = tick;
    this.bornAt = -Infinity;
  }

  #grow(): void {
    const { rows } = this, blobs = this.#blobs, old = this.#capacity, stride = NUMBERS + this.numbers.length;
    const capacity = this.#capacity = old * 2 || 1;
    this.rows = new Float64Array(capacity * stride);
    // A sample's new slot is its old one in one half or the other, so both halves get all.
    this.rows.set(rows);
    this.rows.set(rows, old * stride);
    this.#blobs = blobs.length ? Array.from({ length: capacity }, (_, slot) => blobs[slot % old]) : blobs;
  }
}
