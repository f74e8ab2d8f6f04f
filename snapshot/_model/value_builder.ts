import { PackError } from "@tickpack/delta";
import { asArray, type BytesShape, type Shape } from "@tickpack/delta/shape";
import { quantizeChunks } from "./chunks.ts";
import { compareNumbers, compareValues, isSameArray } from "./compare.ts";
import { type Access, gameMapOf, misfit } from "./game_map.ts";
import { mapKeyOf } from "./keys.ts";
import type { Field, Layout } from "./layout.ts";
import { MAX_LEVELS } from "./limits.ts";
import { Collection, type MapKey, NO_PARTS, type Part, Shell, sizeOfParts, Value } from "./value.ts";

/** The value of the last capture, if there was one. */
type Old = Value | undefined;

const NO_ITEMS: Value[] = [];

/**
 * Copies the game's objects into values. All that is as in the old value is taken over from it. What does not fit its
 * type throws `MISFIT`.
 */
export class ValueBuilder {
  /** The last id given to a value. */
  lastId = 0;
  /** How many more elements and entries may be read. It stops an object that repeats one part at every level. */
  itemsLeft = 0;
  /** What the game has for each table that has been met, by the table's index. */
  readonly containers: unknown[] = [];
  /** Set to sort the entries of new maps, so that their order in the game does not matter. */
  sortsMaps = false;
  /** Set to keep the entries of maps in the game's order, as the order of their arrival tells of a hidden past. */
  followsMaps = false;
  #depth = 0;
  #levels = 0;
  /** An array for each value that is open, to gather fields in. */
  readonly #gathered: unknown[][] = [];
  #open = 0;
  readonly #newId = (): number => ++this.lastId;

  /** Starts afresh, also after an error. */
  reset(itemsLeft: number): void {
    this.itemsLeft = itemsLeft;
    this.#depth = this.#levels = this.#open = 0;
  }

  /** Returns `old` itself if nothing has changed. */
  quantize(layout: Layout, object: unknown, old: Old, key?: MapKey, access: Access = layout.row): Value {
    const oldCodes = old === undefined ? layout.zeros : old.codes, gathered = this.#gathered[this.#open] ??= [];
    const codes = access.quantize(object, oldCodes, gathered);
    if (codes === false) misfit();
    const parts = layout.hasFields === true ? this.#partsOf(layout, gathered, old?.parts) : NO_PARTS;
    if (old !== undefined && parts === old.parts) return codes === undefined ? old : new Value(codes, old.shell);
    const size = sizeOf(layout, parts);
    if (old !== undefined) return new Value(codes ?? oldCodes, new Shell(layout, parts, size, old.id, old.key));
    // An entity's rows may be used again, so its first is never the layout's own zeros.
    return new Value(codes ?? oldCodes.slice(), new Shell(layout, parts, size, ++this.lastId, key));
  }

  // Only the sender's `Capturer` is given old values, and so only it has these two.

  /** For each element, the index of the old one that it continues, or -1. Undefined means its own index. */
  protected match?(list: Field, old: Collection, objects: readonly unknown[]): ArrayLike<number> | undefined;

  /** Notes the objects that an old collection's items now stand for. */
  protected noteObjects?(collection: Collection, objects: unknown[]): void;

