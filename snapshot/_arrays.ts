/** The key of a map's entry, or the place of an entity among its siblings. */
export type EntityKey = number | string | bigint;

interface Keyed {
  key: EntityKey;
}

/** The same array if it has room for `length` numbers, and otherwise a larger copy. */
export function withRoom<A extends Float64Array | Int32Array | Uint16Array | Uint8Array>(array: A, length: number): A {
  if (length <= array.length) return array;
  // An eighth more, not twice as much: a server holds several of these arrays for each connection.
  const larger = new (array.constructor as new (length: number) => A)(length + (length >> 3));
  larger.set(array);
  return larger;
}

export function byKey(a: Keyed, b: Keyed): number {
  return a.key < b.key ? -1 : a.key > b.key ? 1 : 0;
}

/** Moves `added`, in any order, into a list that is sorted by key. */
export function mergeInto<T extends Keyed>(sorted: T[], added: T[]): void {
  added.sort(byKey);
  let old = sorted.length - 1;
  for (const item of added) sorted.push(item);
  for (let to = sorted.length - 1; added.length; to--) {
    sorted[to] = old >= 0 && sorted[old].key > added[added.length - 1].key ? sorted[old--] : added.pop()!;
  }
}

/** Drops the items that fail `keep`, in place. */
export function retain<T>(items: T[], keep: (item: T) => boolean): void {
  let count = 0;
  for (const item of items) if (keep(item)) items[count++] = item;
  items.length = count;
}

/** Where `key` stands in a sorted list, or -1. */
export function indexOfKey(sorted: Keyed[], key: EntityKey): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (sorted[middle].key < key) low = middle + 1;
    else high = middle;
  }
  return sorted[low]?.key === key ? low : -1;
}

/** Hands out rows of equal length in an array, and takes them back. */
export class RowPool {
  declare readonly stride: number;
  /** The length that the array needs. */
  end = 0;
  readonly #free: number[] = [];

  constructor(stride: number) {
    this.stride = stride;
  }

  take(): number {
    return this.#free.pop() ?? (this.end += this.stride) - this.stride;
  }

  release(row: number): void {
    this.#free.push(row);
  }
}
