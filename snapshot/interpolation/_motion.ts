import type { NumericShape } from "@tickpack/delta/shape";

/** Below this angle in radians, the chord is as good as the arc. Near a half turn, no arc is the shortest. */
const TINY_ANGLE = 1e-3;

/** How one numeric field moves between two samples. */
export class Motion {
  kind: NumericShape["motion"];
  /** Where its numbers start in a row, and where they end. */
  readonly at: number;
  readonly end: number;
  readonly turn: number;
  /** The values of its least and its greatest code. For an angle, the first is where its range starts. */
  readonly lowest: number = -Infinity;
  readonly highest: number = Infinity;
  readonly isWhole: boolean;
  /** Set for a number from `auto` or `any`, which may be an id or a count: it steps from one integer to another. */
  mayBeCount: boolean;
  /** The distance a tick above which its entity steps. */
  maxSpeed = Infinity;

  /** An integer steps, unless the game asks for more. */
  constructor(shape: NumericShape & { description?: { kind: string } }, at: number) {
    const { lanes, parts, motion, whole, turn = 0 } = shape;
    const valueOf = (code: number) => {
      const numbers = new Float64Array(parts?.length ?? 1);
      shape.dequantize(new Float64Array(lanes.length).fill(code), 0, numbers, 0);
      return numbers[0];
    };
    const ends = [lanes[0].min, lanes[0].max].map(valueOf);
    this.kind = whole ? "step" : motion;
    this.at = at;
    this.end = at + (parts?.length ?? 1);
    this.turn = turn;
    this.isWhole = !!whole;
    this.mayBeCount = shape.description?.kind === "number";
    if (turn) this.lowest = Math.min(...ends) < 0 ? -turn / 2 : 0;
    else if (lanes.length === this.end - at && ends[0] < ends[1]) [this.lowest, this.highest] = ends;
  }

  /** How far it is from one row of numbers to another. Rotations and directions are measured in radians. */
  distance(from: Float64Array, to: Float64Array): number {
    const { kind, at, end } = this;
    if (kind === "step") return 0;
    if (kind === "angle") return Math.abs(this.#shortestTurn(from, to));
    if (kind !== "linear") return this.#angleOf(this.#dot(from, to)) * (kind === "rotation" ? 2 : 1);
    let squares = 0;
    for (let i = at; i < end; i++) squares += (to[i] - from[i]) ** 2;
    return this.#isCount(from, to) ? 0 : Math.sqrt(squares);
  }

  /** Moves its numbers in `out` this fraction of the way to those in `to`. A negative one moves them away. */
  blend(out: Float64Array, to: Float64Array, fraction: number): void {
    const { kind } = this;
    if (kind === "linear") this.#blendLine(out, to, fraction);
    else if (kind === "angle") {
      const angle = out[this.at] + this.#shortestTurn(out, to) * fraction;
      out[this.at] = angle - Math.floor((angle - this.lowest) / this.turn) * this.turn;
    } else if (kind !== "step") this.#blendArc(out, to, fraction);
  }

  #blendLine(out: Float64Array, to: Float64Array, fraction: number): void {
    const { at, end } = this;
    for (let i = at; i < end; i++) if (!Number.isFinite(to[i] - out[i])) return;
    if (this.#isCount(out, to)) return;
    for (let i = at; i < end; i++) {
      if (to[i] !== out[i]) {
        out[i] = Math.min(Math.max(out[i] + (to[i] - out[i]) * fraction, this.lowest), this.highest);
      }
    }
    if (this.isWhole) out[at] = Math.round(out[at]) + 0;
  }

  #blendArc(out: Float64Array, to: Float64Array, fraction: number): void {
    const dot = this.#dot(out, to), angle = this.#angleOf(dot);
    if (angle > Math.PI - TINY_ANGLE) return;
    const sign = this.kind === "rotation" && dot < 0 ? -1 : 1;
    const own = angle < TINY_ANGLE ? 1 - fraction : Math.sin(angle * (1 - fraction));
    const next = sign * (angle < TINY_ANGLE ? fraction : Math.sin(angle * fraction));
    const scale = 1 / Math.sqrt(own * own + next * next + 2 * own * next * dot);
    for (let i = this.at; i < this.end; i++) out[i] = (out[i] * own + to[i] * next) * scale;
  }

  #isCount(from: Float64Array, to: Float64Array): boolean {
    return this.mayBeCount && Number.isInteger(from[this.at]) && Number.isInteger(to[this.at]);
  }

  #shortestTurn(from: Float64Array, to: Float64Array): number {
    const change = to[this.at] - from[this.at];
    return change - Math.round(change / this.turn) * this.turn;
  }

  #dot(from: Float64Array, to: Float64Array): number {
    let dot = 0;
    for (let i = this.at; i < this.end; i++) dot += from[i] * to[i];
    return dot;
  }

  /** A quaternion and its negation are one rotation. */
  #angleOf(dot: number): number {
    return Math.acos(Math.max(-1, Math.min(this.kind === "rotation" ? Math.abs(dot) : dot, 1)));
  }
}
