import type { Shape } from "../_core/shape.ts";
import { type Place, refuse } from "./place.ts";

/** The most parts that a sender's type may add to the receiver's. */
const MAX_EXTRA_PARTS = 1 << 20;
/** A part that every entity may hold counts this many times, so there may be 4,096 of those. */
const REPEATED_COST = 256;

/** A definition is adapted anew for each use, so a small description could take exponential time. */
const MAX_WORK = 1 << 17;
const MAX_DEPTH = 512;
/** The characters of a path, or the values of an enum, that take as much work as a part. */
const ITEMS_PER_PART = 32;

/** Bounds what a description can cost a receiver. */
export class Budget {
  #extraParts = 0;
  #work = 0;

  /** Counts the work on one part of the sender's type. */
  visit(place: Place, shape: Shape): void {
    const values = shape.kind === "numeric" && shape.values?.length || 0;
    this.#work += 1 + (place.path.length + values) / ITEMS_PER_PART;
    if (this.#work > MAX_WORK || place.depth > MAX_DEPTH) refuse(place, "the sender's type is too large");
  }

  /** Counts parts of a value that the receiver's own type would not have made it hold. */
  addParts(place: Place, count = 1): void {
    this.#extraParts += place.isRepeated ? count * REPEATED_COST : count;
    if (this.#extraParts > MAX_EXTRA_PARTS) refuse(place, "the sender's type adds too much to the receiver's");
  }
}
