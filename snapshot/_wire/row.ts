// A row is coded lane by lane, as how far each code misses a prediction: that the lane's last change happens again.
// The model sees the low 32 bits of each code. Its constants are private, as engines fold only those into a loop.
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
const AT_ZERO = 0, AT_REST = 3;

/**
 * Writes `codes`, which follow `last`. `offset` is the row's place in each column. A moving row has a `history`, and
 * comes at this `pace`.
 */
export function writeRow(
  encoder: Encoder,
  { width, columns, traits }: Layout,
  codes: Codes,
  last: Codes,
  offset: number,
  history: History | undefined,
  pace: number,
): void {
  const previous = history ? history.previous : last, earlier = history ? history.earlier : last;
  const lastPace = history ? history.pace : 0;
  let symbols = encoder.reserve(width * 2), count = encoder.symbolCount, neighbour = 0;
  for (let lane = 0; lane < width; lane++) {
    const code = codes[lane], old = last[lane], trait = traits[lane];
    const lastChange = changeOf(old, previous[lane], trait);
    const lastMiss = lastChange - predict(changeOf(previous[lane], earlier[lane], trait), lastPace, trait) | 0;
    const context = columns[lane] + offset + contextOf(old, lastChange, lastMiss) + neighbour | 0;

    const change = changeOf(code, old, trait), miss = change - predict(lastChange, pace, trait) | 0;
    const size = sizeOf(miss), isNear = size >>> 0 <= MAX_MISS && (old + change === code || trait > 0);
    let symbol = EXACT;
    if (isNear && miss === 0) symbol = EXACT;
    else if (code === old) symbol = HELD;
    else if (isNear && (code !== 0 || size <= 2)) {
      const bits = 32 - Math.clz32(size - 1);
      symbol = FIRST_MISS + bits * 2 + ((miss ^ lastChange) >>> 31);
      if (bits > 1) encoder.bits(size - 1 & (1 << bits - 1) - 1, bits - 1);
    } else symbol = code === 0 ? ZERO : Math.abs(code - old) < Math.abs(code) ? FAR_CHANGE : FAR_CODE;
    symbols[count++] = context << 5 | symbol;
    neighbour = BY_NEIGHBOUR[symbol];

    if (symbol < FAR_CHANGE) continue;
    encoder.symbolCount = count;
    encoder.integer(farContextOf(columns[lane], symbol), symbol === FAR_CHANGE ? code - old : code);
    ({ symbols, symbolCount: count } = encoder);
  }
  encoder.symbolCount = count;
}

/** The reverse. It gives `last` itself if no code differs. */
export function readRow(
  decoder: Decoder,
  { width, columns, traits, bounds }: Layout,
  last: Codes,
  offset: number,
  history: History | undefined,
  pace: number,
): Codes {
  const previous = history ? history.previous : last, earlier = history ? history.earlier : last;
  const lastPace = history ? history.pace : 0;
  let codes = last, neighbour = 0;
  decoder.reserve(width * 2);
  for (let lane = 0; lane < width; lane++) {
    const old = last[lane], trait = traits[lane];
    const lastChange = changeOf(old, previous[lane], trait);
    const lastMiss = lastChange - predict(changeOf(previous[lane], earlier[lane], trait), lastPace, trait) | 0;
    const context = columns[lane] + offset + contextOf(old, lastChange, lastMiss) + neighbour | 0;

    const symbol = decoder.reservedSymbol(context);
    neighbour = BY_NEIGHBOUR[symbol];
    let code = 0;
    if (symbol === HELD) continue;
    if (symbol < ZERO) {
      let change = predict(lastChange, pace, trait);
      if (symbol !== EXACT) {
        const bits = symbol - FIRST_MISS >> 1;
        const size = bits > 1 ? (1 << bits - 1) + decoder.bits(bits - 1) + 1 : bits + 1;
        change = change + withSign(size, symbol << 31 ^ lastChange) | 0;
      }
      if (change === 0) continue;
      code = old + change;
      if (trait > 0) code += code < bounds[lane * 2] ? trait : code > bounds[lane * 2 + 1] ? -trait : 0;
    } else if (symbol !== ZERO) {
      code = decoder.integer(farContextOf(columns[lane], symbol)) + (symbol === FAR_CHANGE ? old : 0);
    }
    if (code < bounds[lane * 2] || code > bounds[lane * 2 + 1]) refuse();
    if (codes === last) codes = last.slice();
    codes[lane] = code;
  }
  return codes;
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

function farContextOf(column: number, symbol: number): number {
  return column + (symbol === FAR_CHANGE ? COLUMN.FAR_CHANGE : COLUMN.FAR_CODE);
}

/** The absolute value, without a branch. */
function sizeOf(number: number): number {
  return withSign(number, number);
}

/** The number, negated if `sign` is negative. */
function withSign(number: number, sign: number): number {
  return (number ^ sign >> 31) - (sign >> 31) | 0;
}
