import type { Baseline } from "../_model/baseline.ts";
import type { Packet } from "../_model/packet.ts";
import type { Value } from "../_model/value.ts";
import { isGone } from "./feed.ts";
import { SizeGuard } from "./size_guard.ts";
import type { Track, TrackTable, Wait } from "./track.ts";
import type { ViewFeeds } from "./view_feeds.ts";

/** What a partial packet may hold. */
export interface Candidates {
  removals: Track[];
  /** The updates and spawns, the most urgent first. */
  changes: Track[];
}

/** The size of a value that did not fit, and the most bytes of the packet that it did not fit in. */
export interface Refused {
  size: number;
  maxBytes: number;
}

/**
 * What waits during one run of partial packets. Each waiting track gains its priority with every packet, and one that
 * is sent starts again from 0, so none starves.
 */
export class Backlog {
  /** The tracks that are too large for a packet, in the order in which they get a transfer. */
  readonly oversized: Map<Track, Refused> = new Map();
  inTransfer: Track | undefined;
  /** Set if the type has a `withMaxSize`. */
  readonly sizeGuard: SizeGuard | undefined;
  /** The first packet of the run in which the view was decided, or 0. */
  #since = 0;
  /** Whether the client is known to show nothing from before the run. */
  #isSwept = false;
  /** The packets with spawns form a chain, in which each needs the one before. These are its first and its last. */
  #chainStart = 0;
  #chainEnd = 0;

  /** `unkeptSeq` is the last complete packet before the run that was not kept, or 0. */
  constructor(readonly baseline: Baseline<TrackTable>, readonly view: ViewFeeds, readonly unkeptSeq: number) {
    const { schema } = view.world.origin;
    if (schema.layouts.some(({ limits }) => limits.length)) this.sizeGuard = new SizeGuard(schema, baseline.tables);
  }

  /** Whether the client may show a value that no ack will tell of: from an earlier link, or a packet that was not kept. */
  mayShowMore(track: Track): boolean {
    return !this.#isSwept && Math.max(this.baseline.completeSeq, track.seq) <= this.unkeptSeq;
  }

