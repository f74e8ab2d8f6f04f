// The receiver's type may be optional or lazy where the sender's is not, so what is around it is looked through.
import type { AnyType } from "../_core/shape.ts";
import { kindOf } from "./kinds.ts";
import { type Place, refuse } from "./place.ts";

/** A type, and then what is inside it for as long as that is optional, nullable, secret or lazy. */
export function layersOf(type: AnyType | undefined): AnyType[] {
  const layers: AnyType[] = [];
  while (type && !layers.includes(type)) {
    layers.push(type);
    const { shape }: AnyType = type;
    type = shape.kind === "lazy"
      ? shape.resolve()
      : shape.kind === "choice" && shape.isMaybe
      ? shape.options[1]
      : undefined;
  }
  return layers;
}

/** What the receiver shows when the sender has no value: the same, or else its own kind of none, or its default. */
export function adaptEmpty(sent: AnyType, layers: AnyType[], place: Place): AnyType {
  if (!layers.length || kindOf(layers.at(-1)!.shape) === "any") return sent;
  const empties = layers.flatMap(({ shape }) => shape.kind === "choice" && shape.isMaybe ? shape.options[0] : []);
  const own = empties.find((empty) => empty.initial() === sent.initial()) ?? empties[0];
  const initial = own?.initial ?? layers[0].shape.makeDefault;
  if (!initial) refuse(place, "the sender may have no value. Make it optional, or give it one with withDefault.");
  return { ...sent, initial };
}

/** The lowest limit that `withMaxSize` has set on any of them. */
export function maxSizeOf(layers: AnyType[]): number | undefined {
  const limits = layers.flatMap(({ shape }) => shape.maxSize ?? []);
  return limits.length ? Math.min(...limits) : undefined;
}
