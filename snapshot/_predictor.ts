import { RowPool, withRoom } from "./_arrays.ts";
import { type Coder, reject } from "./_coder.ts";
import type { Layout } from "./_layout.ts";
import { GAIN_UNIT, Partners } from "./_partners.ts";
import { CONTEXTS, FIRST_MISS, OTHER, PER_LEVEL } from "./_statistics.ts";

/** Symbols for a code: as predicted, as it was, zero, what followed this code last time, and the two escapes. */
const EXACT = 0, HELD = 1, ZERO = 2, REPEAT = 3, FAR = 28, ABSOLUTE = 29;

/** How a lane is predicted. */
const LINEAR = 0, WRAPPING = 1, DISCRETE = 2, AXIS = 3;

/**
 * A lane's state is `step << 12 | movingError << 6 | holdingError`: its last change, and how wide the misses of
 * repeating that change and of standing still have lately been, in quarter bits. Errors above 60 are markers.
 */
const MAX_ERROR = 60, MAX_STEP = 1 << 19, ERRORS = 0xfff;
const UNBORN = 61 * 65, NEWBORN = 62 * 65, ASLEEP = 63 * 65;

/** The first context of each error. */
const LEVEL_OF = /* @__PURE__ */ Uint16Array.from(
  { length: 64 },
  (_, error) => PER_LEVEL * [0, 2, 4, 8, 12, 16, 20, 28, 36, 60, 61, 62, 63].findIndex((top) => error <= top),
);

/** By a step's leading zeros, then by whether the lane is predicted to move: 0 for no step, else 4 sizes of each. */
const MOTION_OF = /* @__PURE__ */ Uint8Array.from({ length: 66 }, (_, i) => {
  const bits = 32 - (i >> 1);
  return bits && (i & 1 ? 5 : 1) + +(bits > 1) + +(bits > 2) + +(bits > 4);
});
const AT_ZERO = 9, NEIGHBOUR_HELD = 4, WITH_PARTNER = 5, NEIGHBOURS = 8;

const SUCCESSORS = 64;
const OBSERVE_PERIOD = 7;

/**
 * What both sides know of the entities of one layout, and the coding of a row against that. Only `adopt` and `update`
 * change what is known, and both sides call them for the same rows in the same order.
 */
export class Predictor {
  /** For each entity, its codes and then its tick. */
  values: Float64Array = new Float64Array(0);
  /** For each entity, its lanes' states and then the ticks that their steps took. */
  states: Int32Array = new Int32Array(0);
  /** For each lane, the code that last replaced each code, by its low bits. */
  readonly successors: Int32Array;
  readonly partners: Partners;
  /** The row that a new entity is coded against: zeros, or the new entity before it in the packet. */
  readonly template: number;
  /** The number of the packet in which the template was last filled. */
  templatePacket = -1;
  updates = 0;
  readonly pool: RowPool;
  readonly #spare: number;
  readonly #roles: Uint8Array;
  readonly #mins: Float64Array;
  readonly #maxes: Float64Array;
  readonly #misses: Int32Array;

  constructor(readonly layout: Layout) {
    const { width, lanes } = layout;
    this.pool = new RowPool(width + 1);
    this.successors = new Int32Array(width * SUCCESSORS);
    this.partners = new Partners(width);
    this.#misses = new Int32Array(width);
    this.#mins = Float64Array.from(lanes, (lane) => lane.min);
    this.#maxes = Float64Array.from(lanes, (lane) => lane.max);
    this.#roles = Uint8Array.from(lanes, (lane) => lane.wraps ? WRAPPING : LINEAR);
    for (const { shape, lane } of layout.numerics) {
      if (shape.motion === "step") this.#roles.fill(DISCRETE, lane, lane + shape.lanes.length);
      if (shape.unit) this.#roles[lane] = AXIS;
    }
    this.#spare = this.#take(0);
    this.template = this.#take(UNBORN);
  }

