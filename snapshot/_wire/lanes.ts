// Each lane is coded as how far its code misses a prediction: that its last change happens again. The model sees the
// low 32 bits of each code.
//
// These loops take most of a packet's time. They, and the other hot loops of this package, are written for the engine:
// - `| 0` keeps a number a 32-bit integer, which spares a check for overflow.
// - `=== undefined` and `=== true` are one comparison, where a test for truth has to try every falsy value.
// - A choice that no processor could foresee is made with a mask, and not with a branch.
// - Every call can be inlined, and constants are private, as only those are folded into a loop.
import { type Decoder, MALFORMED, refuse } from "../_entropy/decoder.ts";
import type { Encoder } from "../_entropy/encoder.ts";
import { COLUMN } from "../_model/contexts.ts";
import type { History } from "../_model/history.ts";
import { type Layout, TRAIT } from "../_model/layout.ts";
import type { Codes } from "../_model/value.ts";

/** The code is as predicted, or else as it was. */
const EXACT = 0, HELD = 1;
/** Then come two symbols for each width of a miss's size less 1: one along the last change, and one against it. */
const FIRST_MISS = 2, FIRST_WITH_RAW_BITS = 6, MAX_MISS = 4096;
/** The code is 0. Or it is far off, and follows whole, as a change or as itself. */
const ZERO = 28, FAR_CHANGE = 29, FAR_CODE = 30;

/** By a miss along the last change, from -4096 up: its symbol. */
const SYMBOLS = /* @__PURE__ */ tableOf(2 * MAX_MISS + 1, (index) => {
  const miss = index - MAX_MISS;
  return miss ? FIRST_MISS + 2 * (32 - Math.clz32(Math.abs(miss) - 1)) + (miss < 0 ? 1 : 0) : EXACT;
});
/** By symbol, the least size of its misses, and how many raw bits follow it. */
const LEAST_SIZES = /* @__PURE__ */ tableOf(64, (symbol) => symbol < FIRST_MISS ? 0 : (1 << (symbol >> 1) >> 2) + 1);
const RAW_BITS = /* @__PURE__ */ tableOf(64, (symbol) => symbol < ZERO ? Math.max(0, (symbol >> 1) - 2) : 0);

/** One symbol stands for the still ones among this many lanes: 0 if none changes, or 1 plus the distance to the first. */
const RUN = 30;

/** By the leading zeros of a lane's last miss and last change, and by whether it slowed: its context. */
const BY_MOTION = /* @__PURE__ */ tableOf(33 << 7, (index) => {
  const level = Math.min(32 - (index >> 7), 6), speed = [0, 1, 2, 3, 3, 4, 4, 5, 5][32 - (index >> 1 & 63)] ?? 6;
  return level ? level * 14 + (index & 1) * 7 + speed : 1 + speed;
});
const { MOVING, STILL } = COLUMN, { IS_REAL, WRAPS, COLUMN_BITS } = TRAIT;

/**
 * Writes the lanes from `start` up to `end` of the row that follows a history in packet `seq`: their symbols, and then
 * the codes that are far off. `offset` is where in each column its contexts start.
 */
