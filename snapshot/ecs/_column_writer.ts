import type { Value } from "../_model/value.ts";
import type { Node, Sink } from "../_receive/node.ts";
import type { Observer } from "../_receive/observer.ts";
import { Outbox } from "../_receive/outbox.ts";
import type { ColumnSet } from "./_column_set.ts";

/** How a game learns of the entities in its columns. The callbacks run once the packet is applied. */
export interface ColumnOptions<Key> {
  /** Gives the id under which a new entity is stored. The default is the server's. It may grow the columns. */
  allocate?(serverId: Key): number;
  /** Gives an id's index in the columns, for ids that also hold a version. The default is the id itself. */
  index?(id: number): number;
  /** Hears of a new entity, once all those of its packet have ids and are in the columns. */
  onSpawn?(id: number, serverId: Key): void;
  /** Hears that an id is free again. Despawns come before the same packet's spawns. */
  onDespawn?(id: number, serverId: Key): void;
  /** Hears of entities that the columns cannot hold, and of what a callback throws. The default is `console.error`. */
  onError?(error: unknown): void;
}

/** Writes the entities of one map into columns. The object of each node is its id, once it has one. */
export class ColumnWriter implements Sink, Observer {
  readonly ids: Map<unknown, number> = new Map();
  /** The entities that are not yet in the columns as they should be, and whether that has been reported. */
  readonly waiting: Map<Node, boolean> = new Map();
  readonly #outbox: Outbox;
  readonly #numbers: Float64Array;
  #isRefreshed = false;

  constructor(readonly columns: ColumnSet, readonly options: ColumnOptions<unknown>) {
    this.#outbox = new Outbox(options.onError);
    this.#numbers = new Float64Array(columns.row.numberCount);
  }

  write(node: Node, value: Value): void {
    if (!this.#isRefreshed) this.#refresh();
    const isWaiting = this.waiting.size > 0 && this.waiting.has(node);
    if (!isWaiting && (node.object === undefined || !this.#store(node, value))) this.waiting.set(node, false);
  }

  remove(node: Node): void {
    const { key, object: id } = node;
    this.waiting.delete(node);
    const isTaken = this.ids.delete(key) || this.options.allocate && Number.isInteger(id);
    if (isTaken) this.#outbox.add(() => this.options.onDespawn?.(id as number, key));
  }

  notify(): void {
    this.#isRefreshed = false;
    const nodes = [...this.waiting.keys()], spawned = new Set<Node>();
    for (const node of nodes) this.#outbox.add(() => this.#deliver(node) && spawned.add(node));
    for (const node of nodes) {
      this.#outbox.add(() => spawned.has(node) && this.options.onSpawn?.(node.object as number, node.key));
    }
    this.#outbox.flush();
  }

  /** Returns whether that spawned the entity. */
  #deliver(node: Node): boolean {
    const { key } = node, { options, columns, waiting } = this;
    if (!waiting.has(node)) return false;
    try {
      node.object ??= options.allocate ? options.allocate(key) ?? NaN : key;
      // The callback has received a packet that removes the entity.
      if (!waiting.has(node)) return options.onDespawn?.(node.object as number, key), false;
      columns.refresh();
      if (!this.#store(node, node.value!)) {
        const index = this.#indexOf(node);
        const problem = columns.has(index) ? columns.explainMisfit(index, this.#numbers) : columns.explainId(index);
        throw new RangeError(`Cannot store entity ${String(key)}: ${problem}`);
      }
    } catch (error) {
      if (waiting.get(node)) return false;
      waiting.set(node, true);
      throw error;
    }
    waiting.delete(node);
    return this.ids.size < this.ids.set(key, node.object as number).size;
  }

  #store(node: Node, { layout, codes }: Value): boolean {
    const index = this.#indexOf(node), { columns } = this;
    if (!columns.has(index)) return false;
    if (layout.row.row === columns.row) {
      return columns.scatter(index, layout.row.toNumbers(codes, this.#numbers), node.parts);
    }
    // The sender's type is another, so the entity takes the way through an object of the receiver's.
    const parts: unknown[] = [];
    if (columns.row.gather(layout.row.dequantize(codes, node.parts), this.#numbers, parts)) {
      return columns.scatter(index, this.#numbers, parts);
    }
    throw new RangeError(`Cannot store entity ${String(node.key)}: it has a value that the receiver's type lacks`);
  }

  #indexOf({ object: id }: Node): unknown {
    return this.options.index ? this.options.index(id as number) : id;
  }

  #refresh(): void {
    this.#isRefreshed = true;
    try {
      this.columns.refresh();
    } catch {
      // The columns now have no room, so the packet's entities wait, and `deliver` reports why.
    }
  }
}
