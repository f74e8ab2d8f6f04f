import type { Value } from "../_model/value.ts";
import type { Node } from "../_receive/node.ts";

/** The tick of a value that no packet of the present sender has confirmed. Nothing moves from such a value. */
export const UNKNOWN = -Infinity;

/** What an entity was from one tick on. */
export interface Sample {
  tick: number;
  /** Undefined while it did not exist. */
  value: Value | undefined;
  /** Rises each time the key is taken anew. */
  life: number;
  /** The last tick at which the sample before is known to have held. */
  heldUntil: number;
  /** The tick up to which the picture had to do without this sample. */
  awaitedUntil: number;
}

/** The recent values under one key. */
export class Timeline {
  /** Oldest first. The first stands for all earlier ticks too. */
  readonly samples: Sample[];
  /** What the drawn world shows of it: a sample, and whether it is blended. */
  shown: Sample | undefined = undefined;
  isBlended = false;
  node: Node | undefined = undefined;

  constructor(readonly table: number, readonly key: unknown, value: Value | undefined) {
    this.samples = [{ tick: UNKNOWN, value, life: 0, heldUntil: UNKNOWN, awaitedUntil: UNKNOWN }];
  }

  get last(): Sample {
    return this.samples[this.samples.length - 1];
  }

  /** The index of the sample that holds at a tick. */
  indexAt(tick: number): number {
    let index = this.samples.length - 1;
    while (index > 0 && this.samples[index].tick > tick) index--;
    return index;
  }

  /** The old value is known to have held at `completeAt`, and the picture has got to `drawnAt`. */
  record(tick: number, value: Value | undefined, completeAt: number, drawnAt: number): void {
    const { last } = this, life = last.value ? last.life : last.life + 1;
    if (last.tick === tick) this.samples[this.samples.length - 1] = { ...last, value, life };
    else {
      const heldUntil = Math.max(completeAt, last.tick), awaitedUntil = Math.min(Math.max(heldUntil, drawnAt), tick);
      this.samples.push({ tick, value, life, heldUntil, awaitedUntil });
    }
  }

  /** Drops the samples that only ticks before the horizon need. */
  trim(horizon: number): void {
    const { samples } = this;
    while (samples.length > 1 && samples[1].tick <= horizon) samples.shift();
  }
}

/**
 * How far an entity is on its way to a sample at a tick, from 0 to 1. While the picture awaited the sample, it moved
 * for `extrapolate` ticks at most. It then covers the rest from where it stood, and so does not jump.
 */
export function progressTo(sample: Sample, tick: number, extrapolate: number): number {
  const { tick: arrival, heldUntil, awaitedUntil } = sample;
  if (heldUntil === UNKNOWN || tick <= heldUntil) return 0;
  const early = Math.min(Math.min(tick, awaitedUntil) - heldUntil, extrapolate) / (arrival - heldUntil);
  return tick <= awaitedUntil ? early : early + (1 - early) * (tick - awaitedUntil) / (arrival - awaitedUntil);
}
