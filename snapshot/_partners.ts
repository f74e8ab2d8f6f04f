/** How many of the lanes before it a lane may take as its partner. */
const REACH = 8;
const ROWS_PER_CHOICE = 32;
const EARLY_PERIOD = 7, LATE_PERIOD = 61, SETTLED = 4 * ROWS_PER_CHOICE;
const MIN_CORRELATION_SQUARED = 0.15;

/** Gains are in units of 1 / GAIN_UNIT, and the sums in units of 1 / SUM_UNIT. */
const GAIN_UNIT = 16;
const SUM_UNIT = 16;

/**
 * Finds lanes that miss their predictions together, such as the left and right eye or the axes of a hinge, so that the
 * first one's miss can correct the prediction of the second.
 */
export class Partners {
  declare readonly traits: Int32Array;
  /** For each lane and distance, weighted sums of own × other, other² and own². The last entry counts rows. */
  declare readonly sums: Int32Array;
  /** The row to observe. */
  declare readonly misses: Int32Array;

  /** A lane's link, `gain << 4 | distance`, is kept above the low three bits of its trait. */
  constructor(traits: Int32Array, width: number) {
    this.traits = traits;
    this.misses = new Int32Array(width);
    this.sums = new Int32Array(width * REACH * 3 + 1);
  }

  /** One row in so many is observed. */
  get period(): number {
    return this.sums[this.sums.length - 1] < SETTLED ? EARLY_PERIOD : LATE_PERIOD;
  }

  observe(): void {
    const { misses, sums } = this;
    for (let lane = 1; lane < misses.length; lane++) {
      const own = misses[lane];
      if (!own) continue;
      for (let distance = 1, at = lane * REACH * 3; distance <= REACH && distance <= lane; distance++, at += 3) {
        const other = misses[lane - distance];
        // The weight caps what one row can add, so that a teleport does not outvote the rest.
        const weight = SUM_UNIT / (own * own + other * other + 2);
        sums[at] += own * other * weight | 0;
        sums[at + 1] += other * other * weight | 0;
        sums[at + 2] += own * own * weight | 0;
      }
    }
    if (++sums[sums.length - 1] % ROWS_PER_CHOICE === 0) this.#choose();
  }

  #choose(): void {
    const { traits, sums } = this;
    for (let lane = 0, at = 0; lane < this.misses.length; lane++) {
      let best = MIN_CORRELATION_SQUARED;
      traits[lane] &= 7;
      for (let distance = 1; distance <= REACH; distance++) {
        const gain = sums[at] / (sums[at + 1] + SUM_UNIT);
        const score = gain * sums[at] / (sums[at + 2] + 2 * SUM_UNIT);
        if (score > best) traits[lane] = gain * GAIN_UNIT << 7 | distance << 3 | traits[lane] & 7;
        best = Math.max(best, score);
        for (const end = at + 3; at < end; at++) sums[at] = sums[at] * 7 / 8;
      }
    }
  }
}
