import { RowPool, withRoom } from "./_arrays.ts";
import { type Coder, reject } from "./_coder.ts";
import type { Layout } from "./_layout.ts";
import { GAIN_UNIT, Partners } from "./_partners.ts";
import { CONTEXTS, FIRST_MISS, OTHER, PER_LEVEL } from "./_statistics.ts";

/** Symbols for a code: as predicted, as it was, zero, what followed this code last time, and the two escapes. */
const EXACT = 0, HELD = 1, ZERO = 2, REPEAT = 3, FAR = 28, ABSOLUTE = 29;
const MAX_NEAR_MISS = 2048;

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

/** Classes by the width in bits of a step, and of a neighbour's miss. */
const STEP_CLASS = /* @__PURE__ */ Uint8Array.from(
  { length: 33 },
  (_, bits) => +(bits > 1) + +(bits > 2) + +(bits > 4),
);
const MOVING = 5, AT_ZERO = 9, NEIGHBOUR_HELD = 4, WITH_PARTNER = 5, NEIGHBOURS = 8;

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
  readonly #misses: Float64Array;

  constructor(readonly layout: Layout) {
    const { width, lanes } = layout;
    this.pool = new RowPool(width + 1);
    this.successors = new Int32Array(width * SUCCESSORS);
    this.partners = new Partners(width);
    this.#misses = new Float64Array(width);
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

  /** Writes or reads the codes at `at`, against the entity in `row`. `ratio` is how many of its steps have passed. */
  code(coder: Coder, row: number, ratio: number, codes: Float64Array, at: number): void {
    const { values, states, successors, layout: { width, column }, partners: { links } } = this;
    const roles = this.#roles, misses = this.#misses, { reading } = coder;
    let neighbour = 0;
    for (let lane = 0, key = column * CONTEXTS; lane < width; lane++, key += CONTEXTS) {
      const last = values[row + lane], state = states[row + lane], role = roles[lane];
      const step = state >> 12, holdingError = state & 63, movingError = state >> 6 & 63;
      const isMoving = movingError < holdingError;
      const drift = isMoving ? step * ratio : 0;
      const motion = last === 0 ? AT_ZERO : step && (isMoving ? MOVING : 1) + STEP_CLASS[widthOf(step)];
      let context = LEVEL_OF[isMoving ? movingError : holdingError] + motion * NEIGHBOURS;
      let guess = drift;
      if (links[lane] && holdingError <= MAX_ERROR) {
        const hint = misses[lane - (links[lane] & 15)];
        guess += hint * (links[lane] >> 4) / GAIN_UNIT;
        context += WITH_PARTNER + +(Math.abs(hint) > 0.5) + +(Math.abs(hint) > 3.5);
      } else context += neighbour;
      const predicted = last + Math.floor(guess + 0.5);
      // Misses are signed along the motion, so that slowing down looks alike in both directions.
      const sign = step >> 31 | 1;

      let value = codes[at + lane], miss = 0, symbol = EXACT;
      if (!reading && value !== predicted) {
        miss = (role === WRAPPING ? this.#shortest(lane, value - predicted) : value - predicted) * sign;
        const size = Math.abs(miss);
        if (value === last) symbol = HELD;
        else if (value === 0 && size > 1) symbol = ZERO;
        else if (size > 3 && value === successors[lane * SUCCESSORS + (last & 63)]) symbol = REPEAT;
        else if (size <= MAX_NEAR_MISS) symbol = size && FIRST_MISS + 2 * widthOf(size - 1) + +(miss < 0);
        else symbol = size < Math.abs(value) && Number.isSafeInteger(predicted) ? FAR : ABSOLUTE;
      }
      symbol = coder.symbol(key + context, symbol);
      if (symbol === EXACT) value = predicted;
      else if (symbol < FIRST_MISS) {
        value = symbol === HELD ? last : symbol === ZERO ? 0 : successors[lane * SUCCESSORS + (last & 63)];
      } else if (symbol < FAR) {
        const bits = symbol - FIRST_MISS >> 1, least = (1 << bits >> 1) + 1;
        const size = bits < 2 ? least : least + coder.uniform(least - 1, Math.abs(miss) - least | 0);
        value = predicted + (1 - 2 * (symbol & 1)) * sign * size;
      } else if (symbol === FAR) value = predicted + coder.integer(key + OTHER, miss) * sign;
      else value = coder.integer(key + OTHER + 1, value);
      if (role === WRAPPING) value = this.#wrap(lane, value - this.#mins[lane]) + this.#mins[lane];
      if (reading) {
        if (!(value >= this.#mins[lane] && value <= this.#maxes[lane])) reject();
        codes[at + lane] = value;
      }

      misses[lane] = role === LINEAR ? value - last - drift : 0;
      if (role < DISCRETE) neighbour = NEIGHBOUR_OF[symbol];
      else if (role === AXIS && value !== last) row = this.#turn(this.#copyToSpare(row), lane, value);
    }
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
    const ratio = span / states[row + width];
    const isObserved = ++this.updates % OBSERVE_PERIOD === 0;
    if (isObserved) misses.fill(0);
    for (let lane = 0; lane < width; lane++) {
      const value = codes[at + lane], last = values[row + lane];
      let state = states[row + lane];
      if (value === last && !state) continue;
      const role = roles[lane];
      if (role === AXIS && value !== last) this.#turn(row, lane, value);
      if ((state & 63) > MAX_ERROR) state = 0;
      const change = role === WRAPPING ? this.#shortest(lane, value - last) : value - last;
      const drift = (state >> 12) * ratio;
      const holdingError = (state & 63) + errorOf(change) >> 1;
      const movingError = role < DISCRETE ? (state >> 6 & 63) + errorOf(change - drift) >> 1 : holdingError;
      if (isObserved && role === LINEAR) misses[lane] = (state >> 6 & 63) < (state & 63) ? change - drift : change;
      states[row + lane] = (Math.abs(change) < MAX_STEP ? change << 12 : 0) | movingError << 6 | holdingError;
      values[row + lane] = value;
      if (Math.abs(change) > 3) successors[lane * SUCCESSORS + (last & 63)] = value;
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

function widthOf(value: number): number {
  return 32 - Math.clz32(Math.abs(value));
}

function errorOf(miss: number): number {
  return 4 * (32 - Math.clz32(Math.min(Math.abs(miss) + 0.5, 0x7fff)));
}
