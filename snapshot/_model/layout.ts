import type { AnyType, CodeRow, Key, NumericShape, Shape } from "@tickpack/delta/shape";

/** How many elements of a typed array are coded as one row. */
export const CHUNK = 16;

/**
 * What the predictor knows of a lane, in one integer. Its low bits are the first context of its column. The sign is set
 * if its last change is expected again, so that a shift makes a mask of it.
 */
export const TRAIT = { MOVES: 1 << 31, IS_REAL: 1 << 29, WRAPS: 1 << 28, COLUMN_BITS: (1 << 28) - 1 } as const;

/** A `withMaxSize`, and the fields under it. */
interface SizeLimit {
  maxSize: number;
  fields: Field[];
}

/** The structure of one kind of value: a row of integer codes, and fields that are not numeric. */
export class Layout {
  /** Moves the game's objects to and from codes. */
  declare readonly row: CodeRow;
  /** Its dotted path, which leaves out the keys of maps and lists. */
  declare readonly path: string;
  declare readonly width: number;
  /** For each lane, the code nearest to zero. */
  declare readonly zeros: number[];
  /** For each lane, its least and its greatest code. */
  declare readonly bounds: Float64Array;
  /** For each lane, its `TRAIT` bits. */
  declare readonly traits: Int32Array;
  /** For each lane of an angle, its number of codes. */
  declare readonly turns: Int32Array;
  /** Room for a coder to list the lanes of one row that are far off. */
  declare readonly farLanes: Int32Array;
  /** The lanes of the mantissas of exact numbers. Each follows the lane of its form. */
  declare readonly mantissas: number[];
  declare readonly hasDecimals: boolean;
  readonly fields: Field[] = [];
  /** The fields that take bits. */
  readonly codedFields: Field[] = [];
  /** Whether it has any of each kind, which is quicker to ask than the lists. */
  hasFields = false;
  hasCodedFields = false;
  readonly limits: SizeLimit[] = [];
  /** Whether the things in it have paths of their own. */
  isNamed = false;
  /** What a new value adds to the weight of its packet. */
  weight = 1;
  /** What a value counts toward `MAX_LEVELS`: 2 with a list or map, else 1 with any coded field, else 0. */
  levels = 0;
  /** Set if the layout is reached through `lazy`: how many such values may be nested. */
  maxDepth: number | undefined = undefined;

  /** A chunk of a typed array has its element's row many times over. */
  constructor(readonly type: AnyType, row: CodeRow, path: string, repeats: number) {
    const repeated = <T>(items: readonly T[]) => Array.from({ length: repeats }, () => items).flat() as T[];
    const perLane = <T>(of: (shape: NumericShape, index: number) => T) =>
      repeated(row.numerics.flatMap(({ shape }) => shape.lanes.map((_, i) => of(shape, i))));
    const lanes = repeated(row.lanes);
    this.row = row;
    this.path = path;
    this.width = lanes.length;
    this.zeros = row.zeros.slice();
    while (this.zeros.length < lanes.length) this.zeros.push(...row.zeros);
    this.bounds = Float64Array.from(lanes.flatMap(({ min, max }) => [min, max]));
    this.traits = Int32Array.from(perLane(traitOf));
    this.turns = Int32Array.from(lanes, ({ max, wraps }) => wraps ? max + 1 : 0);
    const isMantissa = perLane(({ decimal }, index) => !!decimal && index === 1);
    this.mantissas = isMantissa.flatMap((is, lane) => is ? lane : []);
    this.hasDecimals = this.mantissas.length > 0;
    this.farLanes = new Int32Array(lanes.length);
  }

  /** The first context of a lane's column. */
  columnOf(lane: number): number {
    return this.traits[lane] & TRAIT.COLUMN_BITS;
  }

  /** Moves each lane's column by this many contexts. */
  shiftColumns(shiftOf: (lane: number) => number): void {
    this.traits.forEach((_, lane) => this.traits[lane] += shiftOf(lane));
  }
}

/** The first lane of a quaternion or of an exact number tells what the others mean. */
function traitOf({ motion, unit, decimal, whole, lanes }: NumericShape, index: number): number {
  if (motion === "step" || (unit || decimal) && index === 0) return 0;
  return TRAIT.MOVES | (whole ? 0 : lanes[index].wraps && lanes[index].max < 2 ** 30 ? TRAIT.WRAPS : TRAIT.IS_REAL);
}

/** A lazy type and a converted one count as choices with one option. A table's values are not in the field itself. */
type FieldKind = "constant" | "string" | "bytes" | "choice" | "list" | "map" | "typedArray" | "table";

/** A part of a layout that is not numeric. */
export interface Field {
  kind: FieldKind;
  /** Its place among the layout's fields. */
  index: number;
  type: AnyType;
  shape: Shape;
  /** The keys that lead to it from the layout's value. */
  keys: Key[];
  path: string;
  /** False inside `any`, a set, a key and a map with other than plain keys, where `path` is that of the whole. */
  isNamed: boolean;
  /** The first context of its block. */
  context: number;
  /** The layout of each option, or that of the elements. */
  layouts: Layout[];
  /** The layout of a map's keys. */
  keyLayout: Layout | undefined;
  /** Whether a map's keys are numbers, strings or bigints. */
  hasPlainKeys: boolean;
  /** The most elements, entries, bytes or UTF-16 units. */
  maxLength: number;
  /** The table that the field stands for, if it does, and then all tables inside it. */
  tables: TableLayout[];
}

/**
 * A table holds entities, which are sent and applied one by one. Each outermost map is a table. So is the world's row
 * of numbers, and each of its other fields: such a table is a box, and always holds exactly one entity.
 */
export interface TableLayout {
  index: number;
  /** The keys that lead to it from the world. */
  keys: Key[];
  path: string;
  /** The first context of its block. */
  context: number;
  layout: Layout;
  /** The field of the map, with its key's layout and its limit. A box has none. */
  map: Field | undefined;
  /** Whether it is a box with other tables inside. */
  holdsTables: boolean;
}
