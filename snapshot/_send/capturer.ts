import { misfit } from "../_model/game_map.ts";
import type { Field, Layout } from "../_model/layout.ts";
import { type Access, Quantizer } from "../_model/quantizer.ts";
import { type Collection, type Part, type Value, withCodes } from "../_model/value.ts";
import { matchElements } from "./match_elements.ts";

/** The sender's quantizer. It also works out which old element each element of a list continues. */
export class Capturer extends Quantizer {
  /** The game's objects for collections of the last capture, which get them once this one is complete. */
  #notes: [Collection, unknown[]][] = [];

  /** Ends a capture, which may have failed. */
  finish(isComplete: boolean): void {
    if (!this.#notes.length) return;
    if (isComplete) this.#notes.forEach(([collection, objects]) => collection.objects = objects);
    this.#notes = [];
  }

  /** As `quantize`, for an object that has an old value and no fields. It is small enough for an engine to inline. */
  quantizeRow(object: unknown, old: Value, access: Access): Value {
    const codes = access.quantize(object, old.codes, old.parts);
    return codes === false ? misfit() : withCodes(old, codes);
  }

  /** The fields of worlds and entities are mostly tables, and strings that have not changed. Those take a short way. */
  protected override partsOf(layout: Layout, gathered: unknown[], olds: Part[] | undefined): Part[] {
    const { fields } = layout;
    if (olds === undefined || layout.maxDepth !== undefined) return super.partsOf(layout, gathered, olds);
    for (let i = 0; i < fields.length; i++) {
      const { kind, tables } = fields[i];
      if (kind === "table") this.containers[tables[0].index] = gathered[i];
      else if (kind !== "string" || gathered[i] !== olds[i]) return super.partsOf(layout, gathered, olds);
    }
    return olds;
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
