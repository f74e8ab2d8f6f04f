import { withRoom } from "./_arrays.ts";

// Engines fold a module's private constants into its hot loops, but load an exported one at each use. So the loops
// here and in the coders spell out what the exported ones say.

/** A column's contexts: 13 levels of 80 for its codes, then those of everything else. */
export const PER_LEVEL = 80;
export const OTHER = 13 * PER_LEVEL;
export const CONTEXTS = OTHER + 24;

/**
 * A table is 64 numbers. The first 32 are where each of its 31 symbols starts, on a scale that ends at 2^15. Then
 * comes a tally for each symbol, `count << 6 | pending`, and last how many more symbols it takes before it is rebuilt.
 */
const TABLE = 64, SYMBOLS = 31, SCALE = 1 << 15, TALLIES = 32, COUNTDOWN = 63;
const MAX_PENDING = 63, MAX_TOTAL = 900;

/** Table 0 makes symbol 0 certain, for raw bits. Then comes one for each level, and one for the other contexts. */
const FIXED_TABLES = 15;
const MAX_TABLES = 0xffff;

/** How many occurrences a new table inherits from the one that stood in for it. */
const INHERITED_BY_SHARED = 10, INHERITED_BY_OWN = 16;
/** A shared table lets keys move out once it is rebuilt this seldom, and so has something to pass on. */
const MATURE = 40;

/** The usual width of a miss at each level, in bits. */
const LEVEL_BITS = [0, 0.5, 1, 1.5, 2.5, 3.5, 4.5, 6, 8, 11, 7, 3, 3];

/**
 * How often each symbol came up in each context. A key is `column * CONTEXTS + context`, and key 0 is for raw bits.
 * A key starts with a fixed table, then shares one with the same context in all columns, and gets its own if it is
 * used often.
 */
export class Statistics {
  tables: Uint16Array = new Uint16Array((FIXED_TABLES + 16) * TABLE);
  /** The number of each key's table. */
  declare index: Uint16Array;
  /** The key that each learned table was made for. A shared one has the key in column 0. */
  owners: number[] = Array(FIXED_TABLES).fill(-1);

  constructor(columns: number) {
    const index = this.index = new Uint16Array(columns * CONTEXTS);
    for (let context = 0; context < CONTEXTS; context++) index[CONTEXTS + context] = 1 + context / PER_LEVEL;
    for (let key = 2 * CONTEXTS; key < index.length; key += CONTEXTS) index.copyWithin(key, CONTEXTS, 2 * CONTEXTS);
    const { tables } = this;
    tables[1] = SCALE;
    for (let level = 0, table = TABLE; table < FIXED_TABLES * TABLE; level++, table += TABLE) {
      for (let symbol = 0; symbol < SYMBOLS; symbol++) {
        const distance = (symbol < 4 ? 0 : symbol - 2 >> 1) - LEVEL_BITS[level];
        const weight = level < LEVEL_BITS.length ? (symbol ? 0.4 : 1) / (1 + distance * distance) : 1 / (1 + symbol);
        tables[table + TALLIES + symbol] = 1 + weight * 120 << 6;
      }
      this.rebuild(table);
      tables[table + COUNTDOWN] = 1;
    }
  }

  /** A lesson is `key << 5 | symbol`. They stand `stride` apart. */
  learn(lessons: Int32Array, from: number, to: number, stride: number): void {
    for (let at = from; (at = tally(this.tables, this.index, lessons, at, to, stride)) < to; at += stride) {
      const key = lessons[at] >> 5, number = this.index[key], table = number * TABLE;
      const hasRoom = this.owners.length < MAX_TABLES;
      if (number < FIXED_TABLES) {
        const context = key % CONTEXTS, { tables } = this;
        tables[table + TALLIES + (lessons[at] & 31)]--;
        tables[table + COUNTDOWN] = 1;
        if (!hasRoom) continue;
        this.#inherit(table, context < OTHER ? context : key, INHERITED_BY_SHARED);
        at -= stride;
      } else {
        this.rebuild(table);
        // The key that a shared table's countdown ends on moves out, which favours frequent keys and needs no counters.
        const isMature = this.tables[table + COUNTDOWN] >= MATURE;
        if (this.owners[number] !== key && isMature && hasRoom) this.#inherit(table, key, INHERITED_BY_OWN);
      }
    }
  }

