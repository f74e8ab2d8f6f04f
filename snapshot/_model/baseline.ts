import type { Statistics } from "../_entropy/statistics.ts";
import { sizeOfEntity } from "./keys.ts";
import { NO_SPAWN, type Packet } from "./packet.ts";
import type { Table } from "./table.ts";

/** The most ticks a packet that is predicted. */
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
    const { seq, changes } = packet, { tables, completeSeq } = this;
    if (packet.movesRanks) this.#moveRanks(packet);
    // A first packet has the whole world, of which most may never move.
    const activates = packet.isComplete && !packet.isKey;
    for (let i = 0; i < changes.length; i++) {
      const { entry, value, children } = changes[i], { table, value: old } = entry;
      if (value === undefined || old === undefined) {
        table.size += sizeOfEntity(entry.key, value) - sizeOfEntity(entry.key, old);
      } else table.size += value.size - old.size;
      if (value === undefined) entry.forget(seq);
      else {
        entry.follow(entry, value, children, seq, completeSeq);
        if (activates && !entry.isActive) table.activate(entry);
      }
    }
    for (let i = 0; i < tables.length; i++) tables[i].tidy(seq);

    if (packet.isLean) this.statistics.isLean = true;
    this.statistics.learn(packet.samples);
    if (!packet.isKey) {
      this.tickPace = Math.min(Math.floor((packet.tick - this.tick) / (seq - this.seq)), MAX_TICK_PACE);
    }
    if (packet.isComplete) this.completeSeq = seq;
    this.tick = packet.tick;
    this.seq = seq;
  }

  /** A removal takes an entry out. A spawn puts it last, even if it is there already. */
  #moveRanks({ changes }: Packet): void {
    for (const { entry, value, life } of changes) {
      if (entry.value !== undefined && (value === undefined || life !== NO_SPAWN)) entry.table.leave(entry);
    }
    for (const table of this.tables) table.closeRanks();
    for (const { entry, value, life } of changes) {
      if (value !== undefined && (life !== NO_SPAWN || entry.value === undefined)) entry.table.append(entry);
    }
  }
}
