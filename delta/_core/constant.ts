import { refuse } from "./errors.ts";
import type { ConstantShape, Type } from "./shape.ts";
import { defineType } from "./type.ts";
import { show } from "./pack_error.ts";

/** A type of one value, which takes no bits. */
export function constantType<T>(shape: ConstantShape): Type<T> {
  const constant = shape.value as T;
  const snap = (value: T) => value === constant ? constant : refuse(value, show(constant));
  const initial = () => constant;
  return defineType<T>({
    shape,
    format: () => ["constant", typeof constant, constant],
    initial,
    pack: (_writer, value) => void snap(value),
    unpack: initial,
    diff: (_writer, _old, value) => snap(value) !== constant,
    patch: initial,
    equals: (_a, b) => snap(b) === constant,
    snap,
  });
}
