import { Decoder, refuse } from "../_entropy/decoder.ts";
import type { Baseline } from "../_model/baseline.ts";
import { PACKET, TABLE } from "../_model/contexts.ts";
import { type Children, History } from "../_model/history.ts";
import { mapKeyOf, sizeOfEntity } from "../_model/keys.ts";
import { breaksSizeLimit } from "../_model/limits.ts";
import type { Origin } from "../_model/origin.ts";
import { NO_SPAWN, Packet } from "../_model/packet.ts";
import type { Value } from "../_model/value.ts";
import { Action, OFF_BEAT, OPERATES, Operation, PARTIAL, SWEEPS, UNKEPT } from "../_wire/grammar.ts";
import { readSession } from "../_wire/session.ts";
import { firstTemplateOf, type SpawnTemplate } from "../_wire/template.ts";
import { ValueReader } from "../_wire/value_reader.ts";
import type { Replica } from "./replica.ts";
import type { Slot, SlotTable } from "./slot.ts";

/** Entities of different ticks stand side by side after partial packets, and may together be larger than any world. */
const PARTIAL_SLACK = 2;

const { REST, UPDATE, REMOVE } = Action, { FLAGS } = PACKET;

/** Reads the body of one packet at a time, against a replica's baseline. It shows nothing, and commits nothing. */
export class PacketReader {
  readonly #values: ValueReader;
  #packet = new Packet<Slot>();
  #replica!: Replica;
  /** What the next operation is coded against. */
  #rank = -1;
  #template: SpawnTemplate | undefined;
  #hasTransfer = false;
  /** The slots that the packet names by key, some of them new. */
  #keyed: Slot[] = [];

  constructor(readonly decoder: Decoder) {
    this.#values = new ValueReader(decoder);
  }

  /** Lets the caller keep the last packet, as the next is read into `spare`. */
  exchange(spare: Packet<Slot>): void {
    this.#packet = spare;
  }