  /** Writes or reads the codes at `at`, against the entity in `row`, `elapsed` ticks on. */
  code(coder: Coder, row: number, elapsed: number, codes: Float64Array, at: number): void {
    const { values, states, successors, layout: { width, column }, partners: { links } } = this;
    const roles = this.#roles, misses = this.#misses, { reading } = coder;
    const ratio = ratioOf(elapsed, states[row + width]);
    let neighbour = 0;
    for (let lane = 0, key = column * CONTEXTS; lane < width; lane++, key += CONTEXTS) {
      const last = values[row + lane], state = states[row + lane], role = roles[lane];
      const step = state >> 12, holdingError = state & 63, gain = (state >> 6 & 63) - holdingError;
      const isMoving = gain >> 31;
      const drift = driftOf(step & isMoving, ratio);
      const motion = last === 0 ? AT_ZERO : MOTION_OF[Math.clz32(abs(step)) << 1 | isMoving & 1];
      let context = LEVEL_OF[holdingError + (gain & isMoving)] + motion * NEIGHBOURS;
      let guess = drift;
      const link = links[lane];
      if (link && holdingError <= MAX_ERROR) {
        const hint = misses[lane - (link & 15)];
        guess += Math.imul(hint, link >> 4) + GAIN_UNIT / 2 >> 4;
        context += WITH_PARTNER + (-abs(hint) >>> 31) + (3 - abs(hint) >>> 31);
      } else context += neighbour;
      // Misses are signed along the motion, so that slowing down looks alike in both directions.
      const flip = step >> 31;

      let value = codes[at + lane], size = 0, symbol = EXACT;
      if (!reading) {
        const far = value - last - guess;
        const miss = ((role === WRAPPING ? this.#shortest(lane, far) | 0 : far | 0) ^ flip) - flip | 0;
        size = abs(miss);
        symbol = FIRST_MISS + (32 - Math.clz32(size - 1) << 1) + (miss >>> 31) & -size >> 31;
        if (value === last) symbol = HELD & -size >> 31;
        else if (value === 0 && size > 1) symbol = ZERO;
        else if (size > 3 && value === successors[lane * SUCCESSORS + (last & 63)]) symbol = REPEAT;
        else if (symbol >= FAR || Math.abs(far) > 1 << 30) symbol = Math.abs(far) < Math.abs(value) ? FAR : ABSOLUTE;
      }
      symbol = coder.symbol(key + context, symbol);
      if (symbol >= FIRST_MISS + 4 && symbol < FAR) {
        const half = 1 << (symbol - FIRST_MISS >> 1) - 1;
        size = half + 1 + coder.uniform(half, size - half - 1);
      } else size = symbol - 2 >> 1;
      if (symbol >= FAR) value = this.#codeFar(coder, key, symbol, last + guess, value);
      else if (reading) {
        if (symbol === EXACT) value = last + guess;
        else if (symbol >= FIRST_MISS) {
          const negate = -(symbol & 1) ^ flip;
          value = last + (guess + (size ^ negate) - negate);
        } else value = symbol === HELD ? last : symbol === ZERO ? 0 : successors[lane * SUCCESSORS + (last & 63)];
      }
      if (reading) {
        if (role === WRAPPING) value = this.#wrap(lane, value - this.#mins[lane]) + this.#mins[lane];
        if (!(value >= this.#mins[lane] && value <= this.#maxes[lane])) reject();
        codes[at + lane] = value;
      }

      misses[lane] = role === LINEAR ? value - last - drift << 12 >> 12 : 0;
      if (role < DISCRETE) neighbour = NEIGHBOUR_OF[symbol];
      else if (role === AXIS && value !== last) row = this.#turn(this.#copyToSpare(row), lane, value);
    }
  }

  #codeFar(coder: Coder, key: number, symbol: number, predicted: number, value: number): number {
    return symbol === FAR ? predicted + coder.integer(key + OTHER, value - predicted) : coder.integer(key + OTHER + 1, value);
  }

  /** Starts to track an entity, and returns its row. */
  adopt(codes: Float64Array, at: number, tick: number): number {
    const row = this.#take(NEWBORN), { width } = this.layout;
    for (let lane = 0; lane < width; lane++) {
      const value = this.values[row + lane] = codes[at + lane];
      if (value) this.successors[lane * SUCCESSORS] = value;
    }
    this.values[row + width] = tick;
    return row;
  }

  /** Learns that the entity in `row` has the codes at `at`, `span` ticks after it last had the old ones. */
  update(row: number, codes: Float64Array, at: number, tick: number, span: number): void {
    const { values, states, successors, layout: { width } } = this;
    const roles = this.#roles, misses = this.#misses;
    const ratio = ratioOf(span, states[row + width]);
    const isObserved = ++this.updates % OBSERVE_PERIOD === 0;
    for (let lane = 0; lane < width; lane++) {
      const value = codes[at + lane], last = values[row + lane];
      let state = states[row + lane];
      misses[lane] = 0;
      if (!state && value === last) continue;
      const role = roles[lane];
      if (role === AXIS && value !== last) this.#turn(row, lane, value);
      if ((state & 63) > MAX_ERROR) state = 0;
      const far = role === WRAPPING ? this.#shortest(lane, value - last) : value - last;
      const change = Math.abs(far) < MAX_STEP ? far | 0 : -MAX_STEP;
      const drift = driftOf(state >> 12, ratio), isMoving = (state >> 6 & 63) - (state & 63) >> 31;
      const holdingError = (state & 63) + errorOf(change) >> 1;
      const movingError = role < DISCRETE && change !== -MAX_STEP ? (state >> 6 & 63) + errorOf(change - drift) >> 1 : holdingError;
      if (role === LINEAR) misses[lane] = change - (drift & isMoving);
      states[row + lane] = change << 12 | movingError << 6 | holdingError;
      values[row + lane] = value;
      if (abs(change) > 3) successors[lane * SUCCESSORS + (last & 63)] = value;
    }
    values[row + width] = tick;
    states[row + width] = Math.min(span, 1 << 30);
    if (isObserved) this.partners.observe(misses);
  }

  /** Notes that the entity in `row` has stood still, briefly or for so long that its past says nothing. */
  rest(row: number, forLong: boolean): void {
    const { states, layout: { width } } = this;
    for (let at = row; at < row + width; at++) states[at] = forLong ? ASLEEP : states[at] & ERRORS;
  }

  #take(state: number): number {
    const row = this.pool.take(), { width } = this.layout;
    this.values = withRoom(this.values, this.pool.end);
    this.states = withRoom(this.states, this.pool.end);
    this.states.fill(state, row, row + width)[row + width] = 1;
    return row;
  }

  #wrap(lane: number, offset: number): number {
    const size = this.#maxes[lane] - this.#mins[lane] + 1;
    return offset - Math.floor(offset / size) * size;
  }

  #shortest(lane: number, change: number): number {
    const half = Math.floor((this.#maxes[lane] - this.#mins[lane]) / 2);
    return this.#wrap(lane, change + half) - half;
  }

  #copyToSpare(row: number): number {
    this.values.copyWithin(this.#spare, row, row + this.layout.width);
    this.states.copyWithin(this.#spare, row, row + this.layout.width);
    return this.#spare;
  }

  /** Restates a quaternion and its motion with another component left out, so that prediction carries on. */
  #turn(row: number, lane: number, axis: number): number {
    const { values, states } = this;
    const first = row + lane + 1, omitted = values[row + lane];
    const unit = this.layout.numerics.find((field) => field.lane === lane)!.shape.unit!;
    let squares = 0, slope = 0;
    for (let at = first; at < first + 3; at++) {
      squares += values[at] * values[at];
      slope -= values[at] * (states[at] >> 12);
    }
    const largest = Math.sqrt(Math.max(1, unit * unit - squares));
    const leaving = first + axis - +(axis > omitted), arriving = first + omitted - +(omitted > axis);
    const sign = values[leaving] < 0 ? -1 : 1, errors = states[leaving] & ERRORS;
    for (let at = leaving, way = Math.sign(arriving - leaving); at !== arriving; at += way) {
      values[at] = values[at + way];
      states[at] = states[at + way];
    }
    values[arriving] = Math.round(largest);
    states[arriving] = slope / largest << 12 | errors;
    for (let at = first; at < first + 3; at++) {
      values[at] = values[at] * sign + 0;
      states[at] = (states[at] >> 12) * sign << 12 | states[at] & ERRORS;
    }
    return row;
  }
}

/** What a lane's symbol tells the next lane: exact, off by one, off by a few, off by many, or held. */
const NEIGHBOUR_OF = /* @__PURE__ */ Uint8Array.from(
  { length: 32 },
  (_, symbol) =>
    symbol === HELD ? NEIGHBOUR_HELD : symbol < FIRST_MISS ? symbol && 3 : 1 + +(symbol > 5) + +(symbol > 9),
);

function abs(value: number): number {
  return (value ^ value >> 31) - (value >> 31) | 0;
}

/** How many steps of `span` ticks fit in `elapsed`, in 64ths, up to 32. */
function ratioOf(elapsed: number, span: number): number {
  return elapsed === span ? 64 : Math.min(elapsed * 64 / span + 0.5, 2048) | 0;
}

function driftOf(step: number, ratio: number): number {
  return Math.imul(step, ratio) + 32 >> 6;
}

function errorOf(miss: number): number {
  return Math.min(32 - Math.clz32(abs(miss)), 15) << 2;
}
