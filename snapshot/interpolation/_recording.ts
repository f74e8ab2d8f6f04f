import type { Value } from "../_model/value.ts";
import { Timeline } from "./_timeline.ts";

/** A timeline for each entity of the last few packets or captures. */
export class Recording {
  /** The timelines of each table, by key. */
  readonly tables: Map<unknown, Timeline>[];
  /** The timelines that may look different from one frame to the next. */
  readonly lively: Set<Timeline> = new Set();
  /** The ticks that are remembered, oldest first. */
  readonly ticks: number[] = [];
  /** The tick of the last complete packet. All that it left out was at rest. */
  completeAt = -Infinity;
  /** The tick that was last drawn, if the picture waits for late values. */
  drawnAt = -Infinity;
  #pending: { table: number; key: unknown; value: Value | undefined }[] = [];
  #rounds = 0;

  /**
   * Starts with the entities of each table as they are at a tick, which is -1 before the first. If it
   * `drawsAll`, a timeline stays lively until the picture shows its last value.
   */
  constructor(
    readonly length: number,
    entities: (readonly [unknown, Value | undefined])[][],
    tick: number,
    readonly drawsAll = true,
  ) {
    this.tables = entities.map((entries, table) =>
      new Map(Array.from(entries, ([key, value]) => [key, new Timeline(table, key, value)]))
    );
    for (const table of this.tables) for (const timeline of table.values()) this.lively.add(timeline);
    if (tick >= 0) this.ticks.push(this.completeAt = tick);
  }

  /** Notes a value whose tick `finish` will tell. */
  note(table: number, key: unknown, value: Value | undefined): void {
    this.#pending.push({ table, key, value });
  }

  finish(tick: number, isComplete: boolean): void {
    const { ticks, lively } = this, newest = ticks.at(-1) ?? -1;
    // Nothing moved from the initial world to the first packet, or from one sender's world to another's.
    const startsOver = newest < 0 || tick < newest;
    if (startsOver) ticks.length = 0;
    if (tick !== ticks.at(-1) && ticks.push(tick) > this.length) ticks.shift();
    for (const { table, key, value } of this.#pending) {
      let timeline = this.tables[table].get(key);
      if (!timeline) this.tables[table].set(key, timeline = new Timeline(table, key, undefined));
      timeline.record(tick, value, this.completeAt, this.drawnAt);
      timeline.trim(ticks[0]);
      lively.add(timeline);
    }
    this.#pending = [];
    if (isComplete || startsOver) this.completeAt = tick;
    if (startsOver) this.#startOver(tick);
    if (++this.#rounds % this.length === 0) { for (const timeline of lively) this.settle(timeline); }
  }

  /** Lets a timeline rest once it has one sample and is drawn with that. One that is gone is forgotten. */
  settle(timeline: Timeline): void {
    timeline.trim(this.ticks[0]);
    const { samples, last, shown, isBlended } = timeline;
    if (samples.length > 1 || this.drawsAll && (isBlended || shown?.value !== last.value)) return;
    this.lively.delete(timeline);
    if (!last.value) this.tables[timeline.table].delete(timeline.key);
  }

  #startOver(tick: number): void {
    this.drawnAt = -Infinity;
    for (const table of this.tables) {
      for (const timeline of table.values()) {
        timeline.trim(Infinity);
        timeline.last.tick = Math.min(timeline.last.tick, tick);
      }
    }
  }
}
