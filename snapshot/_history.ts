import type { Node } from "./_display.ts";
import { Observer } from "./_observer.ts";
import { HELD_UNTIL, LEFT_AT, Timeline } from "./_timeline.ts";

/** Keeps a timeline for each entity of the last few packets. */
export class History extends Observer<Timeline> {
  root!: Timeline;
  /** The ticks of the packets remembered, oldest first. */
  readonly ticks: number[] = [];
  /** The tick that was last sampled. */
  sampledAt = -Infinity;
  /** Timelines that have been forgotten while the sampled world still shows them. */
  readonly stranded: Timeline[] = [];
  /** The tick of the last complete packet. All that it left out was at rest. */
  #completeAt = -Infinity;
  /** Those that have left, in the order in which they did. */
  readonly #gone = new Set<Timeline>();

  constructor(readonly length: number) {
    super();
  }

  create(node: Node): Timeline {
    return new Timeline(node);
  }

  observe(shown: Timeline[], count: number, hidden: Timeline[], tick: number, isPartial: boolean): void {
    const { ticks } = this, newest = ticks.at(-1) ?? -1;
    // Nothing moved from the initial world to the first packet, or from one sender's world to another's.
    const isFresh = newest < 0 || tick < newest;
    if (isFresh) ticks.length = 0;
    if (tick !== ticks.at(-1) && ticks.push(tick) > this.length) ticks.shift();

    for (const timeline of hidden) {
      timeline.goneAt = tick;
      this.#gone.add(timeline);
    }
    for (let i = 0; i < count; i++) {
      const timeline = shown[i];
      if (timeline.isNew) this.#adopt(timeline, tick);
      else if (timeline.isChanged && tick !== timeline.heardAt) this.#close(timeline, tick);
      if (timeline.isChanged) timeline.record(tick, ticks[0]);
    }
    for (let i = 0; i < count; i++) shown[i].heardAt = tick;
    if (!isPartial) this.#completeAt = tick;

    if (this.#gone.size) this.#forget(isFresh ? Infinity : ticks[0]);
    if (!isFresh) return;
    this.#completeAt = tick;
    this.sampledAt = -Infinity;
    (function restart(timeline: Timeline): void {
      timeline.restart(tick);
      timeline.members?.forEach(restart);
    })(this.root);
  }

  #adopt(timeline: Timeline, tick: number): void {
    const { shelf } = timeline.node, owner = timeline.owner = shelf && this.shadows.get(shelf.owner);
    timeline.bornAt = tick;
    if (owner) (owner.members ??= new Set()).add(timeline);
    else if (!shelf) this.root = timeline;
  }

  /** Ends the last sample, as the packet of `tick` brings another. */
  #close(timeline: Timeline, tick: number): void {
    let heldUntil = Math.max(this.#completeAt, timeline.heardAt);
    // A budget sends the entries of a map and the root's fields apart. All else travels with its owner.
    for (let inner = timeline; inner.owner?.owner && inner.node.shelf!.branch.kind !== "map"; inner = inner.owner) {
      heldUntil = Math.max(heldUntil, inner.owner.heardAt);
    }
    const { rows } = timeline, row = timeline.rowOf(timeline.end - 1);
    rows[row + HELD_UNTIL] = heldUntil;
    // If the picture has waited for this packet, it moves on from where it stands, and does not jump.
    rows[row + LEFT_AT] = Math.min(Math.max(heldUntil, this.sampledAt), tick);
  }

  #forget(horizon: number): void {
    for (const timeline of this.#gone) {
      if (timeline.goneAt > horizon) break;
      this.#gone.delete(timeline);
      timeline.owner?.members?.delete(timeline);
      if (timeline.copy) this.stranded.push(timeline);
    }
  }
}
