// The hot loops: rows to steps, steps to rows, and what both sides learn from rows. Each takes a run of entities at
// once and calls nothing that an engine cannot inline, so rare cases are dealt with before or after it.
import { type Coder, reject } from "./_coder.ts";
import type { Mirror } from "./_mirror.ts";
import type { Predictor } from "./_predictor.ts";
import { CONTEXTS, PER_LEVEL } from "./_statistics.ts";
import type { Changes, Track } from "./_track.ts";

/** Entities of one layout, from `start` to `end` in `changes`. The first is coded against `firstRow`. */
export interface Run {
  mirror: Mirror;
  predictor: Predictor;
  changes: Changes;
  start: number;
  end: number;
  firstRow: number;
}

/**
 * Symbols for a code: as predicted, as it was, zero, and what followed this code last time. Then come two, one for
 * each sign, for misses of 1, 2, up to 4, up to 8 and so on to 4096, and last one for a code that is sent after the run.
 */
const EXACT = 0, HELD = 1, ZERO = 2, REPEAT = 3, FIRST_MISS = 4, FAR = 30;

/**
 * A lane's traits are `link << 3 | NARROW | role`. NARROW says that some 32-bit codes are out of its bounds. The axis of
 * a quaternion is coded before the run.
 */
const LINEAR = 0, DISCRETE = 1, WRAPPING = 2, AXIS = 3, NARROW = 4;
export const ROLES = { LINEAR, DISCRETE, WRAPPING, AXIS, NARROW } as const;

/**
 * A lane's state is `step << 12 | movingError << 6 | holdingError`: its last change, and how wide the misses of
 * repeating that change and of standing still have lately been, in quarter bits. Errors above 60 are markers.
 */
const MAX_ERROR = 60, MAX_STEP = 1 << 19, ERRORS = 0xfff, ASLEEP = 63 * 65;
export const STATES = { ERRORS, UNBORN: 61 * 65, NEWBORN: 62 * 65 } as const;

/**
 * A context is a level by the lesser error, a class by the motion, and a class by the lanes before. This gives the
 * level by a state's errors, doubled, plus 1 if moving has the lesser.
 */
const LEVEL_OF = /* @__PURE__ */ Uint16Array.from({ length: ERRORS + 1 }, (_, errors) => {
  const holding = errors & 63, error = Math.min(holding, errors >> 6);
  return 2 * PER_LEVEL * [0, 2, 4, 8, 12, 16, 20, 28, 36, 60, 61, 62, 63].findIndex((top) => error <= top) +
    +(error < holding);
});
const AT_ZERO = 72;
/** By a step's leading zeros, a code of zero, and moving: 0 for no step, 4 sizes each of holding and moving, or zero. */
const MOTION_OF = /* @__PURE__ */ Uint8Array.from({ length: 256 }, (_, i) => {
  const bits = 32 - (i >> 2);
  return i & 2 ? AT_ZERO : bits > 0 ? 8 * ((i & 1 ? 5 : 1) + +(bits > 1) + +(bits > 2) + +(bits > 4)) : 0;
});
/** By the symbol of the lane before: exact, off by one, off by a few, off by many, or held. */
const NEIGHBOUR_OF = /* @__PURE__ */ Int32Array.from(
  { length: 32 },
  (_, symbol) => symbol === HELD ? 4 : symbol < FIRST_MISS ? symbol && 3 : 1 + +(symbol > 5) + +(symbol > 9),
);
const WITH_PARTNER = 5;

/** By the leading zeros of a miss's size less 1, its sign, and whether the code is as it was. */
const SYMBOL_OF = /* @__PURE__ */ Uint8Array.from(
  { length: 256 },
  (_, i) => i < 4 ? EXACT : i & 1 ? HELD : Math.min(FIRST_MISS + (32 - (i >> 2)) * 2 + (i >> 1 & 1), FAR),
);
/** By the leading zeros of a miss's size. */
const ERROR_OF = /* @__PURE__ */ Uint8Array.from({ length: 128 }, (_, zeros) => Math.min((32 - zeros) * 4, MAX_ERROR));
/** By symbol: the least size of its miss, and how many raw bits add to that. */
const LEAST_OF = /* @__PURE__ */ Int32Array.from(
  { length: 32 },
  (_, s) => s < FIRST_MISS ? 0 : (1 << (s >> 1) >> 3) + 1,
);
const RAW_BITS_OF = /* @__PURE__ */ Int32Array.from({ length: 32 }, (_, s) => s < 8 || s >= FAR ? 0 : (s >> 1) - 3);

