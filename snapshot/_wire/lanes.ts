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
const FIRST_MISS = 2, MAX_MISS = 4096;
/** The code is 0. Or it is far off, and follows whole, as a change or as itself. */
const ZERO = 28, FAR_CHANGE = 29, FAR_CODE = 30;

/** By the leading zeros of a miss's size less 1, its first symbol. Only a size of 0 has no leading zeros. */
const SYMBOLS = /* @__PURE__ */ tableOf(33, (zeros) => zeros ? FIRST_MISS + (32 - zeros) * 2 : EXACT);
/** By symbol: the least size of its misses, and how many raw bits tell the rest. */
const LEAST_SIZES = /* @__PURE__ */ tableOf(ZERO, (symbol) => symbol < FIRST_MISS ? 0 : (1 << (symbol >> 1) >> 2) + 1);
const RAW_BITS = /* @__PURE__ */ tableOf(ZERO, (symbol) => Math.max((symbol >> 1) - 2, 0));

/**
 * A lane of a moving row is still if its last three codes are equal, and it is at 0 or no real number. In a wide row
 * most are. One symbol stands for those among this many lanes: 0 if none changes, and otherwise 1 plus the distance to
 * the first that does.
 */
const RUN = 30;

/** A change of this size or more is a jump, and is not expected again. */
const JUMP = 1 << 19;
/** The trait of a lane that is expected to hold. */
const DISCRETE = -2;

// A moving lane's context is the sum of four parts. These two are looked up by the leading zeros of a number.
const BY_LAST_MISS = /* @__PURE__ */ tableOf(33, (zeros) => Math.min(32 - zeros, 6) * 42);
const BY_LAST_CHANGE = /* @__PURE__ */ tableOf(33, (zeros) => 3 + 3 * ([0, 1, 2, 3, 3, 4, 4][32 - zeros] ?? 5));
const SLOWED_DOWN = 21;
/** By the symbol of the lane before. */
const BY_NEIGHBOUR = /* @__PURE__ */ tableOf(31, (symbol) => symbol === EXACT ? 0 : symbol < 8 ? 1 : 2);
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
  const { columns, traits, farLanes } = layout, last = history.value!.codes, isMoving = offset === MOVING;
  const previous = isMoving ? history.previous : last, earlier = isMoving ? history.earlier : last;
  const pace = isMoving ? history.paceAt(seq) : 0, lastPace = history.pace;
  const symbols = encoder.reserve((end - start) * 2);
  let count = encoder.symbolCount | 0, neighbour = 0, farCount = 0;
  // The lane at which the open run of still lanes starts, and where its symbol stands.
  let runStart = -RUN | 0, runAt = 0;
  encoder.reserveBits(end - start);
  for (let lane = start | 0, stop = endWithin(end, codes, last, previous, earlier); lane < stop; lane = lane + 1 | 0) {
    const code = codes[lane], old = last[lane], before = previous[lane], oldest = earlier[lane], trait = traits[lane];
    if (isMoving && isStill(old, before, oldest, trait)) {
      if (lane >= runStart + RUN) {
        symbols[runAt = count++] = columns[runStart = lane] + STILL + neighbour << 5;
      }
      neighbour = 0;
      if (code === old) continue;
      symbols[runAt] |= lane - runStart + 1;
      runStart = -RUN;
    }
    const lastChange = changeOf(old, before, trait);
    const lastMiss = lastChange - predict(changeOf(before, oldest, trait), lastPace, trait) | 0;
    const context = columns[lane] + offset + neighbour + contextOf(old, lastChange, lastMiss) | 0;

    const change = changeOf(code, old, trait), miss = change - predict(lastChange, pace, trait) | 0;
    const size = sizeOf(miss), isNear = size >>> 0 <= MAX_MISS && (old + change === code || trait > 0);
    let symbol = HELD;
    if (isNear && (code !== 0 || size <= 2)) {
      // Which of these it is cannot be foreseen, so masks take the place of branches.
      const isMiss = -size >> 31, isHeld = isMiss & zeroMaskOf(change);
      symbol = (SYMBOLS[Math.clz32(size - 1)] | (miss ^ lastChange) >>> 31 & isMiss) & ~isHeld | HELD & isHeld;
      const rawBits = RAW_BITS[symbol];
      encoder.reservedBits(size - 1 & (1 << rawBits) - 1, rawBits);
    } else if (code === old) symbol = HELD;
    else if (code === 0) symbol = ZERO;
    else {
      symbol = Math.abs(code - old) < Math.abs(code) ? FAR_CHANGE : FAR_CODE;
      farLanes[farCount++] = lane << 5 | symbol;
    }
    symbols[count++] = context << 5 | symbol;
    neighbour = BY_NEIGHBOUR[symbol];
  }
  encoder.symbolCount = count;
  if (farCount) writeFar(encoder, layout, farCount, codes, last);
}

