import type { PathOf } from "../paths.ts";

/** How a world is drawn between its ticks. Each path covers all that is under it. */
export interface BlendOptions<T> {
  /**
   * By field path, the distance a tick above which the whole entity steps. Quaternions and directions measure it in
   * radians. With 0, that field alone always steps.
   */
  teleport?: { [Path in PathOf<T>]?: number };
  /** The fields whose every change makes their entity step, such as a respawn count or a parent's id. */
  stepOn?: PathOf<T>[];
  /** The integers that move through the values in between, as others step. */
  blend?: PathOf<T>[];
  /** For how many ticks at most an entity moves on past its last known value. The default is 0. */
  extrapolate?: number;
  /** How many packets or captures back a sample can reach. The default is 64. */
  history?: number;
}

export function checkExtrapolate(ticks: number): void {
  if (Number.isFinite(ticks) && ticks >= 0) return;
  throw new RangeError(`Cannot extrapolate by ${ticks}: expected a number of ticks, 0 or more`);
}
