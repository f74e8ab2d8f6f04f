import { withRoom } from "./_arrays.ts";

/** A table is a count for each of 31 symbols, then their total: one cache line. */
export const TABLE = 32;
export const TOTAL = 31;

/** A column's contexts: 13 levels of 80 for its codes, then those of everything else. */
export const PER_LEVEL = 80;
export const LEVELS = 13;
export const OTHER = LEVELS * PER_LEVEL;
export const CONTEXTS = OTHER + 24;

/** The first symbol that stands for a miss of the prediction. Each size of miss has two, one for each sign. */
export const FIRST_MISS = 4;

/** What one occurrence adds to a count. Every count is 1 more than a multiple of it, so no symbol is impossible. */
export const STEP = 16;
const TOTAL_LIMIT = 1024 * STEP;

/** How many occurrences a new table inherits from the one that stood in for it. */
const INHERITED_BY_SHARED = 10;
const INHERITED_BY_OWN = 24;

/** A column's context gets a table of its own after about this many uses. */
const PROMOTION_PERIOD = 61;
/** Where the tables that learn begin, after the fixed ones. */
export const FIRST_LEARNED = (LEVELS + 2) * TABLE;
const MAX_TABLES = 1 << 15;

/** The usual width of a miss at each level, in bits. */
const LEVEL_BITS = [0, 0.5, 1, 1.5, 2.5, 3.5, 4.5, 6, 8, 11, 7, 3, 3];

/**
 * How often each symbol came up in each context. A key is `column * CONTEXTS + context`. Until a key has a table it
 * borrows that of the same context in column 0, which all columns share, or else a fixed one.
 */
export class Statistics {
  counts: Uint16Array = fixedTables();
  /** Where the next table goes. */
  end: number = FIRST_LEARNED;
  /** The number of each key's table, or 0. */
  readonly index: Uint16Array;
  /** How many symbols were learned in borrowed tables. */
  borrowed = 0;

  constructor(columns: number) {
    this.index = new Uint16Array(columns * CONTEXTS);
  }

  tableOf(key: number): number {
    return TABLE * (this.index[key] || this.index[key %= CONTEXTS] || 1 + (key / PER_LEVEL | 0));
  }

  /** A lesson is `key * TABLE + symbol`. */
  learn(lessons: Int32Array, count: number): void {
    for (let i = 0; i < count; i++) {
      const key = lessons[i] >> 5;
      countSymbol(TABLE * (this.index[key] || this.#promote(key)), lessons[i] & 31, this.counts);
    }
  }

  /** Writes a table at `to` with the proportions of the one that `key` uses now. */
  inherit(key: number, to: number, weight: number = INHERITED_BY_SHARED): void {
    const from = this.tableOf(key);
    const counts = this.counts = withRoom(this.counts, to + TABLE);
    const scale = weight / counts[from + TOTAL];
    let total = 0;
    for (let i = 0; i < TOTAL; i++) total += counts[to + i] = 1 + STEP * (counts[from + i] * scale + 0.7 | 0);
    counts[to + TOTAL] = total;
  }

  /** Picks the table that learns for a key without one. Chance favours the frequent keys, and needs no counters. */
  #promote(key: number): number {
    const context = key % CONTEXTS;
    const hasRoom = this.end < MAX_TABLES * TABLE;
    const isOwn = hasRoom && (context >= OTHER || ++this.borrowed % PROMOTION_PERIOD === 0);
    if (!isOwn && this.index[context]) return this.index[context];
    this.inherit(key, this.end, isOwn && context < OTHER ? INHERITED_BY_OWN : INHERITED_BY_SHARED);
    this.end += TABLE;
    return this.index[isOwn ? key : context] = this.end / TABLE - 1;
  }
}

export function countSymbol(table: number, symbol: number, counts: Uint16Array): void {
  counts[table + symbol] += STEP;
  if ((counts[table + TOTAL] += STEP) < TOTAL_LIMIT) return;
  let total = 0;
  for (let i = table; i < table + TOTAL; i++) total += counts[i] = 1 + (counts[i] >> 1 & -STEP);
  counts[table + TOTAL] = total;
}

/** Table 0 is unused, then comes one for each level, and last one that favours small symbols. */
function fixedTables(): Uint16Array {
  const counts = new Uint16Array(FIRST_LEARNED);
  for (let level = 0; level <= LEVELS; level++) {
    const table = (level + 1) * TABLE;
    for (let symbol = 0; symbol < TOTAL; symbol++) {
      const distance = (symbol < FIRST_MISS ? 0 : symbol - FIRST_MISS + 2 >> 1) - LEVEL_BITS[level];
      const weight = level === LEVELS ? 1 / (1 + symbol) : (symbol ? 0.4 : 1) / (1 + distance * distance);
      counts[table + TOTAL] += counts[table + symbol] = 8 + weight * 1000 | 0;
    }
  }
  return counts;
}