/** The reverse. It fills those lanes of `codes`. */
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
  const { columns, traits, bounds, farLanes } = layout, last = history.value!.codes, isMoving = offset === MOVING;
  const previous = isMoving ? history.previous : last, earlier = isMoving ? history.earlier : last;
  const pace = isMoving ? history.paceAt(seq) : 0, lastPace = history.pace;
  let neighbour = 0, farCount = 0;
  // The lane before which the open run of still lanes ends, and the one of them that changes.
  let runEnd = 0, changing = -1;
  decoder.reserve((end - start) * 2);
  for (let lane = start | 0, stop = endWithin(end, codes, last, previous, earlier); lane < stop; lane = lane + 1 | 0) {
    const old = codes[lane] = last[lane], before = previous[lane], oldest = earlier[lane], trait = traits[lane];
    if (isMoving && isStill(old, before, oldest, trait)) {
      if (lane >= runEnd) {
        const distance = decoder.reservedSymbol(columns[lane] + STILL + neighbour | 0);
        runEnd = lane + (distance || RUN) | 0;
        changing = lane + distance - 1 | 0;
      }
      neighbour = 0;
      if (lane !== changing) continue;
    }
    const lastChange = changeOf(old, before, trait);
    const lastMiss = lastChange - predict(changeOf(before, oldest, trait), lastPace, trait) | 0;
    const symbol = decoder.reservedSymbol(
      columns[lane] + offset + neighbour + contextOf(old, lastChange, lastMiss) | 0,
    );
    neighbour = BY_NEIGHBOUR[symbol];

    let code = 0;
    if (symbol < ZERO) {
      const size = LEAST_SIZES[symbol] + decoder.bits(RAW_BITS[symbol]) | 0;
      const change = predict(lastChange, pace, trait) + withSign(size, symbol << 31 ^ lastChange) | 0;
      code = old + (change & ~zeroMaskOf(symbol ^ HELD));
      if (trait > 0) code += code < bounds[lane * 2] ? trait : code > bounds[lane * 2 + 1] ? -trait : 0;
    } else if (symbol !== ZERO) {
      farLanes[farCount++] = lane << 5 | symbol;
      continue;
    }
    if (code < bounds[lane << 1] || code > bounds[lane << 1 | 1]) throw MALFORMED;
    codes[lane] = code;
  }
  if (farCount) readFar(decoder, layout, farCount, codes);
}

function writeFar(encoder: Encoder, { columns, farLanes }: Layout, count: number, codes: Codes, last: Codes): void {
  for (let i = 0; i < count; i++) {
    const lane = farLanes[i] >> 5;
    if ((farLanes[i] & 31) === FAR_CODE) encoder.integer(columns[lane] + COLUMN.FAR_CODE, codes[lane]);
    else encoder.integer(columns[lane] + COLUMN.FAR_CHANGE, codes[lane] - last[lane]);
  }
}

function readFar(decoder: Decoder, { columns, bounds, farLanes }: Layout, count: number, codes: Codes): void {
  for (let i = 0; i < count; i++) {
    const lane = farLanes[i] >> 5;
    if ((farLanes[i] & 31) === FAR_CODE) codes[lane] = decoder.integer(columns[lane] + COLUMN.FAR_CODE);
    else codes[lane] += decoder.integer(columns[lane] + COLUMN.FAR_CHANGE);
    if (codes[lane] < bounds[lane * 2] || codes[lane] > bounds[lane * 2 + 1]) refuse();
  }
}

/** The difference of two codes in 32 bits. An angle, whose trait is its number of codes, takes the shorter way. */
function changeOf(to: number, from: number, trait: number): number {
  const change = (to | 0) - (from | 0) | 0;
  if (trait <= 0) return change;
  return change > trait >> 1 ? change - trait : change < -(trait >> 1) ? change + trait : change;
}

/** The change to expect after this one. A discrete lane expects none. */
function predict(change: number, pace: number, trait: number): number {
  const isSmall = change + JUMP >>> 0 < JUMP * 2;
  return isSmall && trait !== DISCRETE ? Math.imul(change, pace) + 32 >> 6 : 0;
}

/** The same end. Looking at the rows before a loop lets an engine check what kind they are only once. */
function endWithin(end: number, a: Codes, b: Codes, c: Codes, d: Codes): number {
  return a.length < end || b.length < end || c.length < end || d.length < end ? 0 : end;
}

function isStill(last: number, previous: number, earlier: number, trait: number): boolean {
  return (trait < 0 || last === 0) && last === previous && previous === earlier;
}

/** A lane that rests at 0 has the first context. */
function contextOf(code: number, lastChange: number, lastMiss: number): number {
  const missSize = sizeOf(lastMiss), hasSlowed = (lastMiss ^ lastChange) >> 31 & -missSize >> 31;
  const context = BY_LAST_MISS[Math.clz32(missSize)] + BY_LAST_CHANGE[Math.clz32(sizeOf(lastChange))] | 0;
  return context + (SLOWED_DOWN & hasSlowed) & ~zeroMaskOf(code | lastChange | lastMiss);
}

/** All ones for 0, and otherwise 0. */
function zeroMaskOf(number: number): number {
  return (number - 1 & ~number) >> 31;
}

function tableOf(length: number, valueAt: (index: number) => number): Uint16Array {
  return Uint16Array.from({ length }, (_, index) => valueAt(index));
}

/** The absolute value, without a branch. */
function sizeOf(number: number): number {
  return withSign(number, number);
}

/** The number, negated if `sign` is negative. */
function withSign(number: number, sign: number): number {
  return (number ^ sign >> 31) - (sign >> 31) | 0;
}