export function writeLanes(
  encoder: Encoder,
  layout: Layout,
  start: number,
  end: number,
  codes: Codes,
  history: History,
  offset: number,
  seq: number,
): void {
  const symbols = encoder.reserve(end - start << 1), { traits } = layout, base = offset | 0;
  const last = history.value!.codes;
  let { previous, earlier } = history, pace = 0;
  if (base === MOVING) pace = history.paceAt(seq) | 0;
  else previous = earlier = last;
  let count = encoder.symbolCount | 0, farCount = 0;
  // The lane before which the open run of still lanes ends, and where its symbol stands.
  let runEnd = 0, runAt = 0;
  for (let lane = start | 0; lane < end; lane = lane + 1 | 0) {
    const code = codes[lane], old = last[lane], before = previous[lane], first = earlier[lane], trait = traits[lane];
    if (base === MOVING && isStill(trait, old, before, first)) {
      if (lane >= runEnd) {
        symbols[runAt = count] = (trait & COLUMN_BITS) + STILL << 5;
        count = count + 1 | 0;
        runEnd = lane + RUN | 0;
      }
      if (code === old) continue;
      symbols[runAt] |= lane + RUN + 1 - runEnd;
      runEnd = 0;
    }

    const difference = code - old;
    let change = difference | 0, lastChange = changeOf(before, old), changeBefore = changeOf(first, before);
    if (trait & WRAPS) {
      const turn = layout.turns[lane];
      change = shortest(change, turn);
      lastChange = shortest(lastChange, turn);
      changeBefore = shortest(changeBefore, turn);
    }
    const miss = along(change - predict(trait, lastChange, pace) | 0, lastChange);
    let symbol = HELD;
    if ((difference | 0) === difference && miss + MAX_MISS >>> 0 <= 2 * MAX_MISS) {
      // A code that has not changed is `HELD`, which is 1, unless that was predicted.
      const moves = maskOf(change);
      symbol = SYMBOLS[miss + MAX_MISS | 0] & moves | +(miss !== 0) & ~moves;
      if (symbol >= FIRST_WITH_RAW_BITS) {
        const rawBits = (symbol >> 1) - 2;
        if (code === 0) symbol = ZERO;
        else encoder.reservedBits(sizeOf(miss) - 1 & (1 << rawBits) - 1, rawBits);
      }
    } else if (code === old) symbol = HELD;
    else if (code === 0) symbol = ZERO;
    else {
      symbol = Math.abs(difference) < Math.abs(code) ? FAR_CHANGE : FAR_CODE;
      layout.farLanes[farCount++] = lane << 5 | symbol;
    }
    symbols[count] = (trait & COLUMN_BITS) + base + contextOf(trait, old, lastChange, changeBefore) << 5 | symbol;
    count = count + 1 | 0;
  }
  encoder.symbolCount = count;
  if (farCount !== 0) writeFar(encoder, layout, farCount, codes, last);
}

/** The reverse of `writeLanes`. It changes those lanes of `codes`, which start as the history's last ones. */
export function readLanes(
  decoder: Decoder,
  layout: Layout,
  start: number,
  end: number,
  codes: Codes,
  history: History,
  offset: number,
  seq: number,
): void {
  decoder.reserve(end - start << 1);
  const { traits, bounds } = layout, base = offset | 0;
  let { previous, earlier } = history, pace = 0, farCount = 0;
  if (base === MOVING) pace = history.paceAt(seq) | 0;
  else previous = earlier = codes;
  // The lane before which the open run of still lanes ends, and the one of them that changes.
  let runEnd = 0, changing = -1;
  for (let lane = start | 0, stop = endWithin(end, codes, previous, earlier); lane < stop; lane = lane + 1 | 0) {
    const old = codes[lane], before = previous[lane], first = earlier[lane], trait = traits[lane];
    let context: number = STILL, lastChange = 0;
    if (base === MOVING && isStill(trait, old, before, first) && lane !== changing) {
      if (lane < runEnd) continue;
    } else {
      let changeBefore = changeOf(first, before);
      lastChange = changeOf(before, old);
      if (trait & WRAPS) {
        lastChange = shortest(lastChange, layout.turns[lane]);
        changeBefore = shortest(changeBefore, layout.turns[lane]);
      }
      context = contextOf(trait, old, lastChange, changeBefore);
    }

    // One call reads a run's symbol too, as an engine would not inline a second.
    const symbol = decoder.reservedSymbol((trait & COLUMN_BITS) + base + context | 0);
    if (context === STILL) {
      runEnd = lane + (symbol === 0 ? RUN : symbol) | 0;
      changing = lane + symbol - 1 | 0;
      // If this very lane is the one that changes, the loop takes it again.
      if (changing === lane) lane = lane - 1 | 0;
      continue;
    }
    let code = 0;
    if (symbol < ZERO) {
      const size = LEAST_SIZES[symbol] + decoder.bits(RAW_BITS[symbol]) | 0;
      // An odd symbol is a miss against the last change.
      const miss = along(size, symbol << 31 ^ lastChange);
      const change = predict(trait, lastChange, pace) + miss & maskOf(symbol ^ HELD);
      // Adding would have V8 check that both sides are safe integers.
      code = old - (0 - change | 0);
      if (trait & WRAPS) code += code < 0 ? layout.turns[lane] : code >= layout.turns[lane] ? -layout.turns[lane] : 0;
    } else if (symbol !== ZERO) {
      layout.farLanes[farCount++] = lane << 5 | symbol;
      continue;
    }
    if (code < bounds[lane << 1] || code > bounds[lane << 1 | 1]) throw MALFORMED;
    codes[lane] = code;
  }
  if (farCount !== 0) readFar(decoder, layout, farCount, codes);
}

