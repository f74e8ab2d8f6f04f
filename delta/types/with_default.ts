import { codecOf } from "../_core/codec.ts";
import { messageOf } from "../_core/errors.ts";
import type { AnyType, Infer } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";

/**
 * The same type, with the value that a snapshot receiver shows for this field if the sender's type lacks it. Each
 * object gets a copy of its own. It changes no bytes, and not `initial()`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * assert.equal(t.withDefault(t.int(), 50).fingerprint, t.int().fingerprint);
 * assert.throws(() => t.withDefault(t.int({ max: 10 }), 50), TypeError);
 * ```
 */
export function withDefault<T extends AnyType>(type: T, value: Infer<T>): T {
  // The very same codec keeps the fingerprint of a recursive type, and the shortcuts that structs take.
  const same = defineType(codecOf(type)) as T;
  const kept = copyOf(type, value);
  return Object.assign(same, { shape: { ...type.shape, makeDefault: () => type.snap(kept) } });
}

function copyOf(type: AnyType, value: unknown): unknown {
  try {
    return type.snap(value);
  } catch (cause) {
    throw new TypeError(`Cannot define the type: its default does not fit. ${messageOf(cause)}`, { cause });
  }
}
