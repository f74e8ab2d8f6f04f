import { choiceCodec } from "../_core/choice.ts";
import { codecOf } from "../_core/codec.ts";
import { constantType } from "../_core/constant.ts";
import { refuse, refuseAt, refuseDefinition } from "../_core/errors.ts";
import { getKey, isObject } from "../_core/keys.ts";
import { isPlainObject } from "../_core/collections.ts";
import type { Infer, Type } from "../_core/shape.ts";
import { structType } from "../_rows/struct.ts";
import { defineType } from "../_core/type.ts";
import { refuseVariant, unionShape, variantNameOf } from "../_shapes/choices.ts";
import { literalShape } from "../_shapes/enum.ts";
import type { Define, Outline } from "../_shapes/outline.ts";
import type { Fields, Flat } from "./object.ts";
import { show } from "../_core/pack_error.ts";
import type { Primitive } from "../_core/description.ts";

/** The value of a union: each variant with its name under the tag. */
export type UnionOf<Tag extends string, Variants> = {
  [Name in keyof Variants]: Flat<{ [K in Tag]: `${Name & (string | number)}` } & Infer<Variants[Name]>>;
}[keyof Variants];

/** Exactly this value, in no bits. */
export function literal<const T extends Primitive>(value: T): Type<T> {
  return constantType(literalShape(value));
}

/**
 * One of several objects, told apart by the name in their `tag` property. The first is the initial value.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Order = t.union("kind", { stop: t.object({}), attack: t.object({ target: t.int() }) });
 * assert.deepEqual(Order.initial(), { kind: "stop" });
 * assert.deepEqual(Order.snap({ kind: "attack", target: 7 }), { kind: "attack", target: 7 });
 * ```
 */
export function union<const Tag extends string, Variants extends Fields>(
  tag: Tag,
  variants: Variants,
): Type<UnionOf<Tag, Variants>> {
  if (!isPlainObject(variants)) refuseDefinition(variants, "an object of at least one variant");
  const define: Define<Outline<"constant" | "struct">> = (part) =>
    part.kind === "struct" ? structType(part) : constantType(part);
  const outline = unionShape(define, tag, variants);
  // A variant is made anew with its tag, which would lose a model or a limit around it.
  for (const name of Object.keys(variants)) if (!codecOf(variants[name]).isBareStruct) refuseVariant(name, tag);
  return unionType(outline);
}

export function unionType<T>(outline: Outline<"choice">): Type<T> {
  const tag = outline.tag!, names = outline.options.map(variantNameOf);
  const indices = new Map<unknown, number>(names.map((name, index) => [name, index]));

  function explain(value: unknown): never {
    if (!isObject(value)) refuse(value, "an object");
    refuseAt(tag, getKey(value, tag), `one of ${names.map(show).join(", ")}`);
  }

  const indexOf = (value: unknown) => isObject(value) ? indices.get(getKey(value, tag)) ?? -1 : -1;
  return defineType(choiceCodec({ ...outline, indexOf }, explain));
}
