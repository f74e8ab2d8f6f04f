import {
  type AnyType,
  type Lane,
  type NumericField,
  type NumericShape,
  type Row,
  RowCodes,
  rowOf,
  type Shape,
  type Slot,
  type TypedArrayShape,
} from "@tickpack/delta/shape";

/** How many elements of a typed array travel as one entity. */
export const CHUNK = 16;

/** Columns 0 and 1 of the statistics: what all columns have in common, and the packet header. */
export const HEADER_COLUMN = 1;
const MAX_COLUMNS = 32768;

/** A field that only its own type can code. */
export interface BlobField extends Slot {
  column: number;
}

/**
 * A field whose parts are entities of their own: the entries of a map, the elements of a list, the chunks of a typed
 * array, the present option of a choice, or the one value in a box.
 */
export interface Branch extends Slot {
  kind: "map" | "list" | "typedArray" | "choice" | "box";
  shape: Shape;
  /** The dotted path by which views and callbacks name it. */
  name: string;
  column: number;
  /** Its place in its owner's `branches`. */
  index: number;
  /** One for each option of a choice, and otherwise one for all entities. */
  layouts: Layout[];
  /** The option of a choice that is told by having no entity, or -1. */
  absent: number;
  maxLength: number;
}

/** One kind of entity: a row of integer codes, some opaque values, and branches that hold further entities. */
export interface Layout {
  id: number;
  name: string;
  row: Row;
  numerics: NumericField[];
  codes: RowCodes;
  /** One for each code. */
  lanes: Lane[];
  width: number;
  /** The statistics column of the first code. The others follow it. */
  column: number;
  blobs: BlobField[];
  constants: Slot[];
  branches: Branch[];
  /** Working space for `row`. */
  numbers: Float64Array;
  others: unknown[];
}

/** A type as a tree of entities. */
export interface Schema {
  type: AnyType;
  root: Layout;
  layouts: Layout[];
  /** The name of the field that each statistics column belongs to. */
  columns: string[];
}

/** Where a chunk starts in a typed array. */
export interface ChunkSource {
  array: ArrayLike<number>;
  from: number;
}

const schemas = /* @__PURE__ */ new WeakMap<AnyType, Schema>();

export function schemaOf(type: AnyType): Schema {
  if (!type?.shape) throw new TypeError("Expected a type from @tickpack/delta. Wrap a packer of your own in t.custom");
  if (!schemas.has(type)) schemas.set(type, buildSchema(type));
  return schemas.get(type)!;
}

export function childLayout(branch: Branch, key: unknown): Layout {
  return branch.layouts[branch.kind === "choice" ? key as number : 0];
}

function buildSchema(type: AnyType): Schema {
  const layouts: Layout[] = [];
  const columns = ["", ""];
  const open = new Map<AnyType, Layout>();

  function startLayout(row: Row, name: string): Layout {
    const numerics: NumericField[] = [], lanes: Lane[] = [], column = columns.length;
    for (const { type: { shape }, at, path } of row.slots) {
      if (shape.kind !== "numeric") continue;
      numerics.push({ shape, at, lane: lanes.length });
      for (const lane of shape.lanes) lanes.push(lane), columns.push(join(name, path));
    }
    if (columns.length > MAX_COLUMNS) {
      throw new RangeError(
        `Cannot replicate a type of over ${MAX_COLUMNS} fields. Put like fields in an array or a map`,
      );
    }
    const layout: Layout = {
      id: layouts.length,
      name,
      row,
      numerics,
      codes: new RowCodes(numerics, row.numberCount),
      lanes,
      width: lanes.length,
      column,
      blobs: [],
      constants: [],
      branches: [],
      numbers: new Float64Array(row.numberCount),
      others: Array(row.otherCount).fill(undefined),
    };
    layouts.push(layout);
    return layout;
  }

  function finishLayout(layout: Layout, isEntry?: boolean): Layout {
    for (const slot of layout.row.slots) {
      const { shape } = slot.type;
      if (shape.kind === "numeric") continue;
      const isWholeEntry = isEntry && !slot.path.length;
      const name = join(
        layout.name,
        isWholeEntry && (shape.kind === "map" || shape.kind === "list") ? ["*"] : slot.path,
      );
      const column = columns.push(name) - 1;
      // The root's fields are boxed so that a byte budget can send each of them alone.
      const boxed = !layout.id && shape.kind !== "map";
      if (shape.kind === "opaque" && shape.constant) layout.constants.push(slot);
      else if (shape.kind === "opaque" && !boxed) layout.blobs.push({ ...slot, column });
      else {
        const kind = boxed || shape.kind === "lazy" || shape.kind === "opaque" ? "box" : shape.kind as Branch["kind"];
        layout.branches.push({
          ...slot,
          kind,
          shape,
          name,
          column,
          index: layout.branches.length,
          layouts: boxed ? [layoutOf(slot.type, name)] : childrenOf(shape, name, isWholeEntry),
          absent: shape.kind === "choice" && !boxed ? shape.options.findIndex(isConstant) : -1,
          maxLength: kind === "box" || !("maxLength" in shape) ? 1 : shape.maxLength,
        });
      }
    }
    return layout;
  }

  function layoutOf(type: AnyType, name: string, isEntry?: boolean): Layout {
    return finishLayout(startLayout(rowOf(type), name), isEntry);
  }

  function childrenOf(shape: Shape, name: string, isEntry?: boolean): Layout[] {
    if (shape.kind === "choice") return shape.options.map((option) => layoutOf(option, name, isEntry));
    if (shape.kind === "typedArray") return [startLayout(chunkRow(shape), name)];
    if (shape.kind !== "lazy") return [layoutOf((shape as { element: AnyType }).element, name, true)];
    const target = shape.resolve();
    if (open.has(target)) return [open.get(target)!];
    // Only a type's own recursion shares its layout, so that a view's rule for one use of it opens no other.
    const layout = startLayout(rowOf(target), name);
    open.set(target, layout);
    finishLayout(layout, isEntry);
    open.delete(target);
    return [layout];
  }

  return { type, root: layoutOf(type, ""), layouts, columns };
}

