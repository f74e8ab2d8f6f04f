import { type Codec, codecOf } from "../_core/codec.ts";
import type { Context } from "../_core/context.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { enter, spend } from "../_core/limits.ts";
import type { LazyShape, Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { type DepthOptions, lazyShape } from "../_shapes/lazy.ts";

/**
 * A type that is defined later, so that a type can contain itself. A cyclic value is refused.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * type Bone = { length: number; children: Bone[] };
 * const Bone: t.Type<Bone> = t.object({ length: t.int(), children: t.array(t.lazy(() => Bone)) });
 * const arm = { length: 30, children: [{ length: 25, children: [] }] };
 * assert.deepEqual(Bone.snap(arm), arm);
 * ```
 */
export function lazy<T>(define: () => Type<T>, options: DepthOptions = {}): Type<T> {
  return lazyType(lazyShape(define, options));
}

export function lazyType<T>(shape: LazyShape): Type<T> {
  const { maxDepth, resolve } = shape;
  const inner = (): Codec<T> => codecOf(resolve());
  let startingUp = false;

  function leave<Result>(context: Context, result: Result): Result {
    context.depth--;
    return result;
  }

  // Whole values count toward the total size, or one that repeats a part at every level would never end.
  return defineType<T>({
    shape,
    format: () => ["lazy", inner()],
    initial() {
      if (startingUp) {
        refuseDefinition(resolve, "an initial value that ends: put the recursion in a list or an optional");
      }
      startingUp = true;
      try {
        return inner().initial();
      } finally {
        startingUp = false;
      }
    },
    pack(writer, value, context) {
      enter(context, maxDepth);
      spend(context, 1);
      leave(context, inner().pack(writer, value, context));
    },
    unpack(reader, context) {
      enter(context, maxDepth, reader);
      spend(context, 1, reader);
      return leave(context, inner().unpack(reader, context));
    },
    diff(writer, old, value, context, skipped) {
      enter(context, maxDepth);
      return leave(context, inner().diff(writer, old, value, context, skipped));
    },
    patch(reader, old, context) {
      enter(context, maxDepth, reader);
      return leave(context, inner().patch(reader, old, context));
    },
    equals(a, b, context) {
      enter(context, maxDepth);
      return leave(context, inner().equals(a, b, context));
    },
    snap(value, context) {
      enter(context, maxDepth);
      spend(context, 1);
      return leave(context, inner().snap(value, context));
    },
    fill: (into, value, taken) => inner().fill?.(into, value, taken) ?? value,
    eachPart: (value, visit) => inner().eachPart?.(value, visit),
    collect(value, strings, context) {
      enter(context, maxDepth);
      leave(context, inner().collect?.(value, strings, context));
    },
  });
}
