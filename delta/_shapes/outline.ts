// A type is an outline and a codec. The files here check options and make outlines, and know nothing of codecs, so
// that a snapshot receiver can read a description without the code of plain deltas.
import type { AnyType, Shape } from "../_core/shape.ts";

/** A shape of this kind, but for how a choice tells its options apart. Only a writer needs that. */
export type Outline<Kind = Shape["kind"], Each = Shape> = Each extends { kind: Kind } ? Omit<Each, "indexOf"> : never;

/** Makes the type that has an outline: a bare one, or one with a codec. */
export type Define<Taken = Outline> = (outline: Taken) => AnyType;

/** A type with no codec. It has its shape, and `initial()` if it is a constant. */
export function bareType(shape: Outline): AnyType {
  return (shape.kind === "constant" ? { shape, initial: () => shape.value } : { shape }) as AnyType;
}
