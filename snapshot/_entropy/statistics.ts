import { withRoom } from "./arrays.ts";

const SYMBOLS = 31;
/** The numbers of one distribution in `starts` and in `tallies`, as a shift. */
const STRIDE_BITS = 5;
/** All chances are shares of this. */
const SCALE = 1 << 15;
/** A tally is `count << 6 | pending`. Pending symbols join the counts at the next rebuild. */
const PENDING_BITS = 6, MAX_PENDING = 63;
/** Counts are halved above this total, so that old symbols fade. */
const MAX_TOTAL = 900;
/** The last tally of a distribution is `total << 6 | countdown`: its total at the next rebuild, and how far off that is. */
const COUNTDOWN = 31;
const MAX_DISTRIBUTIONS = 0xffff;
/** How many symbols a new distribution inherits from the one that stood in for it. */
const INHERITED_FROM_PRIOR = 6, INHERITED_FROM_SHARED = 32;
/** A shared distribution has something to pass on once it is rebuilt this seldom. */
const MATURE_COUNTDOWN = 16;

/** What statistics start from. Contexts from `firstColumn` on come in columns of `columnSize` that are alike. */
export interface Priors {
  /** The counts of each prior distribution. */
  counts: number[][];
  /** The number of each context's prior distribution. */
  index: Uint16Array;
  firstColumn: number;
  columnSize: number;
}

/**
 * The learned chance of each symbol in each context. A context starts with a prior distribution. In a column it next
 * shares one with its like in all other columns, and gets its own if it is used often.
 */
export class Statistics {
  /** The number of each context's distribution. */
  index: Uint16Array;
  /** For each distribution, where each symbol's share starts, and then the end of the last. */
  starts: Uint16Array;
  tallies: Uint16Array;
  /** The context that each distribution was made for. A shared one has -1 minus the place in a column. */
  owners: number[];
  /** How many columns of contexts there are. */
  readonly columns: number;
  /** How many symbols have been learned. */
  learned = 0;
  /** Set to learn less, for a link whose work and memory no other link shares. */
  isLean = false;

  constructor(readonly priors: Priors, original?: Statistics) {
    const room = priors.counts.length << STRIDE_BITS;
    this.columns = (priors.index.length - priors.firstColumn) / priors.columnSize | 0;
    this.index = (original ?? priors).index.slice();
    this.starts = original?.starts.slice() ?? new Uint16Array(room);
    this.tallies = original?.tallies.slice() ?? new Uint16Array(room);
    this.owners = original?.owners.slice() ?? priors.counts.map(() => 0);
    if (original) this.learned = original.learned, this.isLean = original.isLean;
    else {
      priors.counts.forEach((counts, number) => {
        this.setCounts(number, counts);
        this.#rearm(number);
      });
    }
  }

  clone(): Statistics {
    return new Statistics(this.priors, this);
  }

  /** Learns the first `count` symbols, each as `context << 5 | symbol`. */
  learn({ symbols, count }: { symbols: Int32Array; count: number }): void {
    for (let i = 0; (i = this.#tally(symbols, i, count)) < count;) {
      if (this.#endCountdown(symbols[i] >> 5)) i++;
    }
    this.learned += count;
  }

  /** Makes an empty distribution, puts it to use and returns its number. */
  add(owner: number): number {
    const { index, priors: { firstColumn, columnSize } } = this;
    const number = this.owners.push(owner) - 1;
    this.starts = withRoom(this.starts, number + 1 << STRIDE_BITS);
    this.tallies = withRoom(this.tallies, number + 1 << STRIDE_BITS);
    if (owner >= 0) index[owner] = number;
    else for (let like = firstColumn + ~owner; like < index.length; like += columnSize) index[like] = number;
    return number;
  }

  /** Sets a distribution's counts and pending symbols. Returns false if learning could not have left it so. */
  setCounts(number: number, counts: number[], pending: number[] = []): boolean {
    const { tallies } = this, at = number << STRIDE_BITS;
    counts.forEach((count, symbol) => tallies[at + symbol] = count << PENDING_BITS);
    if (sum(counts) > MAX_TOTAL || sum(pending) >= this.#rebuild(at, sum(counts))) return false;
    pending.forEach((count, symbol) => tallies[at + symbol] += count);
    tallies[at + COUNTDOWN] -= sum(pending);
    return true;
  }

  /** Tallies samples up to the one that ends a countdown, and returns its place. Such a loop needs no call. */
  #tally(samples: Int32Array, from: number, end: number): number {
    const { index, tallies } = this;
    let i = from | 0;
    for (; i < end; i = i + 1 | 0) {
      const sample = samples[i], at = index[sample >> 5] << STRIDE_BITS;
      tallies[at | sample & 31]++;
      if ((--tallies[at | COUNTDOWN] & MAX_PENDING) === 0) break;
    }
    return i;
  }

  /** Returns false if the context has left a prior, and its sample must be tallied again in what takes its place. */
  #endCountdown(context: number): boolean {
    const number = this.index[context];
    if (number < this.priors.counts.length) return this.#leavePrior(number, context) < 0;
    this.#refresh(number, context);
    return true;
  }

  /** A prior never learns. Its countdown is kept at 1, so that `#tally` stops at each sample that falls in it. */
  #rearm(prior: number): void {
    this.tallies[prior << STRIDE_BITS | COUNTDOWN] = 1;
  }