function writeFar(encoder: Encoder, layout: Layout, count: number, codes: Codes, last: Codes): void {
  for (let i = 0; i < count; i++) {
    const lane = layout.farLanes[i] >> 5, column = layout.columnOf(lane);
    if ((layout.farLanes[i] & 31) === FAR_CODE) encoder.integer(column + COLUMN.FAR_CODE, codes[lane]);
    else encoder.integer(column + COLUMN.FAR_CHANGE, codes[lane] - last[lane]);
  }
}

function readFar(decoder: Decoder, layout: Layout, count: number, codes: Codes): void {
  for (let i = 0; i < count; i++) {
    const lane = layout.farLanes[i] >> 5, column = layout.columnOf(lane);
    if ((layout.farLanes[i] & 31) === FAR_CODE) codes[lane] = decoder.integer(column + COLUMN.FAR_CODE);
    else codes[lane] += decoder.integer(column + COLUMN.FAR_CHANGE);
    if (codes[lane] < layout.bounds[lane * 2] || codes[lane] > layout.bounds[lane * 2 + 1]) refuse();
  }
}

/** A lane is still if its last three codes are equal, and it is at 0 or no real number. In a wide row most are. */
function isStill(trait: number, old: number, before: number, first: number): boolean {
  return ((trait & IS_REAL) === 0 || old === 0) && old === before && old === first;
}

function changeOf(from: number, to: number): number {
  return (to | 0) - (from | 0) | 0;
}

/** The change to expect after this one, which is none if the lane is discrete. A pace is in 64ths. */
function predict(trait: number, change: number, pace: number): number {
  return Math.imul(change & trait >> 31, pace) + 32 >> 6;
}

/** A lane that has not moved has context 1, or 0 if it is at 0. */
function contextOf(trait: number, code: number, lastChange: number, changeBefore: number): number {
  const lastMiss = lastChange - (changeBefore & trait >> 31) | 0, hasSlowed = (lastMiss ^ lastChange) >>> 31;
  const motion = Math.clz32(sizeOf(lastMiss)) << 7 | Math.clz32(sizeOf(lastChange)) << 1 | hasSlowed;
  return BY_MOTION[motion] - +((code | lastChange | changeBefore) === 0) | 0;
}

/** The number, negated if the direction is negative. */
function along(number: number, direction: number): number {
  return (number ^ direction >> 31) - (direction >> 31) | 0;
}

/** All ones, unless the number is 0. */
function maskOf(number: number): number {
  return (number | 0 - number) >> 31;
}

function sizeOf(number: number): number {
  return along(number, number);
}

/** The change of an angle with this many codes, the shorter way round. */
function shortest(change: number, turn: number): number {
  return change > turn >> 1 ? change - turn | 0 : change < -(turn >> 1) ? change + turn | 0 : change;
}

/** Returns `end` as it is. Reading the rows' lengths before a loop lets an engine check their kind only once. */
function endWithin(end: number, a: Codes, b: Codes, c: Codes): number {
  return end & ~((a.length | b.length | c.length) >> 31);
}

function tableOf(length: number, valueAt: (index: number) => number): Uint16Array {
  return new Uint16Array(length).map((_, index) => valueAt(index));
}
