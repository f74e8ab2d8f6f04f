import type { TableLayout } from "../_model/layout.ts";
import type { Entities } from "../_model/origin.ts";
import type { Schema } from "../_model/schema.ts";
import type { Value } from "../_model/value.ts";
import { Members, Node } from "./node.ts";
import type { Observer } from "./observer.ts";
import type { Outbox } from "./outbox.ts";
import { isOutdated, type Painter } from "./painter.ts";

/** A world as the game's own objects. It is told which value each entity has, and keeps their objects in place. */
export class Display {
  tables: Members[];
  readonly observers: Observer[] = [];
  /** The entities for which the game's own code has thrown. */
  readonly #failed = new Set<Node>();
  /** Those of them that this round of changes has yet to try. */
  readonly #untried = new Set<Node>();
  #isTouched = false;
  #hasRootFailed = false;

  /** Errors in the game's own code go to the outbox. */
  constructor(public schema: Schema, readonly painter: Painter, readonly outbox: Outbox) {
    this.tables = painter.tables = schema.tables.map((table) => new Members(table.map, undefined, table));
    painter.observers = this.observers;
  }

  get state(): unknown {
    return this.tables[0].container;
  }

  /** Shows a whole world, in a display that is empty. */
  start(entities: Entities): this {
    for (let index = entities.length; index--;) {
      for (const [key, value] of entities[index]) this.set(this.tables[index], key, value, undefined);
    }
    this.finish();
    return this;
  }

  /**
   * Takes on the schema of a sender with other types. The entities of a table with the same path keep their objects,
   * and show what they did until they are given a value of the new layout.
   */
  adopt(schema: Schema): void {
    if (schema === this.schema) return;
    const olds = new Set(this.tables);
    const isLike = (a: TableLayout, b: TableLayout) => a.path === b.path && !a.map === !b.map && !a.index === !b.index;
    const tables = schema.tables.map((table) => {
      const members = [...olds].find((old) => isLike(old.table!, table)) ?? new Members(table.map, undefined, table);
      olds.delete(members);
      return Object.assign(members, { table, field: table.map });
    });
    for (const old of olds) if (old.field) old.byKey.forEach((_, key) => this.delete(old, key));
    for (const { byKey, table } of tables) for (const node of byKey.values()) this.painter.outdate(node, table!.layout);
    for (const node of this.#failed) node.failed = undefined;
    this.#failed.clear();
    this.schema = schema;
    this.tables = this.painter.tables = tables;
    for (const observer of this.observers) observer.adopted?.();
  }

  /** Gives an entity a value, and returns its node. Passing that the next time saves looking it up. */
  set(members: Members, key: unknown, value: Value, node: Node | undefined): Node {
    if (members.isTouched === false) this.#touch(members);
    if (node === undefined) members.byKey.set(key, node = members.byKey.get(key) ?? new Node(members, key));
    this.#paint(node, value);
    const { observers } = this;
    for (let i = 0; i < observers.length; i++) observers[i].entity?.(members.table!, key, value);
    return node;
  }

  delete(members: Members, key: unknown): void {
    const node = members.byKey.get(key);
    if (!node) return;
    if (!members.isTouched) this.#touch(members);
    members.byKey.delete(key);
    this.#failed.delete(node);
    this.painter.drop(node);
    try {
      if (members.sink) members.sink.remove(node);
      else members.delete(node);
    } catch (error) {
      this.outbox.addError(error);
    }
    for (const observer of this.observers) observer.entity?.(members.table!, key, undefined);
  }

  /** Starts a round of changes, by the end of which each entity that has failed is tried again. */
  retry(): void {
    if (!this.#failed.size) return;
    for (const node of this.#failed) this.#untried.add(node);
  }

  /** Ends a round of changes, and puts each table in its place in the world. */
  finish(): void {
    const { tables } = this;
    if (this.#untried.size) this.#tryAgain();
    if (this.#isTouched === false && this.#hasRootFailed === false) return;
    this.#isTouched = false;
    try {
      // A box comes before the tables inside it.
      for (let index = tables.length - 1; index >= 0; index--) {
        const members = tables[index];
        if (members.isTouched === true) members.settle();
        if (members.table!.holdsTables === true) this.#relink(members);
      }
      this.#hasRootFailed = false;
    } catch (error) {
      if (!this.#hasRootFailed) this.outbox.addError(error);
      this.#hasRootFailed = true;
    }
  }

  /** Calls the game with the errors and events that have been waiting. */
  notify(): void {
    const { observers } = this;
    this.outbox.flush();
    for (let i = 0; i < observers.length; i++) observers[i].notify?.();
  }

  #relink(box: Members): void {
    const node = box.byKey.get(undefined);
    if (node?.value === undefined || isOutdated(node.value)) return;
    this.painter.relink(node);
    box.container = node.object;
  }

  /** This comes last, as observers expect a round to paint an entity once at most. */
  #tryAgain(): void {
    for (const node of this.#untried) {
      if (!this.#failed.has(node)) continue;
      if (!node.members!.isTouched) this.#touch(node.members!);
      this.#paint(node, node.failed!);
    }
    this.#untried.clear();
  }

  #touch(members: Members): void {
    let unshown = 0;
    if (this.#failed.size) {
      for (const node of this.#failed) if (node.members === members && !node.value) unshown++;
    }
    this.#isTouched = members.isTouched = true;
    members.repair(unshown);
  }

  #paint(node: Node, value: Value): void {
    const before = node.value === undefined ? undefined : node.object, members = node.members!;
    try {
      this.painter.paintMember(node, value);
      if (node.object !== before || members.needsEachPut === true) members.put(node, before);
      if (node.failed !== undefined) this.#failed.delete(node), node.failed = undefined;
    } catch (error) {
      if (!node.failed) this.outbox.addError(error);
      this.#failed.add(node);
      this.#untried.delete(node);
      node.failed = value;
    }
  }
}
