import type { NumericShape } from "@tickpack/delta/shape";
import type { Schema } from "./_layout.ts";

/** Below this angle in radians, the chord is as good as the arc. Near a half turn, no arc is the shortest. */
const TINY_ANGLE = 1e-3;

/** How one numeric field moves between two samples. */
export class Motion {
  readonly kind: NumericShape["motion"];
  readonly size: number;
  readonly turn: number;
  /** Where the range of an angle starts. */
  readonly lowest: number;
  readonly isWhole: boolean;
  /** The distance a tick above which the field jumps. */
  maxSpeed = Infinity;

  constructor(shape: NumericShape, readonly at: number, readonly path: string) {
    const { min, max } = shape.lanes[0], near = Math.max(min, Math.min(0, max - 1));
    const codes = new Float64Array(shape.lanes.length), numbers = new Float64Array(shape.parts?.length ?? 1);
    const valueOf = (code: number) => (shape.dequantize(codes.fill(code, 0, 1), 0, numbers, 0), numbers[0]);
    this.kind = shape.motion;
    this.size = numbers.length;
    this.turn = shape.turn ?? 0;
    this.lowest = this.turn && Math.min(valueOf(min), valueOf(max)) < 0 ? -this.turn / 2 : 0;
    // An integer is a type that refuses the halves between its values.
    this.isWhole = this.kind === "linear" && min < max && valueOf(near) === near && valueOf(near + 1) === near + 1 &&
      !shape.quantize(numbers.fill(near + 0.5), 0, codes, 0);
  }
}

/** How far the render time is between two samples, and how many ticks the move took. Calls would box them. */
export const progress = { fraction: 0.5, ticks: 0.5 };

/** Moves the numbers in `out`, which are those of one sample, towards those of the next at `rows[to]`. */
export function blend(motions: Motion[], out: Float64Array, rows: Float64Array, to: number): void {
  const { fraction, ticks } = progress;
  for (let m = 0; m < motions.length; m++) {
    const motion = motions[m], { kind, at, turn } = motion, end = at + motion.size, reach = motion.maxSpeed * ticks;
    if (kind === "linear") {
      let squares = 0, sum = 0;
      for (let i = at; i < end; i++) {
        const change = rows[to + i] - out[i];
        squares += change * change;
        sum += change * 0;
      }
      // `sum` is NaN if either end is not finite.
      if (sum !== 0 || squares > reach * reach) continue;
      for (let i = at; i < end; i++) if (rows[to + i] !== out[i]) out[i] += (rows[to + i] - out[i]) * fraction;
      if (motion.isWhole) out[at] = Math.round(out[at]) + 0;
    } else if (kind === "angle") {
      let change = rows[to + at] - out[at];
      change -= Math.round(change / turn) * turn;
      if (Math.abs(change) > reach) continue;
      const angle = out[at] + change * fraction;
      out[at] = angle - Math.floor((angle - motion.lowest) / turn) * turn;
    } else if (kind !== "step") {
      let dot = 0;
      for (let i = at; i < end; i++) dot += rows[to + i] * out[i];
      const isRotation = kind === "rotation", sign = isRotation && dot < 0 ? -1 : 1;
      const angle = Math.acos(Math.max(-1, Math.min(dot * sign, 1)));
      if ((isRotation ? 2 * angle : angle) > reach || angle > Math.PI - TINY_ANGLE) continue;
      const own = angle < TINY_ANGLE ? 1 - fraction : Math.sin(angle * (1 - fraction));
      const next = sign * (angle < TINY_ANGLE ? fraction : Math.sin(angle * fraction));
      const scale = 1 / Math.sqrt(own * own + next * next + 2 * own * next * dot);
      for (let i = at; i < end; i++) out[i] = (out[i] * own + rows[to + i] * next) * scale;
    }
  }
}

/** The motions of each layout. A speed applies to all at or under its path, and the longest path decides. */
export function motionsOf({ layouts, columns }: Schema, speeds: Record<string, number | undefined>): Motion[][] {
  const motions = layouts.map(({ numerics, column }) =>
    numerics.map(({ shape, at, lane }) => new Motion(shape, at, columns[column + lane]))
  );
  const all = motions.flat();
  for (const [path, speed] of Object.entries(speeds).sort(([a], [b]) => a.length - b.length)) {
    if (speed === undefined) continue;
    const named = all.filter((motion) => !path || motion.path === path || motion.path.startsWith(path + "."));
    const start = `Cannot use the teleport speed of ${JSON.stringify(path)}`;
    if (!named.length) {
      const paths = [...new Set(all.map(({ path }) => JSON.stringify(path)))].slice(0, 40).join(", ");
      throw new TypeError(`${start}: it names no numeric field. The type has: ${paths || "none"}`);
    }
    if (typeof speed !== "number" || !(speed >= 0)) {
      throw new RangeError(`${start}: expected a distance a tick of 0 or more, got ${String(speed)}`);
    }
    for (const motion of named) motion.maxSpeed = speed;
  }
  return motions;
}
