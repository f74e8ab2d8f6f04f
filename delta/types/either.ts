import { choiceCodec } from "../_core/choice.ts";
import { refuse } from "../_core/errors.ts";
import type { AnyType } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";

/** One of several types that no tag tells apart, as `auto` derives it. */
export function either(options: AnyType[], indexOf: (value: unknown) => number): AnyType {
  return defineType(choiceCodec({ kind: "choice", options, indexOf }, (value) => refuse(value, "a value")));
}