/** By how much the last 16 lanes missed their own motion. Arrays here exceed 64 bytes, which V8 addresses directly. */
const misses = /* @__PURE__ */ new Int32Array(32);

const KEYS_PER_LANE = CONTEXTS;

/** Returns whether any code is left for after the run. */
export function encodeRun(coder: Coder, run: Run): boolean {
  const { mirror, predictor, changes: { tracks, rows, tick, frame: { codes } } } = run;
  const { values, states, traits } = predictor;
  const width = predictor.width | 0, firstKey = predictor.key | 0;
  const steps = coder.reserve(width * (run.end - run.start));
  let end = coder.stepsEnd | 0, hasFar = false;
  for (let start = run.start | 0, i = start, stop = run.end | 0; i < stop; i++) {
    const track = tracks[i], at = rows[i] | 0, row = (i === start ? run.firstRow : track.row) | 0;
    const memory = memoryOf(track, mirror), ratio = ratioOf(tick - track.tick, track.span);
    for (let lane = 0, neighbour = 0; lane < width; lane++) {
      const trait = traits[lane];
      if ((trait & 3) === AXIS) continue;
      const last = values[row + lane | 0], value = codes[at + lane | 0];
      const key = firstKey + Math.imul(lane, KEYS_PER_LANE) | 0;
      const state = remembered(states[row + lane | 0], memory), lastLow = last | 0;
      if (!(state | trait >> 3) && value === last) {
        steps[end] = key + idleContextOf(lastLow) + neighbour << 5;
        steps[end + 1 | 0] = misses[lane & 15] = neighbour = 0;
        end = end + 2 | 0;
        continue;
      }
      const far = (trait & 3) === WRAPPING ? shortest(value - last, values, lane) : value - last, change = far | 0;
      const level = LEVEL_OF[state & ERRORS], drift = driftOf(state, level, ratio);
      let guess = drift;
      if (trait >> 3 && (state & 63) <= MAX_ERROR) {
        const hint = misses[lane - (trait >> 3) & 15];
        guess = guess + correctionOf(hint, trait) | 0;
        neighbour = partnerClassOf(hint);
      }

      // Misses are signed along the motion, so that slowing down looks alike in both directions.
      const flip = state >> 31, miss = (change - guess ^ flip) - flip | 0, excess = abs(miss) - 1 | 0;
      let symbol = SYMBOL_OF[(Math.clz32(excess) << 2 | miss >>> 31 << 1 | Math.clz32(change) >> 5) & 255];
      let surprise = change - drift << 12 >> 12;
      if (value === 0 && symbol > FIRST_MISS + 1) symbol = ZERO;
      else if (value === traits[successorOf(lane, lastLow, width)] && symbol > FIRST_MISS + 3) symbol = REPEAT;
      else if (symbol === FAR || change !== far) symbol = FAR, hasFar = true, surprise = 0;
      const rawBits = RAW_BITS_OF[symbol & 31];
      steps[end] = key + contextOf(state, level, lastLow) + neighbour << 5 | symbol;
      steps[end + 1 | 0] = (excess & ~(-1 << rawBits)) << 4 | rawBits;
      end = end + 2 | 0;
      misses[lane & 15] = surprise;
      neighbour = NEIGHBOUR_OF[symbol & 31];
    }
  }
  coder.stepsEnd = end;
  return hasFar;
}