  /** Reads the header that follows `at` bytes of envelope. */
  header(bytes: Uint8Array, at: number, baseline: Baseline, isLossy: boolean): Packet<Slot> {
    const { decoder } = this;
    decoder.start(baseline.statistics, bytes, at);
    const flags = decoder.symbol(FLAGS), packets = isLossy ? decoder.count(PACKET.SEQ) + 1 : 1;
    const packet = this.#packet.reset(
      baseline.seq + packets,
      baseline.tick + packets * baseline.tickPace,
      baseline.seq === 0,
      true,
    );
    packet.operates = false;
    if (flags !== 0) this.#applyFlags(packet, flags, isLossy);
    const { tick } = packet;
    if (packets > 2 ** 32 || tick < 0 || tick < baseline.tick || tick > Number.MAX_SAFE_INTEGER) refuse();
    return packet;
  }

  #applyFlags(packet: Packet<Slot>, flags: number, isLossy: boolean): void {
    const { decoder } = this;
    if (flags & UNKEPT && !isLossy || flags & OPERATES && flags & PARTIAL) refuse();
    packet.isComplete = !(flags & PARTIAL);
    packet.isKept = !(flags & UNKEPT);
    packet.sweeps = !!(flags & SWEEPS);
    packet.operates = !!(flags & (OPERATES | PARTIAL));
    if (flags & OFF_BEAT) packet.tick += decoder.integer(PACKET.TICK);
    const distance = isLossy && !packet.isComplete ? decoder.count(PACKET.SPAWNS_AFTER) : 0;
    packet.spawnsAfter = distance && packet.seq - distance;
  }

  /** Reads what ends the header of a key packet. Returns for each table whether the link starts without its origin. */
  endKeyHeader({ schema, entities, protocol }: Origin): boolean[] {
    const { decoder } = this;
    this.#packet.isLean = decoder.bits(1) === 1;
    const startsEmpty = schema.tables.map(({ map, index }) => !!map && entities[index].size > 0 && !!decoder.bits(1));
    if (protocol.messages.length) this.#packet.session = readSession(decoder);
    return startsEmpty;
  }

  body(replica: Replica): void {
    this.#replica = replica;
    const { decoder } = this, packet = this.#packet, { baseline: { tables }, origin: { schema } } = replica;
    const slack = packet.isComplete ? 1 : PARTIAL_SLACK;
    replica.reading++;
    this.#hasTransfer = false;
    this.#values.start(packet.seq);
    if (packet.isComplete) decoder.learnInside();
    try {
      for (let i = 0; i < tables.length; i++) {
        tables[i].addedCount = tables[i].addedSize = 0;
        if (packet.isComplete && tables[i].active.length) this.#actions(tables[i]);
      }
      if (packet.operates === true) this.#operations(tables);
      decoder.finish();
      if (packet.turnover.length && tables.some(isTooLong)) refuse("limit");
      if (breaksSizeLimit(schema, tables, sizeAfter, slack)) refuse("limit");
    } catch (error) {
      for (const slot of this.#keyed) slot.table.release(slot);
      throw error;
    } finally {
      if (packet.operates === true) this.#keyed = [];
    }
    if (packet.isKept) packet.samples.pick(replica.baseline.statistics, decoder.symbols, 0, decoder.symbolCount);
  }

  #actions({ active, layout }: SlotTable): void {
    const values = this.#values, { seq, completeSeq } = this.#replica.baseline;
    const contexts = layout.context + TABLE.ACTION + seq;
    const allUpdate = this.decoder.symbol(layout.context + TABLE.ALL_UPDATE);
    if (allUpdate > 1) refuse();
    for (let i = 0; i < active.length; i++) {
      const slot = active[i], action = allUpdate === 1 ? UPDATE : this.decoder.symbol(contexts - slot.seq | 0);
      if (action === UPDATE) this.#update(slot, values.update(slot, completeSeq), values.children);
      else if (action === REMOVE) this.#spawnOrRemove(slot, undefined, NO_SPAWN);
      else if (action !== REST) refuse();
    }
  }

  #operations(tables: SlotTable[]): void {
    const { decoder } = this;
    let table = this.#turnTo(tables[0]), last: number = Operation.END;
    for (;;) {
      const operation = decoder.symbol(table.layout.context + TABLE.OPERATION + last);
      if (last === Operation.TRANSFERRED) this.#transferred(table, operation);
      else if (operation === Operation.END) return;
      else if (operation === Operation.TABLE && last !== Operation.TABLE) {
        table = this.#turnTo(tables[decoder.count(PACKET.TABLE)] ?? refuse());
      } else if (operation === Operation.FRAGMENT) this.#fragment();
      else if (operation !== Operation.TRANSFERRED) this.#change(table, operation);
      last = operation;
    }
  }

  #turnTo(table: SlotTable): SlotTable {
    this.#rank = -1;
    this.#template = undefined;
    return table;
  }

  #change(table: SlotTable, operation: number): void {
    const values = this.#values;
    if (operation === Operation.UPDATE) {
      const slot = this.#slotByRank(table);
      return this.#update(slot, values.update(slot, this.#replica.baseline.completeSeq), values.children);
    }
    if (operation === Operation.REMOVE) return this.#spawnOrRemove(this.#slotByRank(table), undefined, NO_SPAWN);
    if (!table.layout.map) refuse();
    const template = this.#template ??= firstTemplateOf(table);
    if (operation === Operation.SPAWN) this.#template = this.#spawn(values, table, template);
    else if (operation !== Operation.REMOVE_KEY) refuse();
    else {
      const key = values.create(table.layout.map.keyLayout!, template.key);
      this.#spawnOrRemove(this.#slotByKey(table, key), undefined, NO_SPAWN);
    }
  }

  /** A packet applies one transfer at most. */
  #transferred(table: SlotTable, operation: number): void {
    const { fragments, origin: { schema } } = this.#replica, decoder = new Decoder(), values = new ValueReader(decoder);
    if (this.#hasTransfer) refuse();
    this.#hasTransfer = true;
    decoder.start(schema.statistics, fragments.join(), 0);
    decoder.learnInside();
    values.start(0);
    if (operation === Operation.SPAWN && table.layout.map) {
      this.#spawn(values, table, { key: undefined, value: undefined });
    } else if (operation !== Operation.UPDATE) refuse();
    else {
      const slot = this.#slotByRank(table);
      this.#update(slot, values.update(new History(slot.value), 0), undefined);
    }
    decoder.finish();
  }

  #fragment(): void {
    const { decoder } = this, [id, length, offset] = [0, 1, 2].map(() => decoder.count(PACKET.FRAGMENT));
    const bytes = decoder.blob(PACKET.FRAGMENT);
    if (this.#packet.fragment || !bytes.length || offset + bytes.length > length) refuse();
    this.#packet.fragment = { id, length, offset, bytes };
  }

  #slotByRank({ entries, layout }: SlotTable): Slot {
    const skipped = this.decoder.count(layout.context + TABLE.RANK);
    if (skipped >= entries.length) refuse();
    return entries[this.#rank = (this.#rank + 1 + skipped) % entries.length];
  }

  /** Returns the template for the next spawn. */
  #spawn(values: ValueReader, table: SlotTable, template: SpawnTemplate): SpawnTemplate {
    const { context, map, layout, index } = table.layout, life = this.decoder.count(context + TABLE.LIFE);
    const key = values.create(map!.keyLayout!, template.key), slot = this.#slotByKey(table, key);
    const original = this.#replica.origin.entities[index].get(slot.key);
    const value = original ? values.update(new History(original), 0) : values.create(layout, template.value);
    this.#spawnOrRemove(slot, value, life);
    return { key, value };
  }

  #slotByKey(table: SlotTable, key: Value): Slot {
    const slot = table.slotOf(mapKeyOf(table.layout.map!, key).name);
    this.#keyed.push(slot);
    return slot;
  }

  #update(slot: Slot, value: Value, children: Children | undefined): void {
    const old = slot.value!;
    this.#claim(slot);
    if (value.shell !== old.shell) slot.table.addedSize += value.size - old.size;
    this.#packet.updates.add(slot, value, children);
  }

  /** A box is never removed. */
  #spawnOrRemove(slot: Slot, value: Value | undefined, life: number): void {
    const { table, key, value: old } = slot;
    if (!table.layout.map) refuse();
    this.#claim(slot);
    table.addedSize += sizeOfEntity(key, value) - sizeOfEntity(key, old);
    table.addedCount += (value ? 1 : 0) - (old ? 1 : 0);
    if (value) this.#packet.spawn(slot, value, life);
    else this.#packet.remove(slot);
  }

  /** A packet tells of an entity once at most. */
  #claim(slot: Slot): void {
    const { reading } = this.#replica;
    if (slot.readAt === reading) refuse();
    slot.readAt = reading;
  }
}

function isTooLong({ layout: { map }, entries, addedCount }: SlotTable): boolean {
  return !!map && entries.length + addedCount > map.maxLength;
}

function sizeAfter({ size, addedSize }: SlotTable): number {
  return size + addedSize;
}
