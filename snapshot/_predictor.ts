import { RowPool, withRoom } from "./_arrays.ts";
import { type Coder, reject } from "./_coder.ts";
import type { Layout } from "./_layout.ts";
import type { Mirror } from "./_mirror.ts";
import { Partners } from "./_partners.ts";
import { isFar, learnRun, missesOf, ROLES, type Run, STATES } from "./_rows.ts";
import { CONTEXTS, OTHER } from "./_statistics.ts";
import type { Changes } from "./_track.ts";

const { ERRORS, UNBORN, NEWBORN } = STATES;

/**
 * What both sides know of the entities of one layout. Only `adopt` and `learn` change that, and both sides call them
 * for the same rows in the same order.
 */
export class Predictor {
  declare readonly layout: Layout;
  declare readonly width: number;
  /** The first statistics key of the first lane. */
  declare readonly key: number;
  /** For each lane its least and its greatest code, and then for each entity its codes. */
  declare values: Float64Array;
  /** For each entity, its lanes' states. */
  states: Int32Array = new Int32Array(0);
  declare readonly pool: RowPool;
  /** For each lane its traits, and then for each lane the code that last replaced each code, by its low 6 bits. */
  declare readonly traits: Int32Array;
  /** The lanes that tell which component a quaternion leaves out. */
  readonly axes: number[] = [];
  declare readonly partners: Partners;
  /** How many more rows pass before the partners observe one. */
  unobserved = 0;
  /** The row that a new entity is coded against: zeros, or the new entity before it in the packet. */
  declare readonly template: number;
  /** The number of the packet in which the template was last filled. */
  templatePacket = -1;
  readonly #spare: number;
  #run: Run | undefined;

  constructor(layout: Layout) {
    this.layout = layout;
    const { lanes } = layout, width = this.width = layout.width;
    this.key = layout.column * CONTEXTS;
    this.pool = new RowPool(width);
    this.pool.end = width * 2;
    this.values = Float64Array.from(lanes.flatMap(({ min, max }) => [min, max]));
    const traits = this.traits = new Int32Array(width * 65);
    lanes.forEach(({ min, max, wraps }, lane) => {
      traits[lane] = (wraps ? ROLES.WRAPPING : ROLES.LINEAR) | (min > -(2 ** 31) || max < 2 ** 31 ? ROLES.NARROW : 0);
    });
    for (const { shape, lane } of layout.numerics) {
      if (shape.motion === "step") traits[lane] |= ROLES.DISCRETE;
      if (shape.unit) this.axes.push(lane), traits[lane] = ROLES.AXIS;
    }
    this.partners = new Partners(traits, width);
    this.#spare = this.#take(0);
    this.template = this.#take(UNBORN);
  }

  /** The same object each time, as an entity in a nested branch is a run of its own. */
  runOf(mirror: Mirror, changes: Changes, start: number, end: number, firstRow: number): Run {
    const run = this.#run ??= { mirror, predictor: this, changes, start, end, firstRow };
    run.changes = changes;
    run.start = start;
    run.end = end;
    run.firstRow = firstRow;
    return run;
  }

