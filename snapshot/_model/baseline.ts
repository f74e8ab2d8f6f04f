import type { Statistics } from "../_entropy/statistics.ts";
import { sizeOfEntity } from "./keys.ts";
import type { Packet } from "./packet.ts";
import type { Table } from "./table.ts";

/** A longer step in ticks from one packet to the next is predicted as this one. */
const MAX_TICK_PACE = 1 << 16;

/** All that the two ends of a link agree on, and that a packet is coded against. Only `commit` changes it. */
export class Baseline<T extends Table = Table> {
  /** The number of the last packet committed, and of the last complete one. */
  seq = 0;
  completeSeq = 0;
  tick = -1;
  /** The ticks from one packet to the next, as last seen. */
  tickPace = 1;

  constructor(readonly tables: T[], public statistics: Statistics) {}

  /** Makes a packet part of the baseline. It may have been coded against an older one. */
  commit(packet: Packet): void {
    const { seq, updates } = packet, { tables, completeSeq } = this;
    // A key packet has the whole world, of which most may never move, and so makes nothing active.
    const activates = packet.isComplete && !packet.isKey;
    if (packet.turnover.length) this.#spawnOrRemove(packet, activates);
    for (let i = 0; i < updates.length; i++) {
      const entry = updates.entryAt(i), value = updates.valueAt(i), old = entry.value;
      // An earlier packet has removed it, which no sender that keeps the rules brings about.
      if (old === undefined) continue;
      if (value.shell !== old.shell) entry.table.size += value.size - old.size;
      entry.follow(entry, value, updates.childrenAt(i), seq, completeSeq);
      if (entry.isActive === false && activates) entry.table.activate(entry);
    }
    for (let i = 0; i < tables.length; i++) tables[i].updateActive(seq);

    if (packet.isLean) this.statistics.isLean = true;
    this.statistics.learn(packet.samples);
    if (!packet.isKey) {
      const ticks = packet.tick - this.tick, packets = seq - this.seq;
      if (ticks !== packets * this.tickPace) this.tickPace = Math.min(Math.floor(ticks / packets), MAX_TICK_PACE);
    }
    if (packet.isComplete) this.completeSeq = seq;
    this.tick = packet.tick;
    this.seq = seq;
  }

  /** A removal takes an entry out. A spawn puts it last, even if it is there already. */
  #spawnOrRemove({ seq, turnover }: Packet, activates: boolean): void {
    for (const { entry } of turnover) if (entry.value !== undefined) entry.table.leave(entry);
    for (const table of this.tables) table.closeRanks();
    for (const { entry, value } of turnover) {
      const { table, key } = entry;
      table.size += sizeOfEntity(key, value) - sizeOfEntity(key, entry.value);
      if (value === undefined) entry.forget(seq);
      else {
        table.append(entry.follow(entry, value, undefined, seq, this.completeSeq));
        if (activates) table.activate(entry);
      }
    }
  }
}
