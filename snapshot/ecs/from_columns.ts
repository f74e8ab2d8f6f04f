import { PackError, type Type } from "@tickpack/delta";
import type { MapShape } from "@tickpack/delta/shape";
import { RowSource } from "./_row_source.ts";
import { checkCallback } from "./_outbox.ts";
import { Table } from "./_table.ts";
import type { Columns } from "./columns.ts";

/**
 * Makes a stand-in for a map, to put in the state that a sender captures. Each capture calls `ids` and reads those
 * entities from the columns. To anything else the stand-in is an empty map, and view callbacks get the id as the value.
 */
export function fromColumns<Entity>(
  type: Type<Map<number, Entity>>,
  columns: Columns<NoInfer<Entity>>,
  ids: () => ArrayLike<number>,
): Map<number, Entity> {
  const shape = type?.shape;
  if (shape?.kind !== "map" || shape.record) {
    throw new TypeError("Expected the type of the map that the columns stand for, such as t.map(t.int(), Entity)");
  }
  checkCallback(ids, "ids");
  const table = new Table(shape.element, columns);
  let present: ArrayLike<number> = [];

  return new RowSource(
    () => {
      const listed = ids();
      if (typeof listed?.length !== "number") throw new TypeError("Expected ids to return an array or a typed array");
      return present = listed;
    },
    ({ row, name }) => {
      present = [];
      table.name = name;
      if (row !== table.row) {
        throw new TypeError(
          `Cannot capture columns as "${name}": give fromColumns the very type that the world has there`,
        );
      }
      table.refresh();
      return table.gather;
    },
    () => explain(table, shape, Array.from(present)),
  );
}

/** Throws for the first entity that does not fit. */
function explain(table: Table, { key, element, maxLength }: MapShape, ids: number[]): void {
  const path = table.name ? table.name.split(".") : [], seen = new Set<number>();
  if (ids.length > maxLength) {
    throw new PackError(`expected at most ${maxLength} entities, got ${ids.length}. Raise maxLength.`, path);
  }
  for (const id of ids) {
    try {
      if (!table.has(id)) throw new PackError(table.explainId(id) + ".");
      if (seen.size === seen.add(key.snap(id)).size) throw new PackError("its id is listed twice. List it once.");
      element.snap(table.objectOf(id));
    } catch (error) {
      throw error instanceof PackError ? new PackError(error.problem, [...path, id, ...error.path]) : error;
    }
  }
}
