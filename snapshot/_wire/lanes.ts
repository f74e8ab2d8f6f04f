// Each lane is coded as how far its code misses a prediction: that its last change happens again. The model sees the
// low 32 bits of each code. These loops take most of a packet's time. So they make no call that an engine could not
// inline, and their constants are private, as engines fold only those into a loop.
import { type Decoder, refuse } from "../_entropy/decoder.ts";
import type { Encoder } from "../_entropy/encoder.ts";
import { COLUMN } from "../_model/contexts.ts";
import type { History } from "../_model/history.ts";
import type { Layout } from "../_model/layout.ts";
import type { Codes } from "../_model/value.ts";

/** The code is as predicted, or else as it was. */
const EXACT = 0, HELD = 1;
/** Then come two symbols for each width of a miss: one along the last change, and one against it. */
const FIRST_MISS = 2, MAX_MISS = 4096;
/** The code is 0. Or it is far off, and follows whole, as a change or as itself. */
const ZERO = 28, FAR_CHANGE = 29, FAR_CODE = 30;

/** By the width of a miss's size less 1: how many of its bits follow raw. Its highest is known to be set. */
const RAW_BITS = /* @__PURE__ */ Uint8Array.from({ length: 13 }, (_, width) => Math.max(width - 1, 0));
/** By symbol, the smallest size of its misses. */
const LEAST_SIZES = /* @__PURE__ */ Int32Array.from(
  { length: ZERO },
  (_, symbol) => symbol < FIRST_MISS ? 0 : (1 << (symbol - FIRST_MISS >> 1) >> 1) + 1,
);

/** A change of this size or more is a jump, and is not expected again. */
const JUMP = 1 << 19;

// A moving lane's context is the sum of four parts. These two are looked up by the leading zeros of a number.
const BY_LAST_MISS = /* @__PURE__ */ Uint16Array.from({ length: 33 }, (_, zeros) => Math.min(32 - zeros, 6) * 63);
const BY_LAST_CHANGE = /* @__PURE__ */ Uint8Array.from(
  { length: 33 },
  (_, zeros) => 3 + 3 * ([0, 1, 2, 3, 3, 4, 4][32 - zeros] ?? 5),
);
const SLOWED_DOWN = 21, SPED_UP = 42;
/** By the symbol of the lane before. */
const BY_NEIGHBOUR = /* @__PURE__ */ Uint8Array.from(
  { length: 31 },
  (_, symbol) => symbol === 0 ? 0 : symbol < 4 ? 1 : 2,
);
const MOVING = COLUMN.MOVING, AT_ZERO = 0, AT_REST = 3;

