import { CHUNK, type Field, type Layout } from "./layout.ts";
import { MAX_LEVELS } from "./limits.ts";

/** A row of integer codes. It is never changed while anything may read a value that has it. */
export type Codes = number[];

/** What a value holds for a field. A constant and a table have nothing, and a choice has the value of its option. */
export type Part = undefined | string | Uint8Array | Value | Collection;

/**
 * A quantized copy of an entity, or of a part of one. Values never change, and one that is as it was stays the very
 * same object. So links, packets and histories share them freely, and comparing two mostly takes one step. Only
 * once nothing can read a value may its row become an entity's `spareRow`.
 */
export class Value {
  declare readonly codes: Codes;
  declare readonly shell: Shell;

  constructor(codes: Codes, shell: Shell) {
    this.codes = codes;
    this.shell = shell;
  }

  get layout(): Layout {
    return this.shell.layout;
  }

  get parts(): Part[] {
    return this.shell.parts;
  }

  get size(): number {
    return this.shell.size;
  }

  get id(): number {
    return this.shell.id;
  }

  get key(): MapKey | undefined {
    return this.shell.key;
  }
}

/** All of a value but its row. Mostly only the row changes, and the next value then shares the shell. */
export class Shell {
  declare readonly layout: Layout;
  /** By the index of each field. */
  declare readonly parts: Part[];
  /** The elements, entries, bytes and UTF-16 units in it. */
  declare readonly size: number;
  /** The values that one element or option has over time share an id. It is never sent. A receiver sets it once. */
  declare id: number;
  /** Set for an entry of a map that is no table. */
  declare readonly key: MapKey | undefined;

  constructor(layout: Layout, parts: Part[], size: number, id: number, key: MapKey | undefined) {
    this.layout = layout;
    this.parts = parts;
    this.size = size;
    this.id = id;
    this.key = key;
  }
}

/** The key of a map's entry, as it is coded and as a primitive to look it up by. */
export interface MapKey {
  value: Value;
  name: unknown;
}

/** The elements of a list, the entries of a map in the order of their arrival, or the chunks of a typed array. */
export class Collection {
  /** The game's own elements, as the sender last captured them. */
  objects: unknown[] | undefined = undefined;
  /** On a receiver, the highest id in the collection that this one was decoded against. */
  newestBaselineId = 0;
  readonly size: number;

  /** Only a typed array has a length other than its number of items. */
  constructor(readonly items: Value[], readonly length: number = items.length) {
    let size = length;
    for (let i = 0; i < items.length; i++) size += items[i].size + (items[i].key?.value.size ?? 0);
    this.size = size;
  }
}

export const NO_PARTS: Part[] = [];

function sizeOfPart(part: Part): number {
  return part === undefined ? 0 : typeof part === "string" || part instanceof Uint8Array ? part.length : part.size;
}

/** The size of a value with these parts, or Infinity if that breaks a `withMaxSize` in its layout. */
export function sizeOfParts({ limits, maxDepth }: Layout, parts: Part[]): number {
  for (const { maxSize, fields } of limits) {
    if (fields.reduce((size, { index }) => size + sizeOfPart(parts[index]), 0) > maxSize) return Infinity;
  }
  let size = maxDepth === undefined ? 0 : 1;
  for (let i = 0; i < parts.length; i++) size += sizeOfPart(parts[i]);
  return size;
}

/** A value without fields. */
export function rowValue(layout: Layout, codes: Codes, id = 0): Value {
  return new Value(codes, new Shell(layout, NO_PARTS, 0, id, undefined));
}

/** A copy with other parts, or with another id. */
export function withParts(value: Value, parts: Part[], id: number = value.id): Value {
  return new Value(value.codes, new Shell(value.layout, parts, sizeOfParts(value.layout, parts), id, value.key));
}

/** The value with the codes nearest to zero, first options, and the shortest strings and collections. */
export function zeroOf(layout: Layout, id = 0, levels = 0): Value {
  if (levels > MAX_LEVELS) {
    throw new TypeError(
      "Cannot use the type in a snapshot: its first value never ends. Put first a variant that does not recur",
    );
  }
  const parts = layout.fields.length ? layout.fields.map((field) => zeroPartOf(field, levels + 1)) : NO_PARTS;
  return new Value(layout.zeros, new Shell(layout, parts, sizeOfParts(layout, parts), id, undefined));
}

function zeroPartOf({ kind, layouts: [layout], shape }: Field, levels: number): Part {
  if (kind === "string") return "";
  if (kind === "bytes") return new Uint8Array(0);
  if (kind === "choice") return zeroOf(layout, 0, levels);
  if (kind === "list" || kind === "map") return new Collection([]);
  if (kind !== "typedArray" || shape.kind !== "typedArray") return undefined;
  const chunks = Array.from({ length: Math.ceil(shape.minLength / CHUNK) }, (_, i) => zeroOf(layout, i + 1));
  return new Collection(chunks, shape.minLength);
}
