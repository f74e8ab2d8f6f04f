import type { MapShape, StructShape } from "../_core/shape.ts";
import { layersOf } from "./layers.ts";

/** Whether the receiver's container can hold the sender's entries by their keys. The keys' types are not looked at. */
export function fitsKeys(sent: MapShape, own: MapShape): boolean {
  if (sent.keyField === undefined) return sent.hasPlainKeys || own.container === "map" || own.container === "set";
  if (own.keyField !== undefined) return own.keyField === sent.keyField;
  // An entity's key field does not travel with its other fields, and only entities get it back.
  return !(layersOf(own.element).at(-1)!.shape as StructShape).keys?.includes(sent.keyField);
}
