import type { Value } from "../_model/value.ts";
import type { Node } from "../_receive/node.ts";

/** What an entity was from one tick on. */
export interface Sample {
  tick: number;
  /** Undefined while it did not exist. */
  value: Value | undefined;
  /** Rises each time the key is taken anew. */
  life: number;
  /** The last tick at which the sample before is known to have held, and that at which the picture leaves it. */
  heldUntil: number;
  leftAt: number;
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
    this.samples = [{ tick: -Infinity, value, life: 0, heldUntil: -Infinity, leftAt: -Infinity }];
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
      const heldUntil = Math.max(completeAt, last.tick);
      // If the picture has waited for this value, it moves on from where it stands, and does not jump.
      this.samples.push({ tick, value, life, heldUntil, leftAt: Math.min(Math.max(heldUntil, drawnAt), tick) });
    }
  }

  /** Drops the samples that only ticks before the horizon need. */
  trim(horizon: number): void {
    const { samples } = this;
    while (samples.length > 1 && samples[1].tick <= horizon) samples.shift();
  }
}