  /** Writes or reads a run's rows. It uses the run up. */
  code(coder: Coder, run: Run): void {
    if (!this.axes.length) return this.#codeLanes(coder, run);
    const { end, changes: { tracks, rows, frame: { codes } } } = run;
    // A quaternion seldom changes its axis. An entity in which one does is coded against a turned copy, so it starts a
    // run of its own.
    for (let from = run.start; run.start < end; from = run.start + 1) {
      const key = this.key + this.axes[0] * CONTEXTS + OTHER + +(tracks[run.start].row < 0);
      let next = from;
      while (coder.isWriting && next < end && !this.#turns(rowIn(run, next), codes, rows[next])) next++;
      const gap = from < end ? coder.count(key, next < end ? next - from + 1 : 0) : 0;
      run.end = next = gap ? from + gap - 1 : end;
      if (gap && next >= end) reject();
      if (run.start < next) this.#codeLanes(coder, run);
      if (next < end) run.firstRow = this.#codeAxes(coder, rowIn(run, next), codes, rows[next]);
      run.start = next;
    }
  }

  /** Starts to track an entity, and returns its row. */
  adopt(codes: Float64Array, at: number): number {
    const row = this.#take(NEWBORN), { width } = this;
    for (let lane = 0; lane < width; lane++) {
      const value = this.values[row + lane] = codes[at + lane];
      if (value) this.traits[width + lane * 64] = value;
    }
    return row;
  }

  /** Learns the rows of the known entities in a run. */
  learn(run: Run): void {
    const { values, axes } = this, { start, end, changes: { tracks, rows, frame: { codes } } } = run;
    for (let i = start; i < end && axes.length; i++) {
      const { row } = tracks[i], at = rows[i];
      if (row < 0 || !this.#turns(row, codes, at)) continue;
      for (const lane of axes) if (codes[at + lane] !== values[row + lane]) this.#turn(row, lane, codes[at + lane]);
    }
    for (this.unobserved -= end - start; this.unobserved < 0; this.unobserved += this.partners.period) {
      if (tracks[end + this.unobserved].row < 0) continue;
      missesOf(run, end + this.unobserved, this.partners.misses);
      this.partners.observe();
    }
    learnRun(run);
  }

  #codeLanes(coder: Coder, run: Run): void {
    const first = coder.stepsEnd;
    if (coder.run(run)) this.#codeFar(coder, run, first);
  }

  /** Codes what the steps from `first` on left for after the run: a change, or the code if that is smaller. */
  #codeFar(coder: Coder, run: Run, first: number): void {
    const { changes: { rows, frame: { codes } }, start } = run;
    for (let step = first, end = coder.stepsEnd; step < end; step += 2) {
      if (!isFar(coder.steps[step])) continue;
      const i = start + ((step - first) / 2 / (this.width - this.axes.length) | 0);
      const lane = ((coder.steps[step] >> 5) - this.key) / CONTEXTS | 0, key = this.key + lane * CONTEXTS + OTHER;
      const last = this.values[rowIn(run, i) + lane], value = codes[rows[i] + lane];
      const base = coder.symbol(key, +(Math.abs(value - last) < Math.abs(value))) ? last : 0;
      const code = codes[rows[i] + lane] = base + coder.integer(key + 1 + +!base, value - base);
      if (!(code >= this.values[lane * 2] && code <= this.values[lane * 2 + 1])) reject();
    }
  }

  #turns(row: number, codes: Float64Array, at: number): boolean {
    const { values, axes } = this;
    for (let i = 0; i < axes.length; i++) if (codes[at + axes[i]] !== values[row + axes[i]]) return true;
    return false;
  }

  /** Codes which component each quaternion leaves out. Returns the row to code the rest against. */
  #codeAxes(coder: Coder, row: number, codes: Float64Array, at: number): number {
    const { values, width } = this, spare = this.#spare;
    for (let lane = 0; lane < width; lane++) {
      values[spare + lane] = values[row + lane];
      this.states[spare + lane] = this.states[row + lane];
    }
    for (const lane of this.axes) {
      const old = values[row + lane], key = this.key + lane * CONTEXTS + OTHER + 2 + old;
      const axis = coder.symbol(key, codes[at + lane] ^ old) ^ old;
      if (axis > 3) reject();
      if (axis !== old) this.#turn(spare, lane, axis);
    }
    return spare;
  }

  #take(state: number): number {
    const row = this.pool.take(), { width } = this;
    this.values = withRoom(this.values, this.pool.end);
    this.states = withRoom(this.states, this.pool.end);
    this.states.fill(state, row, row + width);
    return row;
  }

  /** Restates a quaternion and its motion with another component left out, so that prediction carries on. */
  #turn(row: number, lane: number, axis: number): void {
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
    values[row + lane] = axis;
  }
}

/** The row that an entity of a run is coded against. */
function rowIn({ changes, start, firstRow }: Run, i: number): number {
  return i === start ? firstRow : changes.tracks[i].row;
}
