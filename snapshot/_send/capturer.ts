import type { Field } from "../_model/layout.ts";
import { Quantizer } from "../_model/quantizer.ts";
import type { Collection } from "../_model/value.ts";
import { matchElements } from "./match_elements.ts";

/** The sender's quantizer. It follows the elements of lists, and changes nothing until a capture is complete. */
export class Capturer extends Quantizer {
  #links: [Collection, unknown[]][] = [];

  /** Ends a capture, which may have failed. */
  finish(isComplete: boolean): void {
    if (!this.#links.length) return;
    if (isComplete) { for (const [collection, objects] of this.#links) collection.objects = objects; }
    this.#links = [];
  }

  protected override match(list: Field, old: Collection, objects: readonly unknown[]): Int32Array | undefined {
    const { room } = this;
    const matches = matchElements(list, old, objects, (object) => this.quantize(list.layouts[0], object, undefined));
    this.room = room;
    return matches;
  }

  protected override link(collection: Collection, objects: unknown[]): void {
    this.#links.push([collection, objects]);
  }
}
