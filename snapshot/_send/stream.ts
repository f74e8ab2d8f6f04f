import { OVERFLOW } from "../_entropy/encoder.ts";
import { Baseline } from "../_model/baseline.ts";
import { Packet } from "../_model/packet.ts";
import { KEY_BODY, LOSSY_CHECK, ORDERED_CHECK } from "../_wire/envelope.ts";
import { Backlog, inPacketOrder } from "./backlog.ts";
import { Budget } from "./budget.ts";
import { ElementTags } from "./element_tags.ts";
import { MAX_BYTES, type PacketWriter } from "./packet_writer.ts";
import { type Track, TrackTable } from "./track.ts";
import type { ViewFeeds } from "./view_feeds.ts";

const NO_TRACKS: Track[] = [];

/** A run of packets from the origin on, with the baseline that they build. It knows nothing of acks or checks. */
export class Stream {
  readonly baseline: Baseline<TrackTable>;
  /** The number of the last packet written. */
  seq = 0;
  /** That packet. The bytes are the encoder's own: once any stream writes another, only their length holds. */
  bytes!: Uint8Array;
  /** The last packet of which it is known whether it arrived. */
  #resolvedSeq = 0;
  readonly #tags: ElementTags | undefined;
  /** The last packet that arrived with spawns. */
  #spawnSeq = 0;
  /** The last complete packet that was not kept. */
  #unkeptSeq = 0;
  /** Set during a run of partial packets. */
  #budget: Budget | undefined;
  #transfers = 0;
  /** A packet object to use again. It is none of those in flight. */
  #spare: Packet<Track> | undefined;

  /** Starts from the origin, or as a copy of another stream's baseline. */
  constructor(
    readonly view: ViewFeeds,
    readonly writer: PacketWriter,
    readonly isLossy: boolean,
    readonly session: number,
    original?: Stream,
  ) {
    const { schema, entities } = writer.origin, from = original?.baseline;
    const tables = schema.tables.map((layout, i) => {
      const table = new TrackTable(layout, view.feeds[i]);
      return from ? table.copyFrom(from.tables[i]) : table.startFrom(entities[i]);
    });
    const statistics = (from ?? schema).statistics.clone();
    this.baseline = Object.assign(new Baseline(tables, statistics), from, { tables, statistics });
    this.seq = this.#resolvedSeq = this.baseline.seq;
    this.#tags = isLossy ? new ElementTags() : undefined;
    view.world.streams.add(this);
  }

  /** The tracks that travel in transfers, or wait for one. */
  get oversized(): Iterable<Track> | undefined {
    return this.#budget?.backlog.oversized.keys();
  }

  /** Writes a packet with the last capture, leaving room for its envelope. */
  write(isKept: boolean, maxBytes: number): Packet<Track> {
    const seq = this.seq + 1, mayBeComplete = this.#budget?.hadRoom ?? true;
    const packet = mayBeComplete && this.#writeComplete(seq, isKept, maxBytes) ||
      this.#writePartial(seq, isKept, maxBytes);
    this.seq = seq;
    if (isKept) this.#keep(packet);
    else if (packet.isComplete) this.#unkeptSeq = seq;
    return packet;
  }

  /** Learns what became of a kept packet, and commits it if it arrived. Packets are resolved in order. */
  resolve(packet: Packet<Track>, hasArrived: boolean): void {
    const hadSpawns = !packet.isComplete && packet.hasSpawns;
    if (hasArrived) {
      this.#spawnSeq = packet.checkSpawns(this.#spawnSeq);
      if (this.#holdsPastAlone) giveBackRows(packet);
      this.baseline.commit(packet);
      const { turnover } = packet;
      for (let i = 0; i < turnover.length; i++) {
        if (turnover[i].value !== undefined) turnover[i].entry.committedLife = turnover[i].life;
      }
    }
    this.#resolvedSeq = packet.seq;
    this.#tags?.forgetUpTo(packet.seq);
    this.#spare = packet;
    if (this.#budget === undefined || packet.isComplete) return;
    const hasLostSpawns = hadSpawns && this.#spawnSeq !== packet.seq;
    this.#budget.backlog.resolve(packet, hasArrived, hasLostSpawns, this.seq + 1);
    this.#budget.resolve(packet, hasArrived);
  }

  close(): void {
    this.view.world.streams.delete(this);
    for (const table of this.baseline.tables) table.close();
  }

  /** Whether nothing but its histories has the entities' past values: no other stream, no rewind and no budget. */
  get #holdsPastAlone(): boolean {
    const { streams, recorders } = this.view.world;
    return streams.size === 1 && recorders.length === 0 && this.#budget === undefined;
  }

  /** Notes in each track of a packet that it is in flight. */
  #keep({ seq, updates, turnover }: Packet<Track>): void {
    this.#spare = undefined;
    // An ordered link commits before its next packet, so its updates are never in flight.
    const updatesInFlight = this.isLossy ? updates.length : 0;
    for (let i = 0; i < updatesInFlight; i++) updates.entryAt(i).sentSeq = seq;
    for (let i = 0; i < turnover.length; i++) {
      const { entry, value } = turnover[i];
      // A removal by key has no effect on the baseline.
      if (value !== undefined || entry.value !== undefined) entry.sentSeq = seq;
    }
  }

