import { mix } from "./mix.ts";
import { Collection, Value } from "./value.ts";

/** Matches equal items in any order, unless fewer than this share of the shorter list have an equal. */
export function matchEqual<T>(olds: T[], items: T[], share: number): number[] | undefined {
  const places = new Map<T, number[]>();
  for (let i = olds.length; i--;) places.get(olds[i])?.push(i) ?? places.set(olds[i], [i]);
  // Among few distinct values, equals turn up by chance.
  if (places.size < olds.length * share) return;
  const found = items.map((item) => places.get(item)?.pop() ?? -1);
  return found.filter((from) => from >= 0).length >= Math.min(olds.length, items.length) * share ? found : undefined;
}

/** A hash of all in a value that no view can hide. */
export function hashOf({ layout, codes, parts, key }: Value): number {
  let hash = key ? hashOf(key.value) : 0;
  for (let i = 0; i < codes.length; i++) hash = mix(hash + 1, codes[i]);
  for (const { index, kind, isNamed, shape, layouts } of layout.codedFields) {
    const part = parts[index]!;
    if (kind === "map" && isNamed || shape.kind === "choice" && shape.secret) continue;
    if (part instanceof Value) hash = mix(hash + layouts.indexOf(part.layout), hashOf(part));
    else if (part instanceof Collection) {
      // A map's order does not count.
      for (const item of part.items) hash = kind === "map" ? hash + hashOf(item) | 0 : mix(hash + 1, hashOf(item));
    } else {
      for (let i = 0; i < part.length; i++) hash = mix(hash, typeof part === "string" ? part.charCodeAt(i) : part[i]);
    }
    hash = mix(hash, index + 1);
  }
  // Without its lowest bits a hash is a small integer on every engine.
  return hash >> 2;
}
