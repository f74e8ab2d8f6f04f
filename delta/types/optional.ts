import { choiceCodec } from "../_core/choice.ts";
import { constantType } from "../_core/constant.ts";
import { refuse } from "../_core/errors.ts";
import type { Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { maybeShape } from "../_shapes/choices.ts";
import type { Outline } from "../_shapes/outline.ts";

/** A type whose key an object may leave out. */
export interface OptionalType<T> extends Type<T | undefined> {
  /** Makes the key optional in the object's inferred type. */
  readonly optional: true;
}

/** The value or undefined. A field that is undefined arrives without its key. */
export function optional<T>(type: Type<T>): OptionalType<T> {
  return maybeType(maybeShape(constantType, "optional", type)) as OptionalType<T>;
}

/** As {@link optional}, but a snapshot sends it only to connections whose view shows it. A plain delta sends it. */
export function secret<T>(type: Type<T>): OptionalType<T> {
  return maybeType(maybeShape(constantType, "secret", type)) as OptionalType<T>;
}

/** The value or null. */
export function nullable<T>(type: Type<T>): Type<T | null> {
  return maybeType(maybeShape(constantType, "nullable", type));
}

export function maybeType<T>(outline: Outline<"choice">): Type<T> {
  const empty = outline.options[0].initial();
  const indexOf = (value: unknown) => value === empty ? 0 : 1;
  return defineType(choiceCodec({ ...outline, indexOf }, (value) => refuse(value, "a value")));
}
