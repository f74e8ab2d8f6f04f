import { BitReader, type ByteSource, type DeltaPacker } from "@tickpack/bitstream";
import type { Codec } from "./_core/codec.ts";
import { withScratch } from "./_core/scratch.ts";
import { fillInto } from "./_core/type.ts";

/**
 * The bytes that turn `old` into `value`. Throws `PackError` if the value does not fit the type.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Position = t.vec2({ step: 0.01 });
 * const bytes = t.encodeDelta(Position, { x: 10, y: 5 }, { x: 10.02, y: 5 });
 * assert.equal(bytes.length, 1);
 * assert.deepEqual(t.decodeDelta(Position, { x: 10, y: 5 }, bytes), { x: 10.02, y: 5 });
 * ```
 */
export function encodeDelta<T>(type: DeltaPacker<T>, old: NoInfer<T>, value: NoInfer<T>): Uint8Array<ArrayBuffer> {
  return withScratch((writer) => {
    type.write(writer, old, value);
    return writer.finish();
  });
}

/**
 * The value that {@link encodeDelta} was given. It may share unchanged parts with `old`, or is filled into `into`.
 * Bad bytes throw `DecodeError` and change nothing.
 */
export function decodeDelta<T>(type: DeltaPacker<T>, old: NoInfer<T>, bytes: ByteSource, into?: NoInfer<T>): T {
  const reader = new BitReader(bytes);
  const value = type.read(reader, old);
  reader.expectEnd();
  if (into === undefined) return value;
  const { codec } = type as { codec?: Codec<T> };
  // A hand-written packer can only fill while it reads, so it reads again, now that the bytes are known to be good.
  return codec ? fillInto(codec, reader, into, value, old) : type.read(new BitReader(bytes), old, into);
}
