import { literal, PackError } from "@tickpack/delta";
import { type AnyType, getKey, type Key, type Row, rowOf } from "@tickpack/delta/shape";
import type { Column } from "./columns.ts";

/** The ids that an array can have. */
const MAX_ID = 2 ** 32 - 2;

const NO_NUMBERS = /* @__PURE__ */ new Float64Array(0);

/** One column, and where its value stands in a row's numbers or others. */
class Binding {
  // deno-lint-ignore no-explicit-any
  column: Column<any> = [];
  isTyped = false;
  readonly indices: Map<unknown, number> | undefined;
  /** Whether a typed array holds the values themselves, as all are numbers, and not their indices. */
  readonly isLiteral: boolean;

  constructor(
    readonly path: Key[],
    readonly at: number,
    readonly isOther: boolean,
    readonly values?: readonly unknown[],
  ) {
    this.indices = values && new Map(values.map((value, index) => [value, index]));
    this.isLiteral = !values || values.every((value) => typeof value === "number");
    // bitECS also keeps flags as 0 and 1 in plain arrays.
    if (values?.length === 2 && values[0] === false && values[1] === true) this.indices!.set(0, 0).set(1, 1);
  }
}

/** A game's columns for one kind of entity, and the copying of a row from and to them. */
export class ColumnSet {
  /** Every typed column has room for the ids below this. */
  capacity = 0;
  readonly row: Row;
  readonly #bindings: Binding[];
  /** Gathers the columns themselves, in the order of the bindings, with the speed of generated code. */
  readonly #finder: Row;
  readonly #found: unknown[] = [];
  /** The bindings by how they are copied. An engine is fast only where a loop meets few kinds of array. */
  #floats: Binding[] = [];
  #integers: Binding[] = [];
  #rest: Binding[] = [];

