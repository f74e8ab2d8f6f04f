// Each lane is coded as how far its code misses a prediction: that its last change happens again. The model sees the
// low 32 bits of each code. These loops take most of a packet's time. So they make no call that an engine could not
// inline, and their constants are private, as engines fold only those into a loop.
import { type Decoder, MALFORMED, refuse } from "../_entropy/decoder.ts";
import type { Encoder } from "../_entropy/encoder.ts";
import { COLUMN } from "../_model/contexts.ts";
import type { History } from "../_model/history.ts";
import type { Layout } from "../_model/layout.ts";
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
/** By symbol, the least size of its misses. */
const LEAST_SIZES = /* @__PURE__ */ tableOf(ZERO, (symbol) => symbol < FIRST_MISS ? 0 : (1 << (symbol >> 1) >> 2) + 1);

/**
 * A lane of a moving row is still if its last three codes are equal, and it is at 0 or no real number. In a wide row
 * most are. One symbol stands for those among this many lanes: 0 if none changes, and otherwise 1 plus the distance to
 * the first that does.
 */
const RUN = 30;

/** A change of this size or more is a jump, and is not expected again. */
const JUMP = 1 << 19;
/** The kinds of lane, as a layout has them. An angle takes the shorter way, and a discrete lane is expected to hold. */
const REAL = 0, DISCRETE = 2, ANGLE = 3;

// A moving lane's context is the sum of three parts. The first two are looked up by the leading zeros of a size.
const BY_LAST_MISS = /* @__PURE__ */ tableOf(66, (index) => Math.min(32 - (index >> 1), 6) * 42 + (index & 1) * 21);
const BY_LAST_CHANGE = /* @__PURE__ */ tableOf(33, (zeros) => 3 + 3 * ([0, 1, 2, 3, 3, 4, 4][32 - zeros] ?? 5));
/** By the symbol of the lane before. */
const BY_NEIGHBOUR = /* @__PURE__ */ tableOf(32, (symbol) => symbol === EXACT ? 0 : symbol < 8 ? 1 : 2);
const MOVING = COLUMN.MOVING, STILL = COLUMN.STILL;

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
  const { lanes } = layout, last = history.value!.codes, isMoving = offset === MOVING;
  const previous = isMoving ? history.previous : last, earlier = isMoving ? history.earlier : last;
  const pace = isMoving ? history.paceAt(seq) | 0 : 0, lastPace = history.pace | 0, base = offset | 0;
  const stop = endWithin(end, codes, last, previous, earlier), symbols = encoder.reserveRow(end - start);
  let count = encoder.symbolCount | 0, neighbour = 0, farCount = 0;
  // The lane at which the open run of still lanes starts, and where its symbol stands.
  let runStart = -RUN | 0, runAt = 0;
  for (let lane = start | 0; lane < stop; lane = lane + 1 | 0) {
    const code = codes[lane], old = last[lane], low = old | 0, before = previous[lane] | 0;
    const kind = lanes[lane] & 3, column = (lanes[lane] >> 2) + neighbour | 0;
    let change = (code | 0) - low | 0, lastChange = low - before | 0, changeBefore = before - (earlier[lane] | 0) | 0;
    if ((lastChange | changeBefore) === 0 && isMoving && (kind !== REAL || low === 0)) {
      if (lane >= runStart + RUN) {
        symbols[runAt = count] = column + STILL << 5;
        count = count + 1 | 0;
        runStart = lane;
      }
      neighbour = 0;
      if (code === old) continue;
      symbols[runAt] |= lane - runStart + 1;
      runStart = -RUN;
    }
    if (kind === ANGLE) {
      change = shortest(change, layout.turns[lane]);
      lastChange = shortest(lastChange, layout.turns[lane]);
      changeBefore = shortest(changeBefore, layout.turns[lane]);
    }
    const context = column + base + contextOf(low, lastChange, lastChange - predict(changeBefore, lastPace, kind) | 0) |
      0;

    const miss = along(change - predict(lastChange, pace, kind) | 0, lastChange);
    let symbol = HELD;
    if (miss + MAX_MISS >>> 0 <= 2 * MAX_MISS && isWithin31Bits(code, old)) {
      symbol = SYMBOLS[miss + MAX_MISS | 0];
      if (symbol >= FIRST_WITH_RAW_BITS && change !== 0) {
        const rawBits = (symbol >> 1) - 2;
        if (code === 0) symbol = ZERO;
        else encoder.reservedBits(sizeOf(miss) - 1 & (1 << rawBits) - 1, rawBits);
      } else symbol = change === 0 && miss !== 0 ? HELD : symbol;
    } else if (code === old) symbol = HELD;
    else if (code === 0) symbol = ZERO;
    else {
      symbol = Math.abs(code - old) < Math.abs(code) ? FAR_CHANGE : FAR_CODE;
      layout.farLanes[farCount++] = lane << 5 | symbol;
    }
    symbols[count] = context << 5 | symbol;
    count = count + 1 | 0;
    neighbour = BY_NEIGHBOUR[symbol & 31];
  }
  encoder.symbolCount = count;
  if (farCount) writeFar(encoder, layout, farCount, codes, last);
}

