import { choiceCodec } from "../_core/choice.ts";
import type { Codec } from "../_core/codec.ts";
import { constantType } from "../_core/constant.ts";
import { refuse } from "../_core/errors.ts";
import type { Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";

/** A type whose key an object may leave out. */
export interface OptionalType<T> extends Type<T | undefined> {
  /** Makes the key optional in the object's inferred type. */
  readonly optional: true;
}

/** The value or undefined. A field that is undefined arrives without its key. */
export function optional<T>(type: Type<T>): OptionalType<T> {
  return optionalType(type, false);
}

/** As {@link optional}, but a snapshot sends it only to connections whose view shows it. A plain delta sends it. */
export function secret<T>(type: Type<T>): OptionalType<T> {
  return optionalType(type, true);
}

/** The value or null. */
export function nullable<T>(type: Type<T>): Type<T | null> {
  return defineType(orElse(null, type, false));
}

function optionalType<T>(type: Type<T>, secret: boolean): OptionalType<T> {
  return defineType({ ...orElse(undefined, type, secret), optional: true }) as OptionalType<T>;
}

function orElse<Empty, T>(empty: Empty, type: Type<T>, secret: boolean): Codec<T | Empty> {
  const options = [constantType(empty), type];
  const indexOf = (value: unknown) => value === empty ? 0 : 1;
  return choiceCodec({ kind: "choice", options, secret, indexOf }, (value) => refuse(value, "a value"));
}