  #newPacket(seq: number, isKept: boolean): Packet<Track> {
    const packet = (this.#spare ??= new Packet()).reset(seq, this.view.world.tick, this.baseline.seq === 0, isKept);
    if (packet.isKey === false) return packet;
    packet.isLean = this.view.rules.size > 0;
    packet.session = this.session;
    return packet;
  }

  #start(packet: Packet<Track>, maxBytes: number): void {
    const envelope = packet.isKey ? KEY_BODY : this.isLossy ? LOSSY_CHECK : ORDERED_CHECK;
    this.writer.start(packet, this.baseline, this.#tags, envelope, maxBytes);
  }

  /** Gives undefined if all that differs from the baseline does not fit, or is not yet known. */
  #writeComplete(seq: number, isKept: boolean, maxBytes: number): Packet<Track> | undefined {
    if (this.view.isDecided === false) return;
    const { writer, baseline: { tables } } = this, packet = this.#newPacket(seq, isKept);
    const named = tables.some(hasDue) ? this.#dueTracks() : NO_TRACKS;
    packet.operates = named.length > 0;
    try {
      this.#start(packet, maxBytes);
      for (let i = 0; i < tables.length; i++) {
        if (tables[i].active.length > 0) writer.actions(tables[i], this.view.world.streams.size);
      }
      for (let i = 0; i < named.length; i++) writer.change(named[i], named[i].entity.value);
      this.bytes = writer.finish();
    } catch (error) {
      if (error === OVERFLOW) return;
      throw error;
    }
    if (this.#budget !== undefined) this.#endBudget();
    return packet;
  }

  /** The tracks that a complete packet has to name in operations. */
  #dueTracks(): Track[] {
    const tracks: Track[] = [];
    for (const table of this.baseline.tables) {
      if (table.due.length === 0) continue;
      table.pruneDue(this.#resolvedSeq);
      for (const track of table.due) if (track.differs) tracks.push(track);
    }
    const isSorted = tracks.every((track, i) => i === 0 || inPacketOrder(tracks[i - 1], track) <= 0);
    return isSorted ? tracks : tracks.sort(inPacketOrder);
  }

  #endBudget(): void {
    for (const { active } of this.baseline.tables) for (const track of active) track.wait = undefined;
    this.#budget = undefined;
  }

  #writePartial(seq: number, isKept: boolean, maxBytes: number): Packet<Track> {
    const { writer, view, baseline } = this, packet = this.#newPacket(seq, isKept);
    this.#budget ??= new Budget(new Backlog(baseline, view, this.#unkeptSeq), writer, () => this.#transfers++);
    const budget = this.#budget;
    packet.isComplete = false;
    const candidates = budget.backlog.plan(packet, maxBytes, this.#resolvedSeq);
    // The header always goes. A long one takes from the share of messages, as the least budget has room for it.
    this.#start(packet, MAX_BYTES);
    budget.fill(packet, candidates, maxBytes, this.#resolvedSeq);
    this.bytes = writer.finish();
    budget.backlog.sent(packet);
    return packet;
  }
}

/**
 * Committing a packet drops the oldest row from each history, and later packets only have newer ones. The next capture
 * can fill it, and so leave less garbage.
 */
function giveBackRows({ updates }: Packet<Track>): void {
  for (let i = 0; i < updates.length; i++) {
    const { table, entity, previous, earlier } = updates.entryAt(i);
    if (table.feed.reusesRows === true && earlier !== previous && entity.value !== undefined) entity.spareRow = earlier;
  }
}

function hasDue({ due }: TrackTable): boolean {
  return due.length > 0;
}
