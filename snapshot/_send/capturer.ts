import type { Field } from "../_model/layout.ts";
import type { Collection } from "../_model/value.ts";
import { ValueBuilder } from "../_model/value_builder.ts";
import { matchElements } from "./match_elements.ts";

/** The sender's value builder. It also works out which old element each element of a list continues. */
export class Capturer extends ValueBuilder {
  /** The game's objects for collections of the last capture, which get them once this one is complete. */
  #notes: [Collection, unknown[]][] = [];

  /** Ends a capture, which may have failed. */
  finish(isComplete: boolean): void {
    if (!this.#notes.length) return;
    if (isComplete) this.#notes.forEach(([collection, objects]) => collection.objects = objects);
    this.#notes = [];
  }

  protected override match(list: Field, old: Collection, objects: readonly unknown[]): Int32Array | undefined {
    const { itemsLeft } = this;
    const matches = matchElements(list, old, objects, (object) => this.quantize(list.layouts[0], object, undefined));
    this.itemsLeft = itemsLeft;
    return matches;
  }

  protected override noteObjects(collection: Collection, objects: unknown[]): void {
    this.#notes.push([collection, objects]);
  }
}
