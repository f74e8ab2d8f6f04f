import type { MapShape } from "@tickpack/delta/shape";
import type { Display, Node, Watcher } from "./_display.ts";
import type { Blobs } from "./_frame.ts";
import type { Branch, Layout } from "./_layout.ts";
import { Outbox } from "./_outbox.ts";
import { Table } from "./_table.ts";
import type { ColumnOptions } from "./into_columns.ts";

/** The values of an entity that are not yet in the columns. */
interface Parcel {
  numbers: Float64Array;
  blobs: Blobs;
  isReported: boolean;
}

/** Writes the entities of one map into columns. The value of each node is its id there, once it has one. */
export class ColumnWriter implements Watcher {
  readonly ids: Map<unknown, number> = new Map();
  readonly #layout: Layout;
  readonly #table: Table;
  readonly #outbox: Outbox;
  readonly #parcels = new Map<Node, Parcel>();
  #refreshedAt = 0;

  constructor(readonly display: Display, branch: Branch, columns: unknown, readonly options: ColumnOptions<unknown>) {
    this.#layout = branch.layouts[0];
    this.#table = new Table((branch.shape as MapShape).element, columns, branch.name);
    this.#outbox = new Outbox(options.onError);
  }

  get waiting(): unknown[] {
    return Array.from(this.#parcels.keys(), ({ key }) => key);
  }

  show(node: Node, blobs: Blobs): void {
    if (node.layout !== this.#layout) return;
    const { numbers } = node.layout, parcel = this.#parcels.size ? this.#parcels.get(node) : undefined;
    if (this.#refreshedAt !== this.display.round) this.#refresh();
    if (parcel) parcel.numbers.set(numbers), parcel.blobs = blobs;
    // Until the map is bare, a node's value is the entity itself, and no id.
    else if (!this.display.bare[node.layout.id] || !this.#write(node, numbers, blobs)) {
      this.#parcels.set(node, { numbers: numbers.slice(), blobs, isReported: false });
    }
  }

  hide(node: Node): void {
    if (node.layout !== this.#layout) return;
    const { key, value: id } = node;
    this.#parcels.delete(node);
    const isTaken = this.ids.delete(key) || this.options.allocate && Number.isInteger(id);
    if (isTaken) this.#outbox.add(() => this.options.onDespawn?.(id as number, key));
  }

  applied(): void {}

  notify(): void {
    for (const node of this.#parcels.keys()) this.#outbox.add(() => this.#deliver(node));
    this.#outbox.flush();
  }

  #deliver(node: Node): void {
    const parcel = this.#parcels.get(node), { key } = node, { options } = this, table = this.#table;
    if (!parcel) return;
    try {
      const id = node.value ??= options.allocate ? options.allocate(key) ?? NaN : key;
      if (node.shownAt < 0) return options.onDespawn?.(id as number, key);
      table.refresh();
      if (!this.#write(node, parcel.numbers, parcel.blobs)) {
        const problem = table.has(id) ? table.explainMisfit(id, parcel.numbers) : table.explainId(id);
        throw new RangeError(`Cannot store entity ${String(key)}: ${problem}`);
      }
    } catch (error) {
      if (parcel.isReported) return;
      parcel.isReported = true;
      throw error;
    }
    this.#parcels.delete(node);
    if (this.ids.has(key)) return;
    this.ids.set(key, node.value as number);
    options.onSpawn?.(node.value as number, key);
  }

  #write(node: Node, numbers: Float64Array, blobs: Blobs): boolean {
    const { value: id, layout: { others } } = node;
    if (!this.#table.has(id)) return false;
    if (others.length) this.display.fillOthers(node, blobs);
    return this.#table.scatter(id, numbers, others);
  }

  #refresh(): void {
    this.#refreshedAt = this.display.round;
    try {
      this.#table.refresh();
    } catch {
      // The table now has no room, so the packet's entities wait, and `deliver` reports why.
    }
  }
}
