import { type BytesShape, getKey } from "@tickpack/delta/shape";
import { dequantizeChunks } from "../_model/chunks.ts";
import { compareNumbers, compareParts, compareValues, isSameArray } from "../_model/compare.ts";
import type { Field, Layout } from "../_model/layout.ts";
import { type Codes, type Collection, type Part, Shell, Value } from "../_model/value.ts";
import { identify } from "./identify.ts";
import { Members, Node } from "./node.ts";
import type { Observer } from "./observer.ts";

const NO_OBSERVERS: Observer[] = [];
/** The codes of a node whose object shows a value of another layout. */
const OUTDATED: Codes = [NaN];

/** The last value of a node that may also show some of a later one, as the game's own code threw on the way. */
class Torn extends Value {}

/**
 * Makes the game's objects show values, in place. If the game's own code throws, the nodes on the way are left torn,
 * and are painted whole the next time.
 */
export class Painter {
  /** The members that each table field shows. */
  tables: Members[] = [];
  /** Those who hear of what is painted now. While a new node is built, nobody does. */
  observers: Observer[] = NO_OBSERVERS;

  /** Whether new entities are made by their type's `create`, and not as plain objects. */
  usesCreate = true;

  /** Set for a key packet. It may be from a sender that has restarted unnoticed, and so has other tags. */
  doubtsTags = false;
  /** For each list, the id that each tag of its last insertions stands for. */
  #tags = new WeakMap<Members, Map<number, number>>();

  /** The ids that it gives to new elements follow `lastId`. */
  constructor(public lastId = 0) {}

  /** A new object that shows a message or a map's key, of which nobody hears. Neither can hold a table. */
  static objectOf(value: Value): unknown {
    const node = new Node(undefined, undefined);
    new Painter().#paint(node, value, undefined);
    return node.object;
  }

  /** A new link counts its tags anew. */
  forgetTags(): void {
    this.#tags = new WeakMap();
  }

  /** Shows a member of a collection, and tells the observers. Returns whether they heard of anything. */
  paintMember(node: Node, value: Value): boolean {
    // Most of the time only numbers change, and nobody listens.
    if (value.shell === node.value?.shell && this.observers.length === 0 && node.members!.sink === undefined) {
      this.fill(node, value);
      node.value = value;
      return false;
    }
    return this.#paintMember(node, value);
  }