  #leavePrior(prior: number, context: number): number {
    const { firstColumn, columnSize } = this.priors;
    const owner = context < firstColumn ? context : ~((context - firstColumn) % columnSize);
    this.#rearm(prior);
    return this.#inherit(prior, owner, INHERITED_FROM_PRIOR);
  }

  /** Rebuilds a distribution. If it is shared, the last sample's context gets its own, which favours busy ones. */
  #refresh(number: number, context: number): void {
    const at = number << STRIDE_BITS;
    const countdown = this.#rebuild(at, this.tallies[at + COUNTDOWN] >> PENDING_BITS);
    const isMature = countdown >= (this.isLean ? MAX_PENDING : MATURE_COUNTDOWN);
    if (this.owners[number] < 0 && isMature) this.#inherit(number, context, INHERITED_FROM_SHARED);
  }

  /** Makes a distribution in the proportions of another, and returns its number, or -1 if there is no room. */
  #inherit(parent: number, owner: number, weight: number): number {
    if (this.owners.length === MAX_DISTRIBUTIONS) return -1;
    const number = this.add(owner), { starts, tallies } = this;
    const from = parent << STRIDE_BITS, at = number << STRIDE_BITS;
    let total = 0;
    for (let symbol = 0; symbol < SYMBOLS; symbol++) {
      const count = (starts[from + symbol + 1] - starts[from + symbol]) * weight + SCALE * 3 / 4 >> 15;
      tallies[at + symbol] = count << PENDING_BITS;
      total += count;
    }
    this.#rebuild(at, total);
    return number;
  }

  /** Moves the pending symbols to the counts, which makes this total, and works out the shares. Returns the countdown. */
  #rebuild(at: number, total: number): number {
    const { starts, tallies } = this;
    if (total > MAX_TOTAL) total = this.#halve(at);
    // Each symbol counts a 32nd more than it was seen, so that none is impossible.
    const factor = (1 << 30) / (total * 32 + SYMBOLS) | 0;
    let above = 0;
    for (let i = at + SYMBOLS - 1 | 0; i >= at; i = i - 1 | 0) {
      const count = countOf(tallies[i]);
      tallies[i] = count << PENDING_BITS;
      above = above + (count << 5) + 1 | 0;
      starts[i] = SCALE - (Math.imul(above, factor) >> 15);
    }
    starts[at] = 0;
    starts[at + SYMBOLS] = SCALE;
    const countdown = Math.min(1 + (total >> (this.isLean ? 0 : 2)), MAX_PENDING);
    tallies[at + COUNTDOWN] = total + countdown << PENDING_BITS | countdown;
    return countdown;
  }

  /** Returns the new total. */
  #halve(at: number): number {
    const { tallies } = this;
    let total = 0;
    for (let i = at; i < at + SYMBOLS; i++) {
      const count = countOf(tallies[i]) >> 1;
      tallies[i] = count << PENDING_BITS;
      total += count;
    }
    return total;
  }
}

/** A distribution's counts, and the symbols that are pending. */
export function countsOf({ tallies }: Statistics, number: number): { counts: number[]; pending: number[] } {
  const own = [...tallies.subarray(number << STRIDE_BITS, (number << STRIDE_BITS) + SYMBOLS)];
  return { counts: own.map((tally) => tally >> PENDING_BITS), pending: own.map((tally) => tally & MAX_PENDING) };
}

/** A tally's count with its pending symbols. */
function countOf(tally: number): number {
  return (tally >> PENDING_BITS) + (tally & MAX_PENDING);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
