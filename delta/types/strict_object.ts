import { refuse, refuseAt, refuseDefinition } from "../_core/errors.ts";
import { getKey } from "../_core/keys.ts";
import { isPlainObject } from "../_core/collections.ts";
import type { AnyType, StructShape, Type } from "../_core/shape.ts";
import { structType } from "../_rows/struct.ts";
import type { Fields, ObjectOf } from "./object.ts";

/** As `object`, for plain objects only, but a key that it does not name is refused instead of ignored. */
export function strictObject<F extends Fields>(fields: F): Type<ObjectOf<F>> {
  if (!isPlainObject(fields)) refuseDefinition(fields, "an object of types");
  return strictType({ keys: Object.keys(fields), types: Object.values(fields) });
}

/** It takes plain objects, and those with this prototype. */
export function strictType(
  { keys, types }: Pick<StructShape, "keys" | "types">,
  prototype: object | null = Object.prototype,
): AnyType {
  const known = new Set(keys);
  const create = isPlainObject(Object.create(prototype)) ? undefined : () => Object.create(prototype);
  const stranger = (value: object) => {
    for (const key in value) if (!known.has(key) && Object.hasOwn(value, key) && !isMethod(value, key)) return key;
  };
  const isAlike = (value: object) => isPlainObject(value) || Object.getPrototypeOf(value) === prototype;
  const accepts = (value: object) => isAlike(value) && stranger(value) === undefined;
  return structType({ kind: "struct", form: "strict", keys, types, create, accepts }, (value) => {
    if (!isAlike(value)) refuse(value, "a plain object, or one of the sample's class");
    const key = stranger(value)!;
    refuseAt(key, getKey(value, key), "no such key", "Add it to the sample or the type");
  });
}

/** An object's own keys, without those that replace a method. */
export function dataKeysOf(value: object): string[] {
  return Object.keys(value).filter((key) => !isMethod(value, key));
}

/** Whether an instance has its own version of a method, as a listener. Its copy does without, and has the class's. */
function isMethod(value: object, key: string): boolean {
  if (typeof getKey(value, key) !== "function" || isPlainObject(value)) return false;
  return typeof Object.getPrototypeOf(value)[key] === "function";
}
