import { setField } from "../_core/keys.ts";
import type { StructShape } from "../_core/shape.ts";
import { type Place, refuse, under } from "./place.ts";

/** What gives the receiver's objects the fields that the sender lacks, if there are any. */
export function completerOf(sent: StructShape, own: StructShape, place: Place): StructShape["complete"] {
  const sentKeys = new Set(sent.keys);
  const missing = own.keys.map((key, i) => ({ key, shape: own.types[i].shape })).filter(({ key }) =>
    !sentKeys.has(key)
  );
  if (!missing.length) return;
  for (const { key, shape } of missing) {
    if (shape.optional || shape.makeDefault) continue;
    refuse(under(place, key), "the sender lacks it. Make it optional, or give it a value with withDefault.");
  }
  // An object is filled on every change, but gets its defaults once.
  const completed = new WeakSet();
  return (object) => {
    if (completed.has(object)) return;
    for (const { key, shape } of missing) setField(object, key, shape.makeDefault?.(), own.form !== "tuple");
    completed.add(object);
  };
}
