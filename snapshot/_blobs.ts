import { decodeDelta, encodeDelta } from "@tickpack/delta";
import type { AnyType } from "@tickpack/delta/shape";
import type { Coder } from "./_coder.ts";
import type { Blobs } from "./_frame.ts";
import type { Layout } from "./_layout.ts";
import { CONTEXTS, OTHER } from "./_statistics.ts";

/** The contexts of an opaque field's column. */
const CHANGED = OTHER, LENGTH = OTHER + 1, CHANGED_FROM_INITIAL = OTHER + 2;

/** Codes an entity's opaque values against `old`, or if that is empty against their initial ones. */
export function codeBlobs(coder: Coder, layout: Layout, old: Blobs, written: Blobs): Blobs {
  const { isWriting } = coder;
  let blobs = isWriting ? written : old;
  for (let i = 0; i < layout.blobs.length; i++) {
    const { type, column } = layout.blobs[i], key = column * CONTEXTS;
    const before = old.length ? old[i] : type.initial();
    const differs = isWriting && before !== blobs[i] && !type.equals(before, blobs[i]);
    const changed = coder.symbol(key + (old.length ? CHANGED : CHANGED_FROM_INITIAL), +differs);
    const value = changed ? codeDelta(coder, key + LENGTH, type, before, blobs[i]) : before;
    if (isWriting || old.length && !changed) continue;
    if (blobs === old) blobs = [...old];
    (blobs as unknown[])[i] = value;
  }
  return blobs;
}

/** Codes a value as the bytes of its type's own delta. */
export function codeDelta<T>(coder: Coder, key: number, type: AnyType, old: T, value: T): T {
  if (!coder.isWriting) return decodeDelta(type, old, coder.blob(key));
  coder.blob(key, encodeDelta(type, old, value));
  return value;
}
