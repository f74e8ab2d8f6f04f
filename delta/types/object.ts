import { checkOptions } from "@tickpack/bitstream/options";
import { refuseDefinition } from "../_core/errors.ts";
import { isPlainObject } from "../_core/collections.ts";
import type { AnyType, Infer, Type } from "../_core/shape.ts";
import { structType } from "../_rows/struct.ts";

/** The type of each field, by name. */
export type Fields = { readonly [name: string]: AnyType };

/** The names of the fields that may be left out. */
export type OptionalKeys<F> = { [K in keyof F]: F[K] extends { readonly optional: true } ? K : never }[keyof F];

/** An intersection of objects as one object. */
export type Flat<T> = { [K in keyof T]: T[K] } & unknown;

/** The value of an object with these fields. */
export type ObjectOf<F> = Flat<
  & { -readonly [K in Exclude<keyof F, OptionalKeys<F>>]: Infer<F[K]> }
  & { -readonly [K in OptionalKeys<F>]?: Infer<F[K]> }
>;

/** Options of {@link object}. */
export interface ObjectOptions<Value> {
  /** One changed bit for all the numeric fields, for those that tend to change together. */
  composite?: boolean;
  /** Makes the instance that a read fills, for objects of your own class. */
  create?: () => Value;
}

/**
 * Named fields, each with a changed bit. Other properties are ignored.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Door = t.object({ open: t.bool(), code: t.optional(t.int()) });
 * assert.deepEqual(Door.initial(), { open: false });
 * assert.equal(Door.sizeInBits({ open: true }, Door.initial()), 3);
 * ```
 */
export function object<F extends Fields, Value extends ObjectOf<F> = ObjectOf<F>>(
  fields: F,
  options: ObjectOptions<Value> = {},
): Type<NoInfer<Value>> {
  const { composite, create } = checkOptions(options, ["composite", "create"], "object");
  if (!isPlainObject(fields)) refuseDefinition(fields, "an object of types");
  const keys = Object.keys(fields), types = Object.values(fields);
  return structType({ kind: "struct", keys, types, create, composite: !!composite });
}
