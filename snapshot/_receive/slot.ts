import { Entry, Table } from "../_model/table.ts";
import { LONG_REST } from "../_model/history.ts";
import { sizeOfEntity } from "../_model/keys.ts";
import type { TableLayout } from "../_model/layout.ts";
import { emptyList } from "../_model/lists.ts";
import type { Value } from "../_model/value.ts";
import type { Members, Node } from "./node.ts";

/** A receiver's entry: what the baseline holds under one key, beside what the game is shown there. */
export class Slot extends Entry {
  declare readonly table: SlotTable;
  declare node: Node | undefined;
  /** The life of the last spawn that was shown, on this link or an earlier one. */
  declare life: number;
  /** The number of the last reading that found it in a packet, and the last kept packet that told of it. */
  declare readAt: number;
  declare keptSeq: number;
  /** Whether it is in its table's `used`, and in its replica's list of those that may differ from the baseline. */
  declare isUsed: boolean;
  declare isUnsure: boolean;

  constructor(table: SlotTable, key: unknown) {
    super(table, key);
    this.node = undefined;
    this.life = this.readAt = this.keptSeq = 0;
    this.isUsed = this.isUnsure = false;
  }

  get shown(): Value | undefined {
    return this.node?.target;
  }
}

/** The slots of one table. They outlast a link, so that starting over takes time only for those that were used. */
export class SlotTable extends Table<Slot> {
  /** The slots that may differ from how a new link starts. */
  readonly used: Map<unknown, Slot> = new Map();
  /** How the packet being read would change the number and the size of the entities. */
  addedCount = 0;
  addedSize = 0;
  readonly #origin = new Map<unknown, { slot: Slot; value: Value; serial: number }>();
  readonly #originSlots: Slot[];
  readonly #originSize: number;
  #startsEmpty = false;

  constructor(layout: TableLayout, origin: Map<unknown, Value>, readonly members: Members) {
    super(layout);
    for (const [key, value] of origin) {
      const slot = new Slot(this, key);
      slot.value = value;
      this.append(slot);
      this.size += sizeOfEntity(key, value);
      this.#origin.set(key, { slot, value, serial: slot.serial });
    }
    this.#originSlots = this.entries.slice();
    this.#originSize = this.size;
    for (const [key, node] of members.byKey) this.slotOf(key, false).node = node;
    for (const slot of this.entries) if (slot.shown !== slot.value) this.use(slot);
  }

  /** The slot of a key, which may be a new one. */
  slotOf(key: unknown, isUsed = true): Slot {
    const slot = this.used.get(key) ?? this.#origin.get(key)?.slot ?? new Slot(this, key);
    if (isUsed || slot.value === undefined) this.use(slot);
    return slot;
  }

  use(slot: Slot): void {
    slot.isUsed = true;
    this.used.set(slot.key, slot);
  }

  /** Lets go of a slot that holds nothing, unless a new link would have something there. */
  release(slot: Slot): void {
    if (slot.value !== undefined || slot.shown !== undefined || slot.isUnsure) return;
    if (this.#origin.has(slot.key) && !this.#startsEmpty) return;
    slot.isUsed = false;
    this.used.delete(slot.key);
  }

  /** Goes back to the origin's entities, or to none. What is shown stays. */
  reset(startsEmpty: boolean): void {
    if (startsEmpty !== this.#startsEmpty) this.#originSlots.forEach((slot) => this.use(slot));
    this.#startsEmpty = startsEmpty;
    for (const slot of this.used.values()) {
      const original = startsEmpty ? undefined : this.#origin.get(slot.key);
      slot.forget(-LONG_REST);
      slot.value = original?.value;
      slot.serial = original?.serial ?? 0;
      slot.keptSeq = 0;
      slot.isActive = false;
    }
    this.entries = startsEmpty ? emptyList() : this.#originSlots.slice();
    this.active = emptyList();
    this.size = startsEmpty ? 0 : this.#originSize;
    this.nextSerial = this.#originSlots.length;
  }
}
