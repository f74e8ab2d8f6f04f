import type { Children } from "./history.ts";
import { NO_PARTS, type Value } from "./value.ts";

/** A list with no more room than this is used again. */
const FEW = 64;

/**
 * A packet's updates: each entry with its new value, and the histories of that one's parts. An engine stores many new
 * values faster in a new array than in an old one, and faster still if that array never has to grow.
 */
export class Updates<Entry> {
  length = 0;
  /** Each entry, and then its value. */
  #items: unknown[] = roomFor(2);
  #children: (Children | undefined)[] | undefined = undefined;

  entryAt(index: number): Entry {
    return this.#items[index << 1] as Entry;
  }

  valueAt(index: number): Value {
    return this.#items[index << 1 | 1] as Value;
  }

  childrenAt(index: number): Children | undefined {
    return this.#children?.[index];
  }

  add(entry: Entry, value: Value, children: Children | undefined): void {
    const index = this.length, at = index << 1;
    if (children !== undefined || this.#children !== undefined) (this.#children ??= [])[index] = children;
    if (at === this.#items.length) this.#items = this.#items.concat(roomFor(at));
    const items = this.#items;
    items[at] = entry;
    items[at | 1] = value;
    this.length = index + 1 | 0;
  }

  /** It keeps room for a few more than it had. */
  clear(): void {
    if (this.#items.length > 2 * FEW) this.#items = roomFor(this.length + (this.length >> 3) + 1);
    this.#children = undefined;
    this.length = 0;
  }
}

/** The filler makes it an array of objects from the start, so that loops meet only one kind. */
function roomFor(count: number): unknown[] {
  const items = new Array(count << 1);
  items[0] = NO_PARTS;
  return items;
}