  #paintMember(node: Node, value: Value): boolean {
    const isNew = node.value === undefined, owner = node.members!.field ? node : undefined;
    if (isNew && owner && !this.usesCreate && hasCreate(value.layout)) node.object ??= {};
    if (!this.observers.length) return this.#paint(node, value, owner);
    const isChanged = this.#paintOrAdd(node, value, owner);
    if (!isChanged || isNew) return isChanged;
    for (const observer of this.observers) observer.changed?.(node);
    return true;
  }

  drop(node: Node): void {
    if (!node.value) return;
    for (const observer of this.observers) observer.removed?.(node);
  }

  /** Makes a node forget all but its object, which is to show values of another layout. */
  outdate(node: Node, layout: Layout): void {
    if (!node.value) return;
    for (const child of node.children) {
      if (child instanceof Node) this.drop(child);
      else if (child) {
        const { list, byKey } = child, before = list.map(({ object }) => object);
        for (const member of [...list, ...byKey.values()]) this.drop(member);
        child.list = [];
        if (!before.length) continue;
        for (const observer of this.observers) observer.edited?.(child, before);
      }
    }
    node.parts = [];
    node.children = [];
    node.value = new Value(OUTDATED, new Shell(layout, [], 0, 0, undefined));
  }

  /** Writes a value's numbers and the node's parts to its object, or to a new one. */
  fill(node: Node, value: Value): void {
    try {
      node.object = this.dequantize(value, node.parts, node.object);
    } catch (error) {
      if (!isLocked(node.object, value.layout)) {
        tear(node);
        throw error;
      }
      node.object = this.dequantize(value, node.parts, undefined);
    }
  }

  /** Brings the fields that stand for tables up to date, in a node and in the options that it has chosen. */
  relink(node: Node): void {
    const value = node.value!;
    const { fields } = value.layout;
    for (let index = 0; index < fields.length; index++) {
      const { kind, tables } = fields[index];
      if (kind === "table") node.parts[index] = this.tables[tables[0].index].container;
      else if (tables.length) {
        const option = node.children[index] as Node;
        this.relink(option);
        node.parts[index] = option.object;
      }
    }
    this.fill(node, value);
  }

  protected dequantize({ layout, codes }: Value, parts: unknown[], into: unknown): unknown {
    return layout.row.dequantize(codes, parts, into);
  }

  protected dequantizeChunks(field: Field, chunks: Collection, into: unknown, old: Collection | undefined): unknown {
    return dequantizeChunks(field, chunks, into, old);
  }

  #paintOrAdd(node: Node, value: Value, owner: Node | undefined): boolean {
    if (node.value !== undefined) return this.#paint(node, value, owner);
    const { observers } = this;
    this.observers = NO_OBSERVERS;
    try {
      this.#paint(node, value, owner);
    } finally {
      this.observers = observers;
    }
    for (const observer of observers) observer.added?.(node);
    return true;
  }

  /** Returns whether anything has changed, if there are observers to care. */
  #paint(node: Node, value: Value, owner: Node | undefined): boolean {
    const old = node.value, sink = node.members?.sink;
    const hasChangedParts = value.parts !== old?.parts && value.parts.length > 0 &&
      this.#paintParts(node, value, owner);
    if (sink) sink.write(node, value);
    else this.fill(node, value);
    node.value = value;
    return this.observers.length > 0 && (hasChangedParts || compareNumbers(old!.codes, value.codes) !== 0);
  }

  #paintParts(node: Node, { layout, parts }: Value, owner: Node | undefined): boolean {
    const isTorn = node.value instanceof Torn, olds = isTorn ? undefined : node.value?.parts;
    if (!node.parts.length) {
      node.parts = layout.fields.map(({ kind, type }) => kind === "constant" ? type.initial() : undefined);
      node.children = layout.fields.map(() => undefined);
    }
    let isChanged = isTorn;
    try {
      for (let index = 0; index < parts.length; index++) {
        const field = layout.fields[index];
        if (field.kind === "table") node.parts[index] = this.tables[field.tables[0].index].container;
        else if (parts[index] !== olds?.[index] && this.#paintPart(node, field, parts[index], olds?.[index], owner)) {
          isChanged = true;
        }
      }
    } catch (error) {
      tear(node);
      throw error;
    }
    return isChanged;
  }

  #paintPart(node: Node, field: Field, part: Part, old: Part, owner: Node | undefined): boolean {
    const { index, kind, shape } = field, { parts, children } = node;
    if (kind === "choice") {
      const before = children[index] as Node | undefined, value = part as Value;
      // Converting makes a new object, which a value that is merely repeated must not.
      if (shape.kind === "converted" && isExact(old) && isExact(part) && !compareParts(field, part, old)) return false;
      const option = before?.value?.layout === value.layout ? before : new Node(undefined, undefined);
      if (owner && !this.usesCreate && shape.kind !== "converted" && hasCreate(value.layout)) option.object ??= {};
      const isChanged = this.#paintOrAdd(option, value, owner);
      if (before && option !== before) this.drop(before);
      children[index] = option;
      parts[index] = shape.kind === "converted" ? shape.close(option.object) : option.object;
      return isChanged;
    }
    if (kind === "list" || kind === "map") {
      const members = (children[index] ??= new Members(field, owner)) as Members;
      members.repair(0);
      parts[index] = members.container;
      if (kind === "list") return this.#paintList(members, part as Collection);
      return this.#paintMap(members, part as Collection);
    }
    if (kind === "string") parts[index] = part;
    else if (kind === "typedArray") {
      parts[index] = this.dequantizeChunks(field, part as Collection, parts[index], old as Collection);
    } else {
      // A lossy link repeats bytes that the game already has an object for.
      if (old && compareParts(field, part, old) === 0) return false;
      parts[index] = (shape as BytesShape).fromBytes(part as Uint8Array);
    }
    return this.observers.length > 0 && (old === undefined || compareParts(field, part, old) !== 0);
  }

  #identify(members: Members, list: Collection): void {
    const shown = members.list.map(({ value }) => value!), { items } = list;
    const isAsShown = () => items.length === shown.length && items.every((item, i) => !compareValues(item, shown[i]));
    if (!this.#tags.has(members) || this.doubtsTags && isAsShown()) this.#tags.set(members, new Map());
    identify(list, shown, this.#tags.get(members)!, () => ++this.lastId);
  }

  #paintList(members: Members, collection: Collection): boolean {
    const { observers } = this, { items } = collection, olds = members.list;
    const before = observers.length ? olds.map(({ object }) => object) : undefined;
    const isInPlace = items.length === olds.length && items.every(({ id }, i) => id === olds[i].value!.id);
    if (!isInPlace) this.#identify(members, collection);
    const unused = isInPlace ? undefined : new Map(olds.map((node) => [node.value!.id, node]));
    let isChanged = false;
    const list: Node[] = [];
    try {
      for (let i = 0; i < items.length; i++) {
        const item = items[i], node = list[i] = unused ? unused.get(item.id) ?? new Node(members, undefined) : olds[i];
        unused?.delete(item.id);
        node.key = i;
        // A number or a string has no identity, so only the list as a whole tells whether it has changed.
        if (item !== node.value && this.paintMember(node, item) && Object(node.object) === node.object) {
          isChanged = true;
        }
      }
    } catch (error) {
      this.#abandon(list, olds);
      throw error;
    }
    unused?.forEach((node) => this.drop(node));
    members.list = list;
    members.fillList();
    if (!before || isSameArray(before, list.map(({ object }) => object))) return isChanged;
    for (const observer of observers) observer.edited?.(members, before);
    return true;
  }

  /** The list stays as it was, so the observers must forget the new elements that they have heard of. */
  #abandon(list: Node[], olds: Node[]): void {
    olds.forEach((node, i) => node.key = i);
    for (const node of list) if (olds[node.key as number] !== node) this.drop(node);
  }

  #paintMap(members: Members, { items }: Collection): boolean {
    const { byKey, field } = members;
    let isChanged = false;
    for (const item of items) {
      const { name, value: key } = item.key!;
      const node = byKey.get(name) ?? new Node(members, field!.hasPlainKeys ? name : Painter.objectOf(key));
      const before = node.object;
      if (item === node.value) continue;
      if (this.paintMember(node, item)) isChanged = true;
      byKey.set(name, node);
      members.put(node, before);
    }
    if (byKey.size === items.length) return members.settle(), isChanged;
    const names = new Set(items.map(({ key }) => key!.name));
    for (const [name, node] of byKey) {
      if (names.has(name)) continue;
      byKey.delete(name);
      members.delete(node);
      this.drop(node);
    }
    members.settle();
    return true;
  }
}

/** Whether it is a value that its codes and parts tell all about, which an interpolator's blend is not. */
function isExact(part: Part): boolean {
  return part?.constructor === Value;
}

function tear(node: Node): void {
  const { value } = node;
  if (!value) return;
  const { layout, parts, size, id, key } = value.shell;
  node.value = new Torn(value.codes, new Shell(layout, parts.slice(), size, id, key));
}

export function isOutdated({ codes }: Value): boolean {
  return codes === OUTDATED;
}

export function hasCreate({ type: { shape } }: Layout): boolean {
  return shape.kind === "struct" && !!shape.create && typeof shape.keys[0] !== "number";
}

/** Whether the game has frozen or sealed an object, or one of the structs or vectors in it. */
function isLocked(object: unknown, { row }: Layout): boolean {
  const isLockedAt = (part: unknown, path: readonly (string | number)[]): boolean =>
    Object(part) === part &&
    (!Object.isExtensible(part) || path.length > 0 && isLockedAt(getKey(part as object, path[0]), path.slice(1)));
  return row.row.slots.some(({ path, type }) =>
    isLockedAt(object, type.shape.kind === "numeric" ? path : path.slice(0, -1))
  );
}
