import { Baseline } from "../_model/baseline.ts";
import { emptyList, truncate } from "../_model/lists.ts";
import type { Origin } from "../_model/origin.ts";
import type { Packet } from "../_model/packet.ts";
import type { Value } from "../_model/value.ts";
import type { Display } from "./display.ts";
import { Fragments } from "./fragments.ts";
import { type Slot, SlotTable } from "./slot.ts";

/** A receiver's copy of the world: the baseline that packets build on, and what they say the game should be shown. */
export class Replica {
  baseline: Baseline<SlotTable>;
  readonly fragments: Fragments = new Fragments();
  /** The number of the last packet that was read. Slots note it, which needs no undoing if the packet is refused. */
  reading = 0;
  /** The slots that show something other than the baseline has, or whose baseline a kept packet may yet change. */
  #unsure: Slot[] = emptyList();
  /** The last packet that came with spawns. */
  #spawnSeq = 0;

  constructor(readonly origin: Origin, readonly display: Display) {
    const { schema, entities } = origin;
    const tables = schema.tables.map((table, i) => new SlotTable(table, entities[i], display.tables[i]));
    this.baseline = new Baseline(tables, schema.statistics);
  }

  /** Starts a new link. The game goes on seeing what it has, until packets tell otherwise. */
  reset(startsEmpty: boolean[]): void {
    const { tables } = this.baseline;
    this.baseline = new Baseline(tables, this.origin.schema.statistics.clone());
    this.#spawnSeq = 0;
    this.fragments.clear();
    this.display.painter.forgetTags();
    tables.forEach((table, index) => {
      table.reset(startsEmpty[index]);
      for (const slot of table.used.values()) this.#markUnsure(slot);
    });
  }

  /** Shows a packet that has been read. On a lossy link it `awaitsAck`, and is committed later, or never. */
  show(packet: Packet<Slot>, awaitsAck: boolean): void {
    const { display } = this;
    const { updates, turnover: asRead } = packet;
    this.#spawnSeq = packet.checkSpawns(this.#spawnSeq);
    const { turnover } = packet;
    // Spawns that were dropped leave slots that nothing else would let go of.
    if (turnover !== asRead) {
      for (const { entry } of asRead) this.#markUnsure(entry);
    }
    display.painter.doubtsTags = packet.isKey;
    display.retry();
    for (let i = 0; i < updates.length; i++) {
      this.#showFromPacket(updates.entryAt(i), updates.valueAt(i), packet, awaitsAck);
    }
    for (let i = 0; i < turnover.length; i++) {
      const { entry: slot, value, life } = turnover[i];
      if (value !== undefined && life !== slot.life) {
        if (life !== 0) this.#show(slot, undefined);
        slot.life = life;
      }
      this.#showFromPacket(slot, value, packet, awaitsAck);
    }
    if (packet.fragment !== undefined) this.fragments.add(packet.fragment);
    if (!awaitsAck) this.commit(packet);
    if (this.#unsure.length) this.#revertUnsure(packet);
    display.finish();
  }

  commit(packet: Packet<Slot>): void {
    this.baseline.commit(packet);
    const { turnover } = packet;
    for (let i = 0; i < turnover.length; i++) {
      const { entry: slot, value } = turnover[i];
      if (value === undefined) slot.table.release(slot);
    }
  }

  #showFromPacket(slot: Slot, value: Value | undefined, packet: Packet<Slot>, awaitsAck: boolean): void {
    if (slot.isUsed === false) slot.table.use(slot);
    this.#show(slot, value);
    if (awaitsAck === false) return;
    if (packet.isKept) slot.keptSeq = packet.seq;
    if (!slot.isUnsure) this.#markUnsure(slot);
  }

  #markUnsure(slot: Slot): void {
    if (slot.isUnsure) return;
    slot.isUnsure = true;
    this.#unsure.push(slot);
  }

  /**
   * What a complete packet leaves out is as in its baseline, and is shown so again. A packet that sweeps says the same
   * of all that no kept packet has told of.
   */
  #revertUnsure({ isComplete, sweeps }: Packet<Slot>): void {
    const unsure = this.#unsure, { reading, baseline: { seq } } = this;
    let count = 0;
    for (let i = 0; i < unsure.length; i++) {
      const slot = unsure[i], isPending = slot.keptSeq > seq;
      const reverts = slot.readAt !== reading && (isComplete || !isPending && (sweeps || isSurplus(slot)));
      if (reverts && slot.shown !== slot.value) this.#show(slot, slot.value);
      if (isPending || slot.shown !== slot.value) {
        if (count < i) unsure[count] = slot;
        count++;
      } else {
        slot.isUnsure = false;
        slot.table.release(slot);
      }
    }
    truncate(unsure, count);
  }

  #show(slot: Slot, value: Value | undefined): void {
    const { node } = slot;
    if (value === undefined) {
      if (node) this.display.delete(node.members!, slot.key);
      slot.node = undefined;
    } else if (node === undefined) slot.node = this.display.set(slot.table.members, slot.key, value, undefined);
    else this.display.set(node.members!, slot.key, value, node);
  }
}

/** Whether the link does not know the entity, and its map has no room for it while the world refills. */
function isSurplus({ value, table: { members, layout } }: Slot): boolean {
  return value === undefined && members.byKey.size > layout.map!.maxLength;
}