function isConstant({ shape }: AnyType): boolean {
  return shape.kind === "opaque" && !!shape.constant;
}

function join(name: string, path: unknown[]): string {
  return (name ? [name, ...path] : path).join(".");
}

/** A chunk's numbers are its elements, padded to full length, and then how many of them are real. */
function chunkRow({ element }: TypedArrayShape): Row {
  const copy: NumericShape["quantize"] = (from, i, to, j) => (to[j] = from[i]) > 0;
  const count = { kind: "numeric", lanes: [{ min: 1, max: CHUNK }], motion: "step", quantize: copy, dequantize: copy };
  const padding = element.initial();
  return {
    slots: Array.from({ length: CHUNK + 1 }, (_, at) => ({
      type: at < CHUNK ? element : { shape: count } as unknown as AnyType,
      path: [],
      at,
    })),
    numberCount: CHUNK + 1,
    otherCount: 0,
    gather(source, numbers): boolean {
      const { array, from } = source as ChunkSource;
      const count = numbers[CHUNK] = Math.min(CHUNK, array.length - from);
      for (let i = 0; i < CHUNK; i++) numbers[i] = i < count ? array[from + i] : padding;
      return true;
    },
    scatter(numbers, _others, into = Array(CHUNK + 1).fill(0.5)): unknown {
      for (let i = 0; i <= CHUNK; i++) (into as number[])[i] = numbers[i];
      return into;
    },
  };
}

/** For each layout, whether a branch that passes `test` is in it or anywhere below it. */
export function layoutsAbove({ layouts }: Schema, test: (branch: Branch) => boolean): boolean[] {
  const above = layouts.map(() => false);
  for (let isGrowing = true; isGrowing;) {
    isGrowing = false;
    for (const { id, branches } of layouts.toReversed()) {
      if (above[id] || !branches.some((branch) => test(branch) || branch.layouts.some(({ id }) => above[id]))) continue;
      above[id] = isGrowing = true;
    }
  }
  return above;
}

export function branchesOf({ layouts }: Schema): Branch[] {
  return layouts.flatMap((layout) => layout.branches);
}

/** The maps with this name: several if the options of a union each have one. Throws if there is none. */
export function mapsNamed(schema: Schema, name: string): Branch[] {
  const maps = branchesOf(schema).filter(({ kind }) => kind === "map");
  const named = maps.filter((map) => map.name === name);
  if (named.length) return named;
  const names = maps.map((map) => JSON.stringify(map.name)).join(", ");
  throw new TypeError(`${JSON.stringify(name)} names no map of the type. Its maps are: ${names || "none"}`);
}

export function isSecret({ kind, shape }: Branch): boolean {
  return kind === "choice" && shape.kind === "choice" && !!shape.secret;
}
