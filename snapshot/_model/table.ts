import { History, LONG_REST } from "./history.ts";
import type { TableLayout } from "./layout.ts";
import { emptyList, keepWhere, truncate } from "./lists.ts";

/** What a baseline holds under one key. It has no value while the baseline lacks that entity. */
export class Entry extends History {
  declare readonly table: Table;
  declare readonly key: unknown;
  /** Rises in the order of arrival. */
  declare serial: number;
  declare isActive: boolean;

  constructor(table: Table, key: unknown) {
    super(undefined);
    this.table = table;
    this.key = key;
    this.serial = 0;
    this.isActive = false;
  }
}

/** The entities of one table, as a baseline has them. */
export class Table<E extends Entry = Entry> {
  /** Those with a value, in the order of their arrival. A packet names one by its rank here. */
  entries: E[] = emptyList();
  /** Those that changed lately, in the same order. A complete packet says of each what became of it. */
  active: E[] = emptyList();
  /** The sum of the sizes of the entities. */
  size = 0;
  nextSerial = 0;
  /** The ranks of the entries that the packet being committed takes out. */
  readonly #leaving: number[] = [];
  /** The entries that the packet being committed makes active. */
  readonly #woken: E[] = emptyList();
  /** No active entry has rested for long before this packet. */
  #nextRest = 0;

  constructor(readonly layout: TableLayout) {}

  /** Puts an entry last. */
  append(entry: E): void {
    entry.serial = this.nextSerial++;
    this.entries.push(entry);
  }

  rankOf({ serial }: Entry): number {
    const { entries } = this;
    let low = 0, high = entries.length - 1;
    while (low < high) {
      const middle = low + high >> 1;
      if (entries[middle].serial < serial) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Notes that an entry will lose its rank at `closeRanks`. */
  leave(entry: E): void {
    this.#leaving.push(this.rankOf(entry));
    if (entry.isActive) this.deactivate(entry);
  }

  closeRanks(): void {
    const { entries } = this, leaving = this.#leaving;
    if (!leaving.length) return;
    if (!isAscending(leaving, Number)) leaving.sort((a, b) => a - b);
    leaving.push(entries.length);
    let to = leaving[0];
    for (let i = 1; i < leaving.length; i++) {
      for (let from = leaving[i - 1] + 1; from < leaving[i]; from++) entries[to++] = entries[from];
    }
    truncate(entries, to);
    truncate(leaving, 0);
    keepWhere(this.active, ({ isActive }) => isActive);
  }

  activate(entry: E): void {
    entry.isActive = true;
    this.#woken.push(entry);
  }

  /** Drops from `active` those that have rested for long, and merges in those that have woken. */
  updateActive(seq: number): void {
    if (seq >= this.#nextRest || this.#woken.length > 0) this.#sift(seq);
  }

  #sift(seq: number): void {
    const { active } = this, restedSeq = seq - LONG_REST;
    let count = 0, oldest = seq;
    for (let i = 0; i < active.length; i++) {
      const entry = active[i];
      if (entry.seq <= restedSeq) this.deactivate(entry);
      else {
        if (entry.seq < oldest) oldest = entry.seq;
        if (count++ < i) active[count - 1] = entry;
      }
    }
    truncate(active, count);
    this.#nextRest = oldest + LONG_REST;
    if (this.#woken.length > 0) this.#mergeWoken();
  }

  /** It goes from the back, and so needs no second list. */
  #mergeWoken(): void {
    const { active } = this, woken = this.#woken;
    if (!isAscending(woken, serialOf)) woken.sort((a, b) => a.serial - b.serial);
    let from = active.length - 1;
    for (let i = 0; i < woken.length; i++) active.push(woken[i]);
    for (let to = active.length - 1; woken.length > 0; to--) {
      active[to] = from >= 0 && active[from].serial > woken[woken.length - 1].serial ? active[from--] : woken.pop()!;
    }
  }

  protected deactivate(entry: E): void {
    entry.isActive = false;
  }
}

/** Sorting costs far more than this check, and packets mostly name their entries in order. */
function isAscending<T>(items: T[], numberOf: (item: T) => number): boolean {
  for (let i = 1; i < items.length; i++) if (numberOf(items[i]) < numberOf(items[i - 1])) return false;
  return true;
}

function serialOf({ serial }: Entry): number {
  return serial;
}