/** The reverse. It changes those lanes of `codes`, which start as the history's last ones. */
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
  const { lanes, bounds } = layout, last = history.value!.codes, isMoving = offset === MOVING;
  const previous = isMoving ? history.previous : last, earlier = isMoving ? history.earlier : last;
  const pace = isMoving ? history.paceAt(seq) | 0 : 0, lastPace = history.pace | 0, base = offset | 0;
  const stop = endWithin(end, codes, last, previous, earlier);
  let neighbour = 0, farCount = 0;
  // The lane before which the open run of still lanes ends, and the one of them that changes.
  let runEnd = 0, changing = -1;
  decoder.reserve((end - start) * 2);
  for (let lane = start | 0; lane < stop; lane = lane + 1 | 0) {
    const old = last[lane], low = old | 0, before = previous[lane] | 0;
    const kind = lanes[lane] & 3, column = (lanes[lane] >> 2) + neighbour | 0;
    let lastChange = low - before | 0, changeBefore = before - (earlier[lane] | 0) | 0;
    if ((lastChange | changeBefore) === 0 && isMoving && (kind !== REAL || low === 0)) {
      if (lane >= runEnd) {
        const distance = decoder.reservedSymbol(column + STILL | 0);
        runEnd = lane + (distance || RUN) | 0;
        changing = lane + distance - 1 | 0;
      }
      neighbour = 0;
      if (lane !== changing) continue;
    }
    if (kind === ANGLE) {
      lastChange = shortest(lastChange, layout.turns[lane]);
      changeBefore = shortest(changeBefore, layout.turns[lane]);
    }
    const context = column + base + contextOf(low, lastChange, lastChange - predict(changeBefore, lastPace, kind) | 0) |
      0;

    const symbol = decoder.reservedSymbol(context);
    let code = 0;
    neighbour = BY_NEIGHBOUR[symbol & 31];
    if (symbol === HELD) continue;
    if (symbol < ZERO) {
      const size = LEAST_SIZES[symbol] + (symbol < FIRST_WITH_RAW_BITS ? 0 : decoder.bits((symbol >> 1) - 2)) | 0;
      code = old + (predict(lastChange, pace, kind) + along(size, symbol << 31 ^ lastChange) | 0);
      if (kind === ANGLE) code += code < 0 ? layout.turns[lane] : code >= layout.turns[lane] ? -layout.turns[lane] : 0;
    } else if (symbol !== ZERO) {
      layout.farLanes[farCount++] = lane << 5 | symbol;
      continue;
    }
    if (code < bounds[lane << 1] || code > bounds[lane << 1 | 1]) throw MALFORMED;
    codes[lane] = code;
  }
  if (farCount) readFar(decoder, layout, farCount, codes);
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

/** The change to expect after this one. */
function predict(change: number, pace: number, kind: number): number {
  return change + JUMP >>> 20 === 0 && kind !== DISCRETE ? Math.imul(change, pace) + 32 >> 6 : 0;
}

/** A lane that rests at 0 has the first context. */
function contextOf(code: number, lastChange: number, lastMiss: number): number {
  if ((code | lastChange | lastMiss) === 0) return 0;
  const hasSlowed = along(lastMiss, lastChange) >>> 31;
  return BY_LAST_MISS[Math.clz32(sizeOf(lastMiss)) << 1 | hasSlowed] + BY_LAST_CHANGE[Math.clz32(sizeOf(lastChange))] |
    0;
}

/** The number, negated if the direction is negative. */
function along(number: number, direction: number): number {
  return (number ^ direction >> 31) - (direction >> 31) | 0;
}

function sizeOf(number: number): number {
  return along(number, number);
}

/** The change of an angle with this many codes, the shorter way round. */
function shortest(change: number, turn: number): number {
  return change > turn >> 1 ? change - turn | 0 : change < -(turn >> 1) ? change + turn | 0 : change;
}

/** Whether the low bits of two codes tell their whole difference. Halves keep an engine from slow integer checks. */
function isWithin31Bits(a: number, b: number): boolean {
  return Math.abs(a * 0.5 - b * 0.5) < 0x3fffffff;
}

/** The same end. Looking at the rows before a loop lets an engine check what kind they are only once. */
function endWithin(end: number, a: Codes, b: Codes, c: Codes, d: Codes): number {
  return a.length < end || b.length < end || c.length < end || d.length < end ? 0 : end;
}

function tableOf(length: number, valueAt: (index: number) => number): Uint16Array {
  return new Uint16Array(length).map((_, index) => valueAt(index));
}
