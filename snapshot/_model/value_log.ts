import { NO_PARTS, type Value } from "./value.ts";

const FIRST_ROOM = 2, FEW = 8;

/**
 * A list of things, each with a value. It is filled anew on each tick, and so is made for the engine, which stores new
 * values faster in a new array than in an old one, and faster still if that array never has to grow.
 */
export class ValueLog<Owner, V extends Value | undefined = Value> {
  length = 0;
  /** Each owner, and then its value. */
  #items: unknown[] = roomFor(FIRST_ROOM);

  ownerAt(index: number): Owner {
    return this.#items[index << 1] as Owner;
  }

  valueAt(index: number): V {
    return this.#items[index << 1 | 1] as V;
  }

  add(owner: Owner, value: V): void {
    const at = this.length << 1;
    if (at === this.#items.length) this.#grow();
    const items = this.#items;
    items[at] = owner;
    items[at | 1] = value;
    this.length = (at >> 1) + 1;
  }

  /** It keeps room for a few more than it had. */
  clear(): void {
    const { length } = this;
    this.length = 0;
    if (this.#items.length > 2 * FEW) this.#renew(length);
  }

  #renew(length: number): void {
    this.#items = roomFor(length + (length >> 3) + 1);
  }

  #grow(): void {
    const items = this.#items, grown = this.#items = roomFor(items.length);
    for (let i = 0; i < items.length; i++) grown[i] = items[i];
  }
}

/** The filler makes it an array of objects from the start, so that loops meet only one kind. */
function roomFor(count: number): unknown[] {
  const items = new Array(count << 1);
  items[0] = NO_PARTS;
  return items;
}
