import type { Schema } from "../_model/schema.ts";
import type { Value } from "../_model/value.ts";
import { Display } from "../_receive/display.ts";
import type { Outbox } from "../_receive/outbox.ts";
import { Blender } from "./_blender.ts";
import type { Recording } from "./_recording.ts";
import type { BlendRules } from "./_rules.ts";
import type { Sample, Timeline } from "./_timeline.ts";

/** Draws the timelines of a recording at a tick, in objects of its own. A client and a server's rewind both use it. */
export class Stage {
  readonly display: Display;
  readonly #blender: Blender;

  constructor(schema: Schema, public recording: Recording, readonly rules: BlendRules, outbox: Outbox) {
    this.display = new Display(schema, this.#blender = new Blender(rules), outbox);
  }

  /** The nearest tick that can be drawn. */
  clamp(tick: number): number {
    if (typeof tick !== "number" || Number.isNaN(tick)) {
      throw new RangeError(`Cannot sample at tick ${String(tick)}: expected a number, such as clock.tickAt(now)`);
    }
    const { ticks } = this.recording;
    return ticks.length ? Math.max(ticks[0], Math.min(tick, ticks[ticks.length - 1] + this.rules.extrapolate)) : -1;
  }

  /** First each entity steps to its last sample, of which observers hear. Then those that move are blended. */
  draw(timelines: Iterable<Timeline>, tick: number): void {
    const { display } = this;
    display.retry();
    for (const timeline of timelines) this.step(timeline, timeline.samples[timeline.indexAt(tick)]);
    display.finish();
    for (const observer of display.observers) observer.applied?.(tick, true);
    this.#quietly(() => {
      for (const timeline of timelines) this.#blend(timeline, tick);
      display.finish();
    });
  }

  /** Shows a sample as it is, or takes the entity away. */
  step(timeline: Timeline, sample: Sample | undefined): void {
    const { display } = this, { shown, key } = timeline, members = display.tables[timeline.table];
    if (sample === shown) return;
    // Observers compare with the last sample, and not with a blend.
    if (timeline.isBlended && display.observers.length) this.#quietly(() => this.#show(timeline, shown!.value!));
    if (members.field && (!sample?.value || shown?.value && sample.life !== shown.life)) {
      display.delete(members, key);
      timeline.node = undefined;
    }
    if (sample?.value) this.#show(timeline, sample.value);
    timeline.shown = sample;
    timeline.isBlended = false;
  }

  #blend(timeline: Timeline, tick: number): void {
    const { value } = timeline.shown!;
    if (!value) return;
    const blended = this.#valueAt(timeline.samples, timeline.indexAt(tick), tick);
    if (blended !== value || timeline.isBlended) this.#show(timeline, blended);
    timeline.isBlended = blended !== value;
  }

  #valueAt(samples: Sample[], index: number, tick: number): Value {
    const sample = samples[index], value = sample.value!;
    if (index + 1 < samples.length) {
      const { tick: arrival, value: next, life, leftAt, heldUntil } = samples[index + 1];
      if (!next || life !== sample.life || tick <= leftAt) return value;
      return this.#blender.between(value, next, (tick - leftAt) / (arrival - leftAt), arrival - heldUntil);
    }
    // An entity that a later complete packet has left out is at rest.
    const before = samples[index - 1], beyond = Math.min(tick - sample.tick, this.rules.extrapolate);
    if (beyond <= 0 || sample.tick < this.recording.completeAt || !before?.value || before.life !== sample.life) {
      return value;
    }
    const ticks = sample.tick - sample.heldUntil;
    return this.#blender.between(value, before.value, -beyond / ticks, ticks);
  }

  #show(timeline: Timeline, value: Value): void {
    timeline.node = this.display.set(this.display.tables[timeline.table], timeline.key, value, timeline.node);
  }

  #quietly(paint: () => void): void {
    const { observers } = this.display, silenced = observers.splice(0);
    try {
      paint();
    } finally {
      observers.push(...silenced);
    }
  }
}