  constructor(entity: AnyType, readonly columns: unknown, public name = "") {
    this.row = rowOf(entity);
    this.#finder = rowOf(nestOf(entity, literal(null)));
    this.#bindings = this.row.slots.flatMap(({ type: { shape }, path, at }) => {
      if (shape.kind !== "numeric") return new Binding(path, at, true);
      return shape.parts?.map((part, i) => new Binding([...path, part], at + i, false)) ??
        new Binding(path, at, false, shape.values);
    });
    this.refresh();
  }

  /** Looks the columns up again, as a game grows one by replacing it. Throws if one is missing. */
  refresh(): void {
    const bindings = this.#bindings, found = this.#found;
    let same = 0;
    if (this.capacity && this.#finder.gather(this.columns, NO_NUMBERS, found)) {
      while (same < bindings.length && found[same] === bindings[same].column) same++;
    }
    this.capacity = 0;
    if (same < bindings.length) this.#bindAll();
    // A view of a resizable buffer changes its length in place.
    let capacity = MAX_ID + 1;
    for (const { isTyped, column } of bindings) if (isTyped && column.length < capacity) capacity = column.length;
    this.capacity = capacity;
  }

  has(id: unknown): id is number {
    return typeof id === "number" && id >>> 0 === id && id < this.capacity;
  }

  /** Copies an entity out, as a row's `gather` does. */
  readonly gather = (id: unknown, numbers: Float64Array, others: unknown[]): boolean => {
    if (!this.has(id)) return false;
    const floats = this.#floats, integers = this.#integers, rest = this.#rest;
    for (let i = 0; i < floats.length; i++) numbers[floats[i].at] = floats[i].column[id];
    for (let i = 0; i < integers.length; i++) numbers[integers[i].at] = integers[i].column[id];
    for (let i = 0; i < rest.length; i++) if (!read(rest[i], id, numbers, others)) return false;
    return true;
  };

  /** Copies an entity in. Returns false if an integer column cannot hold its value. */
  scatter(id: number, numbers: Float64Array, others: unknown[]): boolean {
    const floats = this.#floats, integers = this.#integers, rest = this.#rest;
    let fits = true;
    for (let i = 0; i < floats.length; i++) floats[i].column[id] = numbers[floats[i].at];
    for (let i = 0; i < integers.length; i++) {
      const { column, at } = integers[i], old = column[id];
      column[id] = numbers[at];
      if (column[id] !== numbers[at]) column[id] = old, fits = false;
    }
    for (let i = 0; i < rest.length; i++) fits = write(rest[i], id, numbers, others) && fits;
    return fits;
  }

  /** Why `has` refuses an id. */
  explainId(id: unknown): string {
    if (typeof id !== "number" || id >>> 0 !== id || id > MAX_ID) {
      return `its id must be a whole number from 0 to ${MAX_ID}, not ${String(id)}`;
    }
    const short = this.#bindings.find(({ isTyped, column }) => isTyped && id >= column.length)!;
    return `the column ${
      this.#nameOf(short)
    } has length ${short.column.length}, too short for id ${id}. Make it longer, or pass the option index if ids hold a version`;
  }

  /** Why `scatter` refused a row. */
  explainMisfit(id: number, numbers: Float64Array): string {
    const binding = this.#bindings.find((binding) => binding.isTyped && !write(binding, id, numbers, []))!;
    const kind = binding.column.constructor.name;
    return `the ${kind} of ${this.#nameOf(binding)} cannot hold ${cellOf(binding, numbers)}. Use a wider array`;
  }

  /** The entity as an object. Throws a `PackError` for a cell that is no value of its field's kind. */
  objectOf(id: number): unknown {
    const numbers = new Float64Array(this.row.numberCount), others: unknown[] = [];
    const binding = this.#bindings.find((binding) => !read(binding, id, numbers, others));
    if (!binding) return this.row.scatter(numbers, others);
    const expected = !binding.values
      ? "a number"
      : binding.isTyped && !binding.isLiteral
      ? `an index below ${binding.values.length}`
      : "one of the type's values";
    const cell = binding.column[id], shown = typeof cell === "string" ? JSON.stringify(cell) : String(cell);
    throw new PackError(`expected ${expected}, got ${shown}. Change the column or the type.`, binding.path);
  }

  #bindAll(): void {
    for (const binding of this.#bindings) this.#bind(binding);
    const isFast = (binding: Binding) => binding.isTyped && !binding.values;
    this.#floats = this.#bindings.filter((binding) => isFast(binding) && isFloat(binding.column));
    this.#integers = this.#bindings.filter((binding) => isFast(binding) && !isFloat(binding.column));
    this.#rest = this.#bindings.filter((binding) => !isFast(binding));
  }

  #bind(binding: Binding): void {
    let column = this.columns;
    for (const key of binding.path) column = typeof column === "object" && column ? getKey(column, key) : undefined;
    const isTyped = !binding.isOther && ArrayBuffer.isView(column) && "length" in column &&
      !(column instanceof BigInt64Array || column instanceof BigUint64Array);
    if (!isTyped && !Array.isArray(column)) {
      const expected = binding.isOther ? "a plain array" : "a typed array of numbers, or a plain array";
      const found = column === undefined ? "nothing" : {}.toString.call(column);
      throw new TypeError(`Cannot use the column ${this.#nameOf(binding)}: expected ${expected}, got ${found}`);
    }
    binding.column = column as Column<unknown>;
    binding.isTyped = isTyped;
  }

  #nameOf({ path }: Binding): string {
    return JSON.stringify((this.name ? [this.name, ...path] : path).join("."));
  }
}

/** Enough of a type for `rowOf`: the entity's nesting, with `leaf` in the place of each column. */
function nestOf({ shape }: AnyType, leaf: AnyType): AnyType {
  const keys = shape.kind === "struct" ? shape.keys : shape.kind === "numeric" ? shape.parts : undefined;
  const types = keys?.map((_, i) => shape.kind === "struct" ? nestOf(shape.types[i], leaf) : leaf);
  return keys ? { shape: { kind: "struct", keys, types } } as unknown as AnyType : leaf;
}

function isFloat(column: Column<unknown>): boolean {
  return column instanceof Float32Array || column instanceof Float64Array;
}

function read(binding: Binding, id: number, numbers: Float64Array, others: unknown[]): boolean {
  const { at, values, indices } = binding, cell = binding.column[id];
  if (binding.isOther) return (others[at] = cell, true);
  if (!values) return typeof cell === "number" && (numbers[at] = cell, true);
  if (binding.isTyped && !binding.isLiteral) return (numbers[at] = cell) >>> 0 === cell && cell < values.length;
  return (numbers[at] = indices!.get(cell) ?? -1) >= 0;
}

function cellOf({ at, values, isTyped, isLiteral }: Binding, numbers: Float64Array): unknown {
  return values && (isLiteral || !isTyped) ? values[numbers[at]] : numbers[at];
}

function write(binding: Binding, id: number, numbers: Float64Array, others: unknown[]): boolean {
  const { column } = binding,
    old = column[id],
    cell = column[id] = binding.isOther ? others[binding.at] : cellOf(binding, numbers);
  if (!binding.isTyped || column[id] === cell || isFloat(column)) return true;
  column[id] = old;
  return false;
}
