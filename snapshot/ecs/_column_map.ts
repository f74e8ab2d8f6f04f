import { PackError } from "@tickpack/delta";
import { type AnyType, codeRowOf } from "@tickpack/delta/shape";
import type { Access, GameMap } from "../_model/game_map.ts";
import { Places } from "../_model/places.ts";
import type { ColumnSet } from "./_column_set.ts";

/** The entities in a game's columns, as a capture reads them. Each one's id stands in for its object. */
export class ColumnMap implements GameMap {
  ended: Iterable<number> | undefined;
  #ids: ArrayLike<number> = [];
  readonly #places = new Places();

  readonly access: Access;

  constructor(readonly columns: ColumnSet, readonly element: AnyType, readonly indexOf: (id: number) => number) {
    const row = codeRowOf(element), numbers = new Float64Array(row.row.numberCount);
    this.access = {
      quantize: (id, old, others, spare) =>
        columns.gather(indexOf(id as number), numbers, others) && row.fromNumbers(numbers, old, spare),
    };
  }

  get size(): number {
    return this.#ids.length;
  }

  /** Starts a capture. */
  take(ids: ArrayLike<number>, ended: Iterable<number> | undefined): this {
    if (typeof ids?.length !== "number") throw new TypeError("Expected ids to return an array or a typed array");
    this.columns.refresh();
    this.#ids = ids;
    this.#places.turnTo(ids.length, (place) => ids[place]);
    this.ended = ended;
    return this;
  }

  has(id: unknown): boolean {
    return this.#places.of(id) >= 0;
  }

  get(id: unknown): unknown {
    return this.has(id) ? id : undefined;
  }

  forEach(visit: (object: unknown, key: unknown) => void): void {
    const ids = this.#ids;
    for (let i = 0; i < ids.length; i++) visit(ids[i], ids[i]);
  }

  explain(id: unknown): void {
    const { columns } = this, index = this.indexOf(id as number);
    if (!columns.has(index)) throw new PackError(columns.explainId(index) + ".");
    this.element.snap(columns.objectOf(index));
  }
}
