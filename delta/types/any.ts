import { checkOptions } from "@tickpack/bitstream/options";
import { builtins } from "./builtins.ts";
import { choiceCodec } from "../_core/choice.ts";
import { constantType } from "../_core/constant.ts";
import { refuse } from "../_core/errors.ts";
import { isBuiltin, isList, isMap, isPlainObject, isSet } from "../_core/collections.ts";
import { looseNumber } from "../_numbers/loose_number.ts";
import type { AnyType, Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { array } from "./array.ts";
import { bigint } from "./bigint.ts";
import { bool } from "./enum.ts";
import { type DepthOptions, lazy } from "./lazy.ts";
import { map } from "./map.ts";
import { record } from "./record.ts";
import { set } from "./set.ts";
import { string } from "./string.ts";
import { unlessDefault } from "../_core/description.ts";
import { DEFAULT_MAX_DEPTH } from "../_core/limits.ts";

/** Options of the types that need no schema. */
export interface DynamicOptions extends DepthOptions {
  /** Rounds numbers that are not whole to this step. By default every number is exact. */
  step?: number;
}

/**
 * Any plain data: JSON values, undefined, bigint, `Map`, `Set`, `Date` and typed arrays.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Anything = t.any();
 * const old = { round: 1, seen: new Set(["cave"]) };
 * const value = { ...old, round: 2 };
 * assert.deepEqual(t.decodeDelta(Anything, old, t.encodeDelta(Anything, old, value)), value);
 * ```
 */
export function any(options: DynamicOptions = {}): Type<unknown> {
  const { step, maxDepth } = checkOptions(options, ["step", "maxDepth"], "any");
  const inner = lazy((): Type<unknown> => type, { maxDepth });
  const classes = builtins();
  const kinds: AnyType[] = [
    constantType(undefined),
    constantType(null),
    bool(),
    looseNumber(step),
    string(),
    bigint(),
    array(inner),
    record(inner),
    map(inner, inner),
    set(inner),
    ...classes.map(([, make]) => make()),
  ];

  function indexOf(value: unknown): number {
    if (typeof value === "number") return 3;
    if (typeof value === "string") return 4;
    if (typeof value === "boolean") return 2;
    if (typeof value === "bigint") return 5;
    if (value === undefined) return 0;
    if (value === null) return 1;
    if (Array.isArray(value)) return 6;
    if (isPlainObject(value)) return 7;
    if (isMap(value)) return 8;
    if (isSet(value)) return 9;
    const index = classes.findIndex(([of]) => isBuiltin(value, of));
    return index >= 0 ? 10 + index : isList(value) ? 6 : -1;
  }

  const explain = (value: unknown) => refuse(value, "plain data", "Give a class a type with auto() or object()");
  const description = { kind: "any", step, maxDepth: unlessDefault(maxDepth, DEFAULT_MAX_DEPTH) } as const;
  const shape = { kind: "choice", options: kinds, dynamic: true, indexOf, description } as const;
  const type = defineType<unknown>(choiceCodec(shape, explain));
  return type;
}
