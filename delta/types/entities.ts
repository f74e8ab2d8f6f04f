import type { BitReader } from "@tickpack/bitstream";
import { checkOptions } from "@tickpack/bitstream/options";
import { identityOf } from "../_collections/entries.ts";
import { eachItem } from "../_collections/items.ts";
import { codecOf } from "../_core/codec.ts";
import type { Context } from "../_core/context.ts";
import { refuse, under, whileDecoding } from "../_core/errors.ts";
import { itemsOf } from "../_core/iterables.ts";
import { getKey, isObject } from "../_core/keys.ts";
import { checkLength, type ContainerOptions } from "../_core/limits.ts";
import type { MapShape, Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { structType } from "../_rows/struct.ts";
import { entitiesShape } from "../_shapes/collections.ts";
import { array } from "./array.ts";

/** Names the mark on {@link Entities}. It exists for the compiler only. */
export declare const ENTITY_KEY: unique symbol;

/** The value of {@link entities}: an array, with a mark that tells the type of its keys. Any `T[]` is one. */
export type Entities<T, Key> = T[] & { readonly [ENTITY_KEY]?: Key };

/** The type of the keys of {@link Entities}, and `never` for any other value, a plain array included. */
export type EntityKeyOf<List> = List extends unknown
  ? typeof ENTITY_KEY extends keyof List ? Exclude<List[typeof ENTITY_KEY], undefined> : never
  : never;

/** Options of {@link entities}. */
export interface EntitiesOptions<T, Field> extends ContainerOptions<T[]> {
  /** The field that tells one entity from another. It is an `int`, `string`, `bigint` or `enum`. */
  key: Field;
}

/**
 * Objects that a field tells apart. It takes any iterable, and gives an array. A snapshot treats it as a map, and a
 * plain delta as an array.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Foods = t.entities(t.object({ id: t.int(), mass: t.int() }), { key: "id" });
 * assert.deepEqual(Foods.snap([{ id: 7, mass: 1 }]), [{ id: 7, mass: 1 }]);
 * assert.throws(() => Foods.snap([{ id: 7, mass: 1 }, { id: 7, mass: 2 }]), /\[1\]\.id/);
 * ```
 */
export function entities<T extends object, const Field extends keyof T & string>(
  entity: Type<T>,
  options: EntitiesOptions<NoInfer<T>, Field>,
): Type<Entities<T, T[Field]>> {
  const { key, ...settings } = checkOptions(options, ["key", "maxLength", "create"], "entities");
  return entitiesType(entitiesShape(structType, entity, key, settings));
}

export function entitiesType<T>(shape: MapShape): Type<T[]> {
  const { maxLength, create } = shape, keyField = shape.keyField!, key = codecOf(shape.key);
  const codec = codecOf(array(shape.entity!, { maxLength, create: create as () => T[] }));

  function listOf(value: unknown): T[] {
    const list = itemsOf(value, maxLength) ?? refuse(value, "an array or another iterable");
    checkLength(list.length, maxLength);
    return list as T[];
  }

  function checked(value: unknown, context: Context): T[] {
    const list = listOf(value), seen = new Set();
    eachItem(0, list.length, (i) => {
      if (!isObject(list[i])) refuse(list[i], "an object");
      const id = getKey(list[i], keyField);
      try {
        if (seen.size === seen.add(identityOf(key, id, context)).size) {
          refuse(id, "a key that no other entity has", "Give each its own");
        }
      } catch (error) {
        throw under(keyField, error);
      }
    });
    return list;
  }

  function received(list: T[], reader: BitReader, context: Context): T[] {
    whileDecoding(reader, () => checked(list, context));
    return list;
  }

  return defineType<T[]>({
    ...codec,
    shape,
    pack: (writer, value, context) => codec.pack(writer, checked(value, context), context),
    unpack: (reader, context) => received(codec.unpack(reader, context), reader, context),
    diff: (writer, old, value, context, skipped) =>
      codec.diff(writer, listOf(old), checked(value, context), context, skipped),
    patch: (reader, old, context) => received(codec.patch(reader, listOf(old), context), reader, context),
    equals: (a, b, context) => codec.equals(listOf(a), listOf(b), context),
    snap: (value, context) => codec.snap(checked(value, context), context),
    collect: codec.collect && ((value, strings, context) => codec.collect!(listOf(value), strings, context)),
  });
}
