import { Display, type Node } from "./_display.ts";
import { History } from "./_history.ts";
import { CHUNK } from "./_layout.ts";
import { blend, type Motion, motionsOf, progress } from "./_motion.ts";
import { HELD_UNTIL, LEFT_AT, NUMBERS, TICK, type Timeline } from "./_timeline.ts";
import { inboxOf, watch } from "./_watch.ts";
import type { PathOf } from "./paths.ts";
import type { SnapshotReceiver } from "./receiver.ts";

/** Options of {@link Interpolator}. */
export interface InterpolatorOptions<T> {
  /**
   * By field path, the distance a tick above which a change is a jump. Quaternions and directions measure it in
   * radians. With 0 a field always jumps, as an id should.
   */
  teleport?: { [Path in PathOf<T>]?: number };
  /** How many packets back a sample can reach. The default is 64. */
  history?: number;
}

/** Shows a receiver's world as it was between its packets. */
export class Interpolator<T> {
  readonly #history: History;
  readonly #display: Display;
  readonly #motions: Motion[][];

  /** Remembers the receiver's packets from now on. */
  constructor(receiver: SnapshotReceiver<T>, { teleport = {}, history = 64 }: InterpolatorOptions<NoInfer<T>> = {}) {
    if (!Number.isSafeInteger(history) || history < 2) {
      throw new RangeError(`Cannot keep a history of ${history}: expected a whole number of packets, at least 2`);
    }
    const inbox = inboxOf(receiver), { schema } = inbox.origin;
    this.#motions = motionsOf(schema, teleport);
    this.#display = new Display(schema.root);
    watch(inbox, this.#history = new History(history));
  }

  /**
   * The world at a fractional tick, or at the nearest one that is remembered. Its objects are not the receiver's, and
   * each call updates them in place.
   */
  sample(tick: number): T {
    if (typeof tick !== "number" || Number.isNaN(tick)) {
      throw new RangeError(`Cannot sample at tick ${String(tick)}: expected a number, such as clock.tickAt(now)`);
    }
    const history = this.#history, { ticks, root, stranded } = history;
    history.sampledAt = Math.max(ticks[0], Math.min(tick, ticks[ticks.length - 1]));
    while (stranded.length) this.#hide(stranded.pop()!);
    this.#show(root, this.#display.root, Math.floor(history.sampledAt));
    return this.#display.finish() as T;
  }

  /** Brings a node up to date, and returns whether that changed it. */
  #show(timeline: Timeline, node: Node, tick: number): boolean {
    if (timeline.members && this.#showMembers(timeline, node, tick)) timeline.showing = -1;
    const { rows } = timeline, { id, numbers } = node.layout, now = this.#history.sampledAt;
    const sample = timeline.seek(tick), row = timeline.rowOf(sample);
    const isMoving = sample + 1 < timeline.end && now > rows[row + LEFT_AT];
    if (!isMoving && timeline.showing === sample) return false;

    for (let i = 0; i < numbers.length; i++) numbers[i] = rows[row + NUMBERS + i];
    if (isMoving) {
      const next = timeline.rowOf(sample + 1), arrival = rows[next + TICK];
      progress.fraction = (now - rows[row + LEFT_AT]) / (arrival - rows[row + LEFT_AT]);
      progress.ticks = arrival - rows[row + HELD_UNTIL];
      // The end of a typed array that shrinks must not move towards its padding.
      const shrinks = node.shelf?.branch.kind === "typedArray" && rows[next + NUMBERS + CHUNK] < numbers[CHUNK];
      if (!shrinks) blend(this.#motions[id], numbers, rows, next + NUMBERS);
    }
    timeline.showing = isMoving ? -1 : sample;
    this.#display.show(node, timeline.blobsOf(sample));
    return true;
  }

  #showMembers({ members }: Timeline, owner: Node, tick: number): boolean {
    let changed = false;
    for (const member of members!) {
      if (tick < member.bornAt || tick >= member.goneAt) {
        if (member.copy) this.#hide(member), changed = true;
        continue;
      }
      if (!member.copy || member.copy.shownAt < 0) this.#place(member, owner);
      if (this.#show(member, member.copy!, tick)) changed = true;
    }
    return changed;
  }

  #place(timeline: Timeline, owner: Node): void {
    const { key, layout, shelf: original } = timeline.node, shelf = owner.shelfOf(original!.branch);
    // Going back in time, a later entity with the same key may still be there.
    if (shelf.nodes.has(key)) this.#display.hide(shelf.nodes.get(key)!);
    timeline.copy = shelf.nodeOf(key, layout);
    timeline.showing = -1;
  }

  #hide(timeline: Timeline): void {
    if (timeline.copy && timeline.copy.shownAt >= 0) this.#display.hide(timeline.copy);
    timeline.copy = undefined;
    timeline.owner!.showing = -1;
  }
}
