import { refuseDefinition } from "../_core/errors.ts";
import { itemsOf } from "../_core/iterables.ts";
import type { Type } from "../_core/shape.ts";
import { deriveType } from "../_derive/derive.ts";
import type { DynamicOptions } from "./any.ts";
import type { CustomPacker } from "./custom.ts";

/** Options of {@link auto} and {@link autoFrom}. */
export interface AutoOptions extends DynamicOptions {
  /** Pairs of a class and its type or custom packer, for classes that cannot be given a static `[PACKER]`. */
  // deno-lint-ignore no-explicit-any
  packers?: Iterable<readonly [{ readonly prototype: object }, CustomPacker<any>]>;
}

/**
 * A type derived from a sample value. Both sides must derive it from the same sample. What the sample cannot tell gets
 * the type `any`, and a key that it lacked is refused.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Player = t.auto({ name: "", x: 0, y: 0 }, { step: 0.01 });
 * assert.deepEqual(Player.snap({ name: "Ada", x: 0.504, y: 7 }), { name: "Ada", x: 0.5, y: 7 });
 * ```
 */
export function auto<T>(sample: T, options: AutoOptions = {}): Type<T> {
  return deriveType([sample], options, "auto");
}

/**
 * As {@link auto}, from many samples. They show which fields may be null or absent, which objects are records, and
 * which lists are tuples. A later value that they did not foresee is carried or refused, and never changed.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Match = t.autoFrom<unknown>([{ winner: null, scores: { ada: 0 } }, { winner: "bob", scores: { bob: 3 } }]);
 * assert.deepEqual(Match.snap({ winner: "eve", scores: { eve: 9 } }), { winner: "eve", scores: { eve: 9 } });
 * ```
 */
export function autoFrom<T>(samples: Iterable<T>, options: AutoOptions = {}): Type<T> {
  const all = itemsOf(samples, Infinity);
  if (!all?.length) refuseDefinition(samples, "an iterable of at least one sample");
  return deriveType([...all], options, "autoFrom");
}