export function decodeRun(coder: Coder, run: Run): boolean {
  const { mirror, predictor, changes: { tracks, rows, tick, frame: { codes } } } = run;
  const { values, states, traits } = predictor;
  const width = predictor.width | 0, firstKey = predictor.key | 0;
  const steps = coder.reserve(width * (run.end - run.start));
  const { bytes, statistics: { tables, index } } = coder, byteEnd = coder.end | 0;
  let low = coder.low | 0, range = coder.range | 0, byte = coder.at | 0;
  let end = coder.stepsEnd | 0, hasFar = false, isBad = false;
  for (let start = run.start | 0, i = start, stop = run.end | 0; i < stop; i++) {
    const track = tracks[i], at = rows[i] | 0, row = (i === start ? run.firstRow : track.row) | 0;
    const memory = memoryOf(track, mirror), ratio = ratioOf(tick - track.tick, track.span);
    for (let lane = 0, neighbour = 0; lane < width; lane++) {
      const trait = traits[lane], last = values[row + lane | 0];
      if ((trait & 3) === AXIS) {
        codes[at + lane | 0] = last;
        continue;
      }
      const state = remembered(states[row + lane | 0], memory), lastLow = last | 0;
      let key = firstKey + Math.imul(lane, KEYS_PER_LANE) | 0, drift = 0, guess = 0;
      if (state | trait >> 3) {
        const level = LEVEL_OF[state & ERRORS];
        guess = drift = driftOf(state, level, ratio);
        if (trait >> 3 && (state & 63) <= MAX_ERROR) {
          const hint = misses[lane - (trait >> 3) & 15];
          guess = guess + correctionOf(hint, trait) | 0;
          neighbour = partnerClassOf(hint);
        }
        key = key + contextOf(state, level, lastLow) + neighbour | 0;
      } else key = key + idleContextOf(lastLow) + neighbour | 0;

      const table = index[key] << 6, unit = range >>> 15;
      let symbol = 0, below = 0, above = Math.imul(unit, tables[table | 1]);
      if (!(state | guess) && low >>> 0 < above >>> 0 && above >>> 24) {
        // A lane at rest that stays so, which is the most common case.
        range = above;
        codes[at + lane | 0] = last;
        steps[end] = key << 5;
        steps[end + 1 | 0] = misses[lane & 15] = neighbour = 0;
        end = end + 2 | 0;
        continue;
      }
      while (above >>> 0 <= low >>> 0) {
        if (symbol === FAR) {
          isBad = true;
          break;
        }
        symbol = symbol + 1 | 0;
        below = above;
        above = Math.imul(unit, tables[table + symbol + 1 | 0]);
      }
      low = low - below | 0;
      range = above - below | 0;
      for (; !(range >>> 24); range <<= 8) low = low << 8 | (byte < byteEnd ? bytes[byte] : 0), byte = byte + 1 | 0;
      const rawBits = RAW_BITS_OF[symbol & 31];
      steps[end] = key << 5 | symbol;
      steps[end + 1 | 0] = rawBits;
      end = end + 2 | 0;
      neighbour = NEIGHBOUR_OF[symbol & 31];

      let size = LEAST_OF[symbol & 31];
      if (rawBits) {
        range = range >>> rawBits | 0;
        const raw = (low >>> 0) / (range >>> 0) | 0;
        if (raw >>> rawBits) isBad = true;
        low = low - Math.imul(range, raw) | 0;
        for (; !(range >>> 24); range <<= 8) low = low << 8 | (byte < byteEnd ? bytes[byte] : 0), byte = byte + 1 | 0;
        size = size + raw | 0;
      }
      const negate = symbol << 31 >> 31 ^ state >> 31, unlessHeld = (Math.clz32(symbol ^ HELD) >> 5) - 1 | 0;
      let change = guess + (size ^ negate) - negate & unlessHeld, value = last + change;
      if (symbol >> 1 === ZERO >> 1) {
        value = symbol === ZERO ? 0 : traits[successorOf(lane, lastLow, width)];
        change = ((trait & 3) === WRAPPING ? shortest(value - last, values, lane) : value - last) | 0;
      } else if (symbol === FAR) hasFar = true, value = values[lane << 1], change = drift;
      else if ((trait & 3) === WRAPPING) value = wrapped(value, values, lane);
      if (trait & NARROW || (value | 0) !== value) {
        isBad ||= !(value >= values[lane << 1] && value <= values[lane << 1 | 1]);
      }
      codes[at + lane | 0] = value;
      misses[lane & 15] = change - drift << 12 >> 12;
    }
  }
  if (isBad || byte > byteEnd + 3) reject();
  coder.low = low;
  coder.range = range;
  coder.at = byte;
  coder.stepsEnd = end;
  return hasFar;
}

