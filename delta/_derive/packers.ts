// The packers of classes, which `auto` uses in place of what it would derive.
import { refuseDefinition } from "../_core/errors.ts";
import { itemsOf } from "../_core/iterables.ts";
import { isObject } from "../_core/keys.ts";
import type { CustomPacker } from "../types/custom.ts";

/** The static member under which a class holds its own type, or a packer as `custom` takes it, for `auto`. */
export const PACKER: unique symbol = /* @__PURE__ */ Symbol.for("tickpack.packer");

/** Types and custom packers, by the prototype of their class. */
export type Packers = ReadonlyMap<object, CustomPacker<unknown>>;

/** Checks the `packers` option. */
export function toPackers(option: unknown): Packers {
  const expected = "packers to be pairs of a class and its type, as in [[Vector3, type]]";
  const packers = new Map<object, CustomPacker<unknown>>();
  for (const pair of itemsOf(option, Infinity) ?? refuseDefinition(option, expected)) {
    if (!Array.isArray(pair) || !isObject(pair[0]?.prototype) || !pair[1]?.pack) refuseDefinition(pair, expected);
    packers.set(pair[0].prototype, pair[1]);
  }
  return packers;
}

/** The packer of the value's class, or of the nearest base class with one. One from `packers` beats a static one. */
export function packerOf(value: unknown, packers?: Packers): CustomPacker<unknown> | undefined {
  for (let prototype = Object.getPrototypeOf(value); prototype; prototype = Object.getPrototypeOf(prototype)) {
    if (packers?.has(prototype)) return packers.get(prototype);
    const { constructor } = prototype;
    if (constructor && Object.hasOwn(constructor, PACKER)) return Object.getPrototypeOf(value).constructor[PACKER];
  }
}