  /** Sets the packet's flags, and lists what it may hold. */
  plan(packet: Packet<Track>, maxBytes: number, resolvedSeq: number): Candidates {
    if (!this.#since && this.view.isDecided) this.#since = packet.seq;
    this.#pardonOversized(maxBytes);
    const waiting = this.#waiting(packet.seq, resolvedSeq), changes = this.#rank(waiting, packet.isKept, resolvedSeq);
    const isOwing = !this.#since || waiting.some(({ wait, seq }) => wait!.isOwed && seq < this.#since);
    packet.sweeps = !isOwing && !this.#isSwept && packet.isKept;
    packet.spawnsAfter = this.#chainEnd > resolvedSeq ? this.#chainEnd : 0;
    // What a packet that is not kept shows, a sweep would take back.
    if (!packet.isKept && !this.#isSwept) return { removals: [], changes: [] };

    const removals = waiting.filter(({ entity }) => isGone(entity)).sort(inPacketOrder), { sizeGuard } = this;
    sizeGuard?.check(resolvedSeq, this.inTransfer);
    return { removals, changes: sizeGuard?.isFull ? changes.filter((track) => !sizeGuard.holdsBack(track)) : changes };
  }

  /** Notes what a packet held in the end. */
  sent(packet: Packet<Track>): void {
    const { updates, turnover } = packet;
    for (let i = 0; i < updates.length; i++) {
      this.#noteSent(updates.entryAt(i), updates.valueAt(i), packet);
      updates.entryAt(i).wait!.priority = 0;
    }
    for (const { entry, value } of turnover) if (value) this.#noteSent(entry, value, packet);
    if (packet.hasSpawns) this.#chainEnd = packet.seq;
  }

  /** Learns what became of a packet of the run. `nextSeq` is the number of the next to be sent. */
  resolve({ seq, sweeps }: Packet<Track>, hasArrived: boolean, hasLostSpawns: boolean, nextSeq: number): void {
    if (seq >= this.#since && sweeps && hasArrived) this.#isSwept = true;
    if (!hasLostSpawns || seq < this.#chainStart) return;
    this.#chainStart = nextSeq;
    this.#chainEnd = 0;
  }

  /** A track gets another try in a packet if its value has shrunk by half, or the budget has grown by a quarter. */
  #pardonOversized(maxBytes: number): void {
    for (const [track, refused] of this.oversized) {
      const { value } = track.entity;
      if (!value || !track.differs || value.size < refused.size / 2) this.oversized.delete(track);
      // A transfer that is under way goes on, as a budget may swing up and down.
      else if (maxBytes > refused.maxBytes * 1.25 && track !== this.inTransfer) this.oversized.delete(track);
    }
  }

  /** The tracks that differ from the baseline or are in flight. Each has a `wait` from then on. */
  #waiting(seq: number, resolvedSeq: number): Track[] {
    const tracks: Track[] = [];
    for (const table of this.baseline.tables) {
      if (!table.feed.isDecided) continue;
      table.pruneDue(resolvedSeq);
      for (const track of [...table.active, ...table.due.filter(({ isActive }) => !isActive)]) {
        if (!track.differs && track.sentSeq <= resolvedSeq) continue;
        this.#startWaiting(track, seq);
        tracks.push(track);
      }
    }
    return tracks;
  }

  /** Gives the updates and spawns their priority for one more packet, and sorts those that it may hold. */
  #rank(waiting: Track[], isKept: boolean, resolvedSeq: number): Track[] {
    const { priorities, projector } = this.view, changes: Track[] = [];
    let highest = 1;
    for (const track of waiting) {
      const { value } = track.entity, wait = track.wait!, { map, index } = track.table.layout;
      if (value === undefined || !track.differs || this.oversized.has(track)) continue;
      const isInFlight = this.#isInFlight(wait, value, resolvedSeq), priority = priorities[index]?.get(track.key) ?? 1;
      // A spawn goes on gaining while it is in flight, so that it keeps its place if it is lost.
      if (map && (!isInFlight || wait.isSpawn)) wait.priority += priority;
      // A spawn, and what a throttle builds on, must be known to have arrived or not.
      if (isInFlight || !isKept && (wait.isSpawn || projector.throttles(value))) continue;
      highest = Math.max(highest, priority);
      changes.push(track);
    }
    // The world's own fields have no rule, and keep up with the most urgent entity.
    for (const { table, wait } of changes) if (!table.layout.map) wait!.priority += highest;
    return changes.sort((a, b) => b.wait!.priority - a.wait!.priority || a.entity.birth - b.entity.birth);
  }

  #noteSent(track: Track, value: Value, { seq, isKept }: Packet<Track>): void {
    this.sizeGuard?.noteSent(track, value);
    if (!isKept) return;
    track.wait!.sentSeq = seq;
    track.wait!.sentValue = value;
  }

  /** A spawn is not repeated however its entity changes, or the first of many would never let the others through. */
  #isInFlight({ sentSeq, sentValue, isSpawn }: Wait, value: Value, resolvedSeq: number): boolean {
    return sentSeq > resolvedSeq && (isSpawn ? sentSeq >= this.#chainStart : sentValue === value);
  }

  #startWaiting(track: Track, seq: number): void {
    const since = this.#since || seq, { isSpawn } = track;
    if (track.wait?.since !== since) {
      track.wait = { since, priority: 0, isOwed: seq === since, isSpawn, sentSeq: 0, sentValue: undefined };
    } else if (track.wait.isSpawn !== isSpawn) Object.assign(track.wait, { isSpawn, priority: 0 });
  }
}

/** The order in which tracks are cheapest to name: by table, then by rank, with spawns last and in order of birth. */
export function inPacketOrder(a: Track, b: Track): number {
  if (a.table !== b.table) return a.table.layout.index - b.table.layout.index;
  const { isSpawn } = a;
  if (isSpawn !== b.isSpawn) return isSpawn ? 1 : -1;
  return isSpawn ? a.entity.birth - b.entity.birth : a.serial - b.serial;
}