/**
 * Writes the lanes from `start` up to `end` of the row that follows a history in packet `seq`: a symbol for each, and
 * then the codes that are far off. `offset` is where in each column its contexts start.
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
  const { columns, traits } = layout, last = history.value!.codes, isMoving = offset === MOVING;
  const previous = isMoving ? history.previous : last, earlier = isMoving ? history.earlier : last;
  const pace = isMoving ? history.paceAt(seq) : 0, lastPace = history.pace;
  const symbols = encoder.reserve(end - start), first = encoder.symbolCount - start | 0;
  let neighbour = 0, hasFar = false;
  encoder.reserveBits(end - start);
  for (let lane = start; lane < end; lane++) {
    const code = codes[lane],
      old = last[lane],
      before = previous[lane],
      column = columns[lane] + offset + neighbour | 0;
    if (code === old && old === before && before === earlier[lane]) {
      symbols[first + lane | 0] = column + contextOf(old, 0, 0) << 5 | EXACT;
      neighbour = 0;
      continue;
    }
    const trait = traits[lane], lastChange = changeOf(old, before, trait);
    const lastMiss = lastChange - predict(changeOf(before, earlier[lane], trait), lastPace, trait) | 0;

    const change = changeOf(code, old, trait), miss = change - predict(lastChange, pace, trait) | 0;
    const size = sizeOf(miss), isNear = size >>> 0 <= MAX_MISS && (old + change === code || trait > 0);
    let symbol = EXACT;
    if (isNear && miss === 0) symbol = EXACT;
    else if (code === old) symbol = HELD;
    else if (isNear && (code !== 0 || size <= 2)) {
      const width = 32 - Math.clz32(size - 1), rawBits = RAW_BITS[width];
      symbol = FIRST_MISS + width * 2 + ((miss ^ lastChange) >>> 31);
      encoder.reservedBits(size - 1 & (1 << rawBits) - 1, rawBits);
    } else if (code === 0) symbol = ZERO;
    else {
      symbol = Math.abs(code - old) < Math.abs(code) ? FAR_CHANGE : FAR_CODE;
      hasFar = true;
    }
    symbols[first + lane | 0] = column + contextOf(old, lastChange, lastMiss) << 5 | symbol;
    neighbour = BY_NEIGHBOUR[symbol];
  }
  encoder.symbolCount = first + end;
  if (hasFar) writeFar(encoder, layout, start, end, codes, last);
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
  const { columns, traits, bounds } = layout, last = history.value!.codes, isMoving = offset === MOVING;
  const previous = isMoving ? history.previous : last, earlier = isMoving ? history.earlier : last;
  const pace = isMoving ? history.paceAt(seq) : 0, lastPace = history.pace;
  let neighbour = 0, hasFar = false;
  decoder.reserve(end - start);
  for (let lane = start; lane < end; lane++) {
    const old = last[lane], before = previous[lane], trait = traits[lane];
    let lastChange = 0, lastMiss = 0;
    if (old !== before || before !== earlier[lane]) {
      lastChange = changeOf(old, before, trait);
      lastMiss = lastChange - predict(changeOf(before, earlier[lane], trait), lastPace, trait) | 0;
    }
    const symbol = decoder.reservedSymbol(
      columns[lane] + offset + neighbour + contextOf(old, lastChange, lastMiss) | 0,
    );
    neighbour = BY_NEIGHBOUR[symbol];
    if ((symbol | lastChange) === 0 || symbol === HELD) {
      codes[lane] = old;
      continue;
    }
    let code = 0;
    if (symbol < ZERO) {
      const rawBits = RAW_BITS[symbol >> 1 ? symbol - FIRST_MISS >> 1 : 0],
        size = LEAST_SIZES[symbol] + decoder.bits(rawBits) | 0;
      code = old + (predict(lastChange, pace, trait) + withSign(size, symbol << 31 ^ lastChange) | 0);
      if (trait > 0) code += code < bounds[lane * 2] ? trait : code > bounds[lane * 2 + 1] ? -trait : 0;
    } else if (symbol !== ZERO) {
      hasFar = true;
      continue;
    }
    if (code < bounds[lane * 2] || code > bounds[lane * 2 + 1]) refuse();
    codes[lane] = code;
  }
  if (hasFar) readFar(decoder, layout, start, end, codes, last);
}

function writeFar(encoder: Encoder, { columns }: Layout, start: number, end: number, codes: Codes, last: Codes): void {
  for (let lane = start, at = encoder.symbolCount - (end - start); lane < end; lane++, at++) {
    const symbol = encoder.symbols[at] & 31;
    if (symbol === FAR_CHANGE) encoder.integer(columns[lane] + COLUMN.FAR_CHANGE, codes[lane] - last[lane]);
    if (symbol === FAR_CODE) encoder.integer(columns[lane] + COLUMN.FAR_CODE, codes[lane]);
  }
}

function readFar(
  decoder: Decoder,
  { columns, bounds }: Layout,
  start: number,
  end: number,
  codes: Codes,
  last: Codes,
): void {
  for (let lane = start, at = decoder.symbolCount - (end - start); lane < end; lane++, at++) {
    const symbol = decoder.symbols[at] & 31;
    if (symbol === FAR_CHANGE) codes[lane] = last[lane] + decoder.integer(columns[lane] + COLUMN.FAR_CHANGE);
    if (symbol === FAR_CODE) codes[lane] = decoder.integer(columns[lane] + COLUMN.FAR_CODE);
    if (codes[lane] < bounds[lane * 2] || codes[lane] > bounds[lane * 2 + 1]) refuse();
  }
}

/** The difference of two codes in 32 bits. An angle, whose trait is its number of codes, takes the shorter way. */
function changeOf(to: number, from: number, trait: number): number {
  const change = (to | 0) - (from | 0) | 0;
  if (trait <= 0) return change;
  return change > trait >> 1 ? change - trait : change < -(trait >> 1) ? change + trait : change;
}

/** The change to expect after this one. A discrete lane, whose trait is negative, expects none. */
function predict(change: number, pace: number, trait: number): number {
  const isSmall = change + JUMP >>> 0 < JUMP * 2;
  return isSmall && trait >= 0 ? Math.imul(change, pace) + 32 >> 6 : 0;
}

function contextOf(code: number, lastChange: number, lastMiss: number): number {
  if ((lastChange | lastMiss) === 0) return code === 0 ? AT_ZERO : AT_REST;
  const trend = lastMiss === 0 ? 0 : (lastMiss ^ lastChange) < 0 ? SLOWED_DOWN : SPED_UP;
  return BY_LAST_MISS[Math.clz32(sizeOf(lastMiss))] + BY_LAST_CHANGE[Math.clz32(sizeOf(lastChange))] + trend;
}

/** The absolute value, without a branch. */
function sizeOf(number: number): number {
  return withSign(number, number);
}

/** The number, negated if `sign` is negative. */
function withSign(number: number, sign: number): number {
  return (number ^ sign >> 31) - (sign >> 31) | 0;
}