/** Learns the rows of the known entities in a run. Their quaternions' axes must agree already. */
export function learnRun(
  { mirror, predictor, changes: { tracks, rows, tick, frame: { codes } }, start, end }: Run,
): void {
  const { values, states, traits } = predictor, width = predictor.width | 0;
  for (let i = start | 0, stop = end | 0; i < stop; i++) {
    const track = tracks[i], at = rows[i] | 0, row = track.row | 0;
    if (row < 0) continue;
    const memory = memoryOf(track, mirror), ratio = ratioOf(tick - track.tick, track.span);
    for (let lane = 0; lane < width; lane++) {
      const value = codes[at + lane | 0], last = values[row + lane | 0];
      let state = states[row + lane | 0];
      if (!state && value === last) continue;
      state = (state & 63) > MAX_ERROR ? 0 : state & memory;
      const role = traits[lane] & 3;
      const far = role === WRAPPING ? shortest(value - last, values, lane) : value - last;
      let change = far | 0, isSmooth = role & 1 ^ 1;
      if (change !== far || change + MAX_STEP >>> 20) change = -MAX_STEP, isSmooth = 0;
      const size = abs(change), holdingError = (state & 63) + ERROR_OF[Math.clz32(size) & 127] >> 1;
      const movingError = isSmooth
        ? (state >> 6 & 63) + ERROR_OF[Math.clz32(abs(change - scaled(state >> 12, ratio) | 0)) & 127] >> 1
        : holdingError;
      states[row + lane | 0] = change << 12 | movingError << 6 | holdingError;
      values[row + lane | 0] = value;
      if (size > 3) traits[successorOf(lane, last | 0, width)] = value;
    }
  }
}

/** By how much each linear lane of an entity misses its own motion. */
export function missesOf({ mirror, predictor, changes }: Run, i: number, into: Int32Array): void {
  const { values, states, traits, width } = predictor, track = changes.tracks[i], at = changes.rows[i];
  const memory = memoryOf(track, mirror), ratio = ratioOf(changes.tick - track.tick, track.span);
  for (let lane = 0; lane < width; lane++) {
    const state = states[track.row + lane] & memory, drift = driftOf(state, LEVEL_OF[state & ERRORS], ratio);
    into[lane] = (traits[lane] & 3) === LINEAR ? changes.frame.codes[at + lane] - values[track.row + lane] - drift : 0;
  }
}

export function isFar(step: number): boolean {
  return (step & 31) === FAR;
}

/** The bits of its states that still count. An entity that rested has lost its steps, and after a while all. */
function memoryOf({ heardAt, row }: Track, { completeAt, commits }: Mirror): number {
  return heardAt >= completeAt || row < 0 ? -1 : commits - heardAt < 3 ? ERRORS : 0;
}

function remembered(state: number, memory: number): number {
  return memory ? state & memory : ASLEEP;
}

function contextOf(state: number, level: number, code: number): number {
  return (level >> 1) + MOTION_OF[(Math.clz32(abs(state >> 12)) << 2 | Math.clz32(code) >> 5 << 1 | level & 1) & 255] |
    0;
}

function idleContextOf(code: number): number {
  return Math.imul(Math.clz32(code) >> 5, AT_ZERO);
}

/** The last step, if repeating it has lately been better than standing still. */
function driftOf(state: number, level: number, ratio: number): number {
  return scaled(state >> 12 & level << 31 >> 31, ratio);
}

function correctionOf(hint: number, trait: number): number {
  return Math.imul(hint, trait >> 7) + 8 >> 4;
}

function partnerClassOf(hint: number): number {
  return WITH_PARTNER + (0 - abs(hint) >>> 31) + (3 - abs(hint) >>> 31) | 0;
}

/** How many steps of `span` ticks fit in `elapsed`, in 64ths, up to 32. */
function ratioOf(elapsed: number, span: number): number {
  return elapsed === span ? 64 : Math.min(elapsed * 64 / span + 0.5, 2048) | 0;
}

function scaled(step: number, ratio: number): number {
  return Math.imul(step, ratio) + 32 >> 6;
}

/** Where `traits` holds the code that last replaced this one in this lane. */
function successorOf(lane: number, code: number, width: number): number {
  return width + (lane << 6 | code & 63) | 0;
}

function abs(value: number): number {
  return (value ^ value >> 31) - (value >> 31) | 0;
}

function shortest(change: number, bounds: Float64Array, lane: number): number {
  const size = bounds[lane << 1 | 1] - bounds[lane << 1] + 1;
  return change - Math.floor(change / size + 0.5) * size;
}

function wrapped(code: number, bounds: Float64Array, lane: number): number {
  const min = bounds[lane << 1], size = bounds[lane << 1 | 1] - min + 1;
  return code - Math.floor((code - min) / size) * size;
}
