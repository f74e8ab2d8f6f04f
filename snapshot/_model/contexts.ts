// The one table of contexts. Each thing that is coded has a block of them, and these are the places within a block.
import type { Priors } from "../_entropy/statistics.ts";

/** The block of the packet itself, which is the first. */
export const PACKET = {
  FLAGS: 0,
  SEQ: 1,
  TICK: 2,
  TABLE: 3,
  SPAWNS_AFTER: 4,
  FRAGMENT: 5,
  SIZE: 6,
} as const;

/** The block of a table. */
export const TABLE = {
  RANK: 0,
  LIFE: 1,
  /** Plus how many packets the entry has rested. */
  ACTION: 2,
  /** Plus the operation before. */
  OPERATION: 6,
  ALL_UPDATE: 14,
  SIZE: 15,
} as const;

/** The block of a field that is not numeric. */
export const FIELD = {
  CHANGE: 0,
  NEW: 1,
  LENGTH: 2,
  OFFSET: 3,
  RUN: 4,
  /** The place of a known string, the growth of a typed array, or the tag of an element. */
  WORD: 5,
  /** Plus twice the edit before, plus 1 at the end of the old elements. */
  EDIT: 6,
  SIZE: 16,
} as const;

/** The block of a lane, called its column. The predictor adds up to 97 to `MOVING`, and up to 1 to the next four. */
export const COLUMN = {
  MOVING: 0,
  /** Plus 2 for each packet of rest after the first, up to three. */
  WAKING: 98,
  NEWBORN: 106,
  NEW: 108,
  NEW_LIKE_TEMPLATE: 110,
  FAR_CHANGE: 112,
  FAR_CODE: 113,
  STILL: 114,
  SIZE: 115,
} as const;

/** How many of a column's moving contexts have one level. */
const PER_LEVEL = 14;

/** The likeliest width of a miss in half bits: for each level, then after a rest or a birth, then for a new value. */
const LIKELY_HALF_BITS = [0, 1, 2, 3, 5, 8, 12, 6, 12];
const AFTER_REST = 7, FOR_NEW = 8, FOR_FAR = 9, FOR_OTHERS = 10;

/** What is assumed of a schema's symbols before any are seen. The columns follow all other blocks. */
export function priorsOf(firstColumn: number, columns: number): Priors {
  const countsOf = (count: (symbol: number) => number) => Array.from({ length: 31 }, (_, symbol) => count(symbol) | 0);
  const counts = LIKELY_HALF_BITS.map((likely) =>
    countsOf((symbol) => {
      const distance = (symbol < 2 ? 0 : symbol - 2 & ~1) - likely;
      return 1 + (symbol ? 192 : 480) / (4 + distance * distance);
    })
  );
  // A new value is often far from all that is known, and then has some 14 bits.
  counts[FOR_NEW].splice(28, 3, 12, 16, 40);
  counts[FOR_NEW][0] = 80;
  counts.push(countsOf((symbol) => 1 + 480 / (8 + (symbol - 26) * (symbol - 26))));
  counts.push(countsOf((symbol) => 1 + 120 / (1 + symbol)));

  const index = new Uint16Array(firstColumn + columns * COLUMN.SIZE).fill(FOR_OTHERS);
  for (let column = firstColumn; column < index.length; column += COLUMN.SIZE) {
    for (let level = 0; level < AFTER_REST; level++) {
      index.fill(level, column + level * PER_LEVEL, column + (level + 1) * PER_LEVEL);
    }
    index.fill(AFTER_REST, column + COLUMN.WAKING, column + COLUMN.NEW);
    index.fill(FOR_NEW, column + COLUMN.NEW, column + COLUMN.FAR_CHANGE);
    index.fill(FOR_FAR, column + COLUMN.FAR_CHANGE, column + COLUMN.STILL);
  }
  return { counts, index, firstColumn, columnSize: COLUMN.SIZE };
}
