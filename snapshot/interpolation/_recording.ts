import type { Value } from "../_model/value.ts";
import { Timeline, UNKNOWN } from "./_timeline.ts";

/** A timeline for each entity of the last few packets or captures. */
export class Recording {
  /** The timelines of each table, by key. */
  readonly tables: Map<unknown, Timeline>[];
  /** The timelines that differ from one remembered tick to another, or are gone and yet to be forgotten. */
  readonly recent: Set<Timeline> = new Set();
  /** The timelines whose last value the picture has yet to come to rest at. Whoever draws takes them out. */
  readonly unsettled: Set<Timeline> = new Set();
  /** The ticks that are remembered, oldest first. */
  readonly ticks: number[] = [];
  /** The tick of the last complete packet. All that it left out was at rest. */
  completeAt = UNKNOWN;
  /** The tick that was last drawn. */
  drawnAt = -Infinity;
  #pending: { table: number; key: unknown; value: Value | undefined }[] = [];
  #rounds = 0;

  /** Starts with the entities of each table as they are at a tick, which is -1 before the first. */
  constructor(readonly length: number, tables: Iterable<{ key: unknown; value: Value | undefined }>[], tick: number) {
    this.tables = tables.map(() => new Map());
    tables.forEach((entities, table) => {
      for (const { key, value } of entities) this.unsettled.add(this.#add(table, key, value));
    });
    if (tick >= 0) this.ticks.push(this.completeAt = tick);
  }

  /** Notes a value whose tick `finish` will tell. */
  note(table: number, key: unknown, value: Value | undefined): void {
    this.#pending.push({ table, key, value });
  }

  finish(tick: number, isComplete: boolean): void {
    const { ticks } = this;
    if (tick < ticks[ticks.length - 1]) this.#startOver();
    if (tick !== ticks.at(-1) && ticks.push(tick) > this.length) ticks.shift();
    for (const { table, key, value } of this.#pending) {
      const timeline = this.tables[table].get(key) ?? this.#add(table, key, undefined);
      timeline.record(tick, value, this.completeAt, this.drawnAt);
      timeline.trim(ticks[0]);
      this.recent.add(timeline);
      this.unsettled.add(timeline);
    }
    this.#pending = [];
    if (isComplete) this.completeAt = tick;
    if (++this.#rounds % this.length === 0) this.#forgetPast();
  }

  #add(table: number, key: unknown, value: Value | undefined): Timeline {
    const timeline = new Timeline(table, key, value);
    this.tables[table].set(key, timeline);
    return timeline;
  }

  /** An entity that is gone keeps its timeline for as long as the picture shows it. */
  #forgetPast(): void {
    for (const timeline of this.recent) {
      timeline.trim(this.ticks[0]);
      const isGone = !timeline.last.value;
      if (timeline.samples.length > 1 || isGone && timeline.shown?.value) continue;
      this.recent.delete(timeline);
      if (!isGone) continue;
      this.unsettled.delete(timeline);
      this.tables[timeline.table].delete(timeline.key);
    }
  }

  /** The ticks are another sender's from now on. */
  #startOver(): void {
    this.ticks.length = 0;
    this.completeAt = UNKNOWN;
    this.drawnAt = -Infinity;
    for (const table of this.tables) {
      for (const timeline of table.values()) {
        timeline.trim(Infinity);
        timeline.last.tick = UNKNOWN;
      }
    }
  }
}
