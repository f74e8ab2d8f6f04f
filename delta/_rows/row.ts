import { type Access, type Branch, branchPart, enumPart, numberPart, otherPart, type Part } from "./access.ts";
import { compileAccess } from "./compile.ts";
import type { AnyType, Key, NumericShape, StructShape } from "../_core/shape.ts";

/** A part of a row that is not a struct. */
export interface Slot {
  /** The type of the part. */
  type: AnyType;
  /** The keys that lead to it. */
  path: Key[];
  /** Where it starts in `numbers` if its shape is numeric, and otherwise where it is in `others`. */
  at: number;
}

/** A type as flat arrays. Booleans and enums become their index, and an undefined optional leaves no key. */
export interface Row extends Access {
  /** The parts, in the order of their definition. */
  slots: Slot[];
  /** The length that `numbers` needs. */
  numberCount: number;
  /** The length that `others` needs. */
  otherCount: number;
}

const rows = /* @__PURE__ */ new WeakMap<AnyType, Row>();

/** Flattens a type's nested structs and vectors. A type that is not a struct is one slot with an empty path. */
export function rowOf(type: AnyType): Row {
  if (!rows.has(type)) rows.set(type, buildRow(type, () => true));
  return rows.get(type)!;
}

/** A field for which `opens` is false stays whole, among the others. */
export function buildRow(root: AnyType, opens: (field: AnyType) => boolean): Row {
  const { part, slots, numberCount, otherCount } = flatten(root, opens);
  const { gather, scatter, same } = compileAccess(part);
  return { slots, numberCount, otherCount, gather, scatter, same };
}

/** A row's slots, and the parts that reach them without generated code. */
export function flatten(root: AnyType, opens: (field: AnyType) => boolean): Omit<Row, keyof Access> & { part: Part } {
  const slots: Slot[] = [];
  let numberCount = 0;
  let otherCount = 0;

  function partOf(type: AnyType, path: Key[]): Part {
    const shape = !path.length || opens(type) ? type.shape : undefined;
    if (shape?.kind === "struct") {
      return branch(
        shape,
        shape.types.map((type, i) => partOf(type, [...path, shape.keys[i]])),
      );
    }
    slots.push({ type, path, at: shape?.kind === "numeric" ? numberCount : otherCount });
    if (shape?.kind !== "numeric") return otherPart(otherCount++, type.shape.optional);
    if (shape.parts) return branch(shape, shape.parts.map(() => numberPart(numberCount++, !!shape.scale)));
    return shape.values ? enumPart(numberCount++, shape.values) : numberPart(numberCount++, !!shape.scale);
  }

  const part = partOf(root, []);
  return { part, slots, numberCount, otherCount };
}

/** A dropped field has its slots, but no part that reaches it. */
function branch(shape: StructShape | NumericShape, parts: Part[]): Part {
  const layout = layoutOf(shape), { dropped, complete } = shape as StructShape;
  const isKept = (_: unknown, i: number) => !dropped?.has(layout.keys[i]);
  const kept = { ...layout, keys: layout.keys.filter(isKept), parts: parts.filter(isKept) };
  // A value that is completed has more than these keys, so it is made empty and then filled like any object.
  return branchPart(complete ? { ...kept, complete, create: shape.create ?? (() => ({})), isArray: false } : kept);
}

export function layoutOf(shape: StructShape | NumericShape): Omit<Branch, "parts"> {
  const { keys, accepts } = shape.kind === "struct" ? shape : { keys: shape.parts ?? [], accepts: undefined };
  return { keys, accepts, create: shape.create, isArray: typeof keys[0] === "number" };
}
