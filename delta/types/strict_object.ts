import { refuse, refuseAt } from "../_core/errors.ts";
import { getKey } from "../_core/keys.ts";
import { isPlainObject } from "../_core/collections.ts";
import type { AnyType, StructShape } from "../_core/shape.ts";
import { structType } from "../_rows/struct.ts";

/** An object as `auto` derives it: a key that it does not know is refused, as ignoring it would lose data. */
export function strictType(
  { keys, types }: Pick<StructShape, "keys" | "types">,
  prototype: object | null = Object.prototype,
): AnyType {
  const known = new Set(keys);
  const create = isPlainObject(Object.create(prototype)) ? undefined : () => Object.create(prototype);
  const stranger = (value: object) => {
    for (const key in value) if (!known.has(key) && Object.hasOwn(value, key)) return key;
  };
  const isAlike = (value: object) => isPlainObject(value) || Object.getPrototypeOf(value) === prototype;
  const accepts = (value: object) => isAlike(value) && stranger(value) === undefined;
  return structType({ kind: "struct", form: "strict", keys, types, create, accepts }, (value) => {
    if (!isAlike(value)) refuse(value, "a plain object, or one of the sample's class");
    const key = stranger(value)!;
    refuseAt(key, getKey(value, key), "no such key, as the sample had none", "Add it to the sample");
  });
}
