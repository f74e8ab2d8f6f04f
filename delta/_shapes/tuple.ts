import type { AnyType } from "../_core/shape.ts";
import type { Outline } from "./outline.ts";

export function tupleShape(types: readonly AnyType[]): Outline<"struct"> {
  return { kind: "struct", form: "tuple", keys: [...types.keys()], types: [...types], create: () => [] };
}