  /** The probability that a lesson's symbol has now. */
  chanceOf(lesson: number): number {
    const at = this.index[lesson >> 5] * TABLE + (lesson & 31);
    return (this.tables[at + 1] - this.tables[at]) / SCALE;
  }

  clone(): Statistics {
    const { tables, index, owners } = this;
    return Object.assign(new Statistics(2), { tables: tables.slice(), index: index.slice(), owners: [...owners] });
  }

  /** Passes the learned tables through `exchange`. If `isNew`, this has none yet, and makes those that it is given. */
  exchange(exchange: (value: number) => number, isNew: boolean): void {
    const count = Math.min(exchange(this.owners.length), MAX_TABLES);
    for (let number = FIXED_TABLES; number < count; number++) {
      const owner = exchange(this.owners[number]), table = number * TABLE;
      if (isNew) this.#add(owner);
      const { tables } = this;
      for (let at = table + TALLIES; at < table + COUNTDOWN; at++) {
        tables[at] = exchange(tables[at] >> 6) << 6 | tables[at] & 63;
      }
      if (isNew) this.rebuild(table);
      for (let at = table + TALLIES; at < table + TABLE; at++) {
        tables[at] = exchange(tables[at] & 63) & 63 | tables[at] & ~63;
      }
    }
  }

  /** Moves pending symbols to the counts, and works out the starts. They depend on nothing but the counts. */
  rebuild(table: number): void {
    const { tables } = this, tallies = table + TALLIES;
    let total = 0;
    for (let at = tallies; at < tallies + SYMBOLS; at++) {
      const count = (tables[at] >> 6) + (tables[at] & 63);
      tables[at] = count << 6;
      total += count;
    }
    if (total > MAX_TOTAL) {
      total = 0;
      for (let at = tallies; at < tallies + SYMBOLS; at++) total += (tables[at] = tables[at] >> 7 << 6) >> 6;
    }
    // Each symbol counts a sixteenth of an occurrence more, so that none is impossible.
    const factor = (1 << 30) / (total * 16 + SYMBOLS) | 0;
    for (let symbol = SYMBOLS - 1, above = 0; symbol > 0; symbol--) {
      above += (tables[tallies + symbol] >> 2) + 1;
      tables[table + symbol] = SCALE - (Math.imul(above, factor) >> 15);
    }
    tables[table + SYMBOLS] = SCALE;
    tables[table + COUNTDOWN] = Math.min(1 + (total >> 2), MAX_PENDING);
  }

  /** Makes a table for `owner` with the proportions of another. */
  #inherit(from: number, owner: number, weight: number): void {
    const table = this.#add(owner), { tables } = this;
    for (let symbol = 0; symbol < SYMBOLS; symbol++) {
      tables[table + TALLIES + symbol] = (tables[from + symbol + 1] - tables[from + symbol]) * weight / SCALE + 0.7 <<
        6;
    }
    this.rebuild(table);
  }

  #add(owner: number): number {
    const { index } = this, number = this.owners.push(owner) - 1;
    this.tables = withRoom(this.tables, (number + 1) * TABLE);
    if (owner >= CONTEXTS) index[owner] = number;
    else for (let key = Math.max(0, owner) + CONTEXTS; key < index.length; key += CONTEXTS) index[key] = number;
    return number * TABLE;
  }
}

/** Tallies lessons until one ends its table's countdown, and returns where that one stands. */
function tally(
  tables: Uint16Array,
  index: Uint16Array,
  lessons: Int32Array,
  at: number,
  to: number,
  stride: number,
): number {
  for (; at < to; at += stride) {
    const lesson = lessons[at], table = index[lesson >> 5] << 6;
    if (!table) continue;
    tables[table | TALLIES | lesson & 31]++;
    if (!--tables[table | COUNTDOWN]) break;
  }
  return at;
}