  /** The parts for what the game has in each field. They are `olds` itself if none has changed. */
  #partsOf({ fields, levels, maxDepth }: Layout, gathered: unknown[], olds: Part[] | undefined): Part[] {
    const depth = this.#depth;
    if (maxDepth !== undefined && (++this.#depth > maxDepth || --this.itemsLeft < 0)) misfit();
    if ((this.#levels += levels) > MAX_LEVELS) refuseLevels();
    this.#open++;
    let parts = olds ?? [];
    for (let i = 0; i < fields.length; i++) {
      const object = gathered[i], old = olds === undefined ? undefined : olds[i];
      const part = this.#part(fields[i], object, old);
      if (olds !== undefined && part === old) continue;
      if (parts === olds) parts = olds.slice();
      parts[i] = part;
    }
    this.#open--;
    this.#levels -= levels;
    this.#depth = depth;
    return parts;
  }

  #part(field: Field, object: unknown, old: Part): Part {
    switch (field.kind) {
      case "string":
        if (typeof object !== "string" || object.length > field.maxLength) misfit();
        return object === old ? old : object.toWellFormed();
      case "choice":
        return this.#option(field, field.shape, object, old as Old);
      case "list":
        return this.#list(field, asArray(object) ?? misfit(), old as Collection | undefined);
      case "map":
        return this.#map(field, object, old as Collection | undefined);
      case "typedArray":
        return quantizeChunks(field, object, old as Collection | undefined, this.#newId);
      case "bytes": {
        const bytes = (field.shape as BytesShape).toBytes(object);
        return old && compareNumbers(old as Uint8Array, bytes) === 0 ? old : new Uint8Array(bytes);
      }
      case "table":
        this.containers[field.tables[0].index] = object;
        return undefined;
      case "constant":
        return object === field.type.initial() ? undefined : misfit();
    }
  }

  #option({ layouts }: Field, shape: Shape, object: unknown, old: Old): Value {
    const layout = layouts[shape.kind === "choice" ? shape.indexOf(object) : 0] ?? misfit();
    const inner = shape.kind === "converted" ? shape.open(object) : object;
    return this.quantize(layout, inner, old?.layout === layout ? old : undefined);
  }

  #list(field: Field, objects: readonly unknown[], old: Collection | undefined): Collection {
    if (objects.length > field.maxLength || (this.itemsLeft -= objects.length) < 0) misfit();
    const olds = old?.items ?? NO_ITEMS, isAsBefore = isSameArray(objects, old?.objects);
    const matches = old && !isAsBefore ? this.match!(field, old, objects) : undefined;
    const items: Value[] = [];
    for (let i = 0; i < objects.length; i++) {
      const from = matches ? matches[i] : i;
      items.push(this.quantize(field.layouts[0], objects[i], from >= 0 && from < olds.length ? olds[from] : undefined));
    }
    return this.#collect(items, isAsBefore ? old!.objects! : [...objects], old);
  }

  /** Unless it `followsMaps`, entries that stay keep their order, and new ones come last. */
  #map(field: Field, container: unknown, old: Collection | undefined): Collection {
    const gameMap = gameMapOf(field, container), olds = old?.items ?? NO_ITEMS;
    if ((this.itemsLeft -= gameMap.size) < 0) misfit();
    const places: (Value | undefined)[] = new Array(olds.length), objects: unknown[] = new Array(olds.length);
    const order: number[] = [];
    let next = 0, placeByName: Map<unknown, number> | undefined;
    gameMap.forEach((object, gameKey) => {
      let place = next, key: MapKey | undefined;
      if (place >= olds.length || olds[place].key!.name !== gameKey || !field.hasPlainKeys) {
        key = mapKeyOf(field, this.quantize(field.keyLayout!, gameKey, undefined));
        placeByName ??= new Map(olds.map((item, i) => [item.key!.name, i]));
        place = placeByName.get(key.name) ?? places.length;
        placeByName.set(key.name, place);
      }
      // Two keys are the same on the wire.
      if (places[place]) misfit();
      places[place] = this.quantize(field.layouts[0], object, olds[place], key, gameMap.access);
      objects[place] = object;
      order.push(place);
      next = place + 1;
    });
    if (!this.followsMaps && placeByName) order.sort((a, b) => a - b);
    const items = order.map((place) => places[place]!);
    if (this.sortsMaps) items.sort(compareValues);
    return this.#collect(items, order.map((place) => objects[place]), old);
  }

  #collect(items: Value[], objects: unknown[], old: Collection | undefined): Collection {
    if (old && isSameArray(items, old.items)) {
      if (objects !== old.objects) this.noteObjects!(old, objects);
      return old;
    }
    const collection = new Collection(items);
    collection.objects = objects;
    return collection;
  }
}

function refuseLevels(): never {
  throw new PackError(
    `it is nested deeper than the ${MAX_LEVELS} levels of a snapshot. Flatten it, or break its cycle.`,
  );
}

function sizeOf(layout: Layout, parts: Part[]): number {
  const size = sizeOfParts(layout, parts);
  return size < Infinity ? size : misfit();
}
