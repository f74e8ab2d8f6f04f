import type { AnyType, Key } from "../_core/shape.ts";
import { SchemaMismatch } from "./mismatch.ts";

/** Where in the sender's type a part stands. */
export interface Place {
  path: string;
  /** How many types enclose it. */
  depth: number;
  /** Whether it is a whole element of a map or list. */
  isElement?: boolean;
  /** Whether a world may hold it many times: in a collection, or behind `lazy`. */
  isRepeated?: boolean;
  /** The lazy types that enclose it. */
  recursions: Recursion[];
}

/** A lazy type that is being adapted. */
export interface Recursion {
  /** The type that the sender's refers to. */
  target: AnyType;
  /** What the receiver has there. */
  own: AnyType | undefined;
  adapted: { kind: "lazy"; maxDepth: number; resolve(): AnyType };
}

export function under(place: Place, key: Key): Place {
  return { ...place, path: place.path ? `${place.path}.${key}` : `${key}`, isElement: false };
}

export function refuse({ path }: Place, problem: string): never {
  throw new SchemaMismatch(path, problem);
}
