import type { AnyType } from "../_core/shape.ts";
import { MAX_DEPTH } from "./allowance.ts";
import { DescriptionError } from "./json.ts";

/** The most parts in the initial value of a type. */
const MAX_PARTS = 65536;
/** The numbers of a typed array cost far less than a part each. */
const NUMBERS_PER_PART = 64;

/** How large an initial value is, and how deep. */
interface Extent {
  parts: number;
  depth: number;
}

const LEAF: Extent = { parts: 1, depth: 1 };

/**
 * Refuses types whose initial value is huge or has no end. Such a value takes no bytes to send, and a few definitions
 * that each hold the next one twice would fill any memory.
 */
export function checkExpansion(types: AnyType[]): void {
  // A type may contain itself in a choice, as another option can end it. So endless types are sought outside choices.
  types.forEach(measurer(false));
  types.forEach(measurer(true));
}

function measurer(entersChoices: boolean): (type: AnyType) => void {
  /** Undefined for a type that is still being measured. */
  const extents = new Map<AnyType, Extent | undefined>();

  function measure(type: AnyType, above: number): Extent {
    if (extents.has(type)) return extents.get(type) ?? (entersChoices ? LEAF : refuse("an end"));
    if (above > MAX_DEPTH) refuse(`at most ${MAX_DEPTH} levels`);
    extents.set(type, undefined);
    let parts = type.shape.kind === "typedArray" ? 1 + Math.floor(type.shape.minLength / NUMBERS_PER_PART) : 1;
    let depth = 1;
    for (const part of initialPartsOf(type)) {
      const extent = measure(part, above + 1);
      parts += extent.parts;
      depth = Math.max(depth, 1 + extent.depth);
    }
    if (depth > MAX_DEPTH) refuse(`at most ${MAX_DEPTH} levels`);
    if (parts > MAX_PARTS) refuse(`at most ${MAX_PARTS} parts`);
    extents.set(type, { parts, depth });
    return { parts, depth };
  }

  function initialPartsOf({ shape }: AnyType): readonly AnyType[] {
    if (shape.kind === "struct") return shape.types;
    if (shape.kind === "lazy") return [shape.resolve()];
    return shape.kind === "choice" && (entersChoices || shape.options.length === 1) ? [shape.options[0]] : [];
  }

  return (type) => void measure(type, 0);
}

function refuse(expected: string): never {
  throw new DescriptionError([], `expected the initial value of each type to have ${expected}`);
}
