import { checkOptions } from "@tickpack/bitstream/options";
import type { Type } from "@tickpack/delta";
import { checkCallback } from "../_model/callbacks.ts";
import { AS_GAME_MAP, type StandIn } from "../_model/game_map.ts";
import { ColumnMap } from "./_column_map.ts";
import { ColumnSet } from "./_column_set.ts";
import type { Columns } from "./columns.ts";

/** How a game's ids are used again. */
export interface IdOptions {
  /** Gives an id's index in the columns, for ids that also hold a version. The default is the id itself. */
  index?(id: number): number;
  /**
   * Gives the ids that were despawned since the last capture. One that is in use again is then a new entity to the
   * client, and not the old one.
   */
  despawned?(): Iterable<number>;
}

/**
 * Makes a stand-in for a map, to put in the state that a sender captures. Each capture calls `ids` and reads those
 * entities from the columns. To anything else the stand-in is an empty map, and view callbacks get the id as the value.
 */
export function fromColumns<Entity>(
  type: Type<Map<number, Entity>>,
  columns: Columns<NoInfer<Entity>>,
  ids: () => ArrayLike<number>,
  options: IdOptions = {},
): Map<number, Entity> {
  const { index = (id: number) => id, despawned } = checkOptions(options, ["index", "despawned"], "fromColumns");
  const shape = type?.shape;
  if (shape?.kind !== "map" || shape.container !== "map") {
    throw new TypeError("Expected the type of the map that the columns stand for, such as t.map(t.int(), Entity)");
  }
  for (const [name, callback] of Object.entries({ ids, index, despawned: despawned ?? ids })) {
    checkCallback(callback, name);
  }
  const gameMap = new ColumnMap(new ColumnSet(shape.element, columns), shape.element, index);

  const standIn: StandIn = {
    [AS_GAME_MAP]({ path, layouts: [layout] }) {
      if (layout.type !== shape.element) {
        throw new TypeError(
          `Cannot capture columns as "${path}": give fromColumns the very type that the world has there`,
        );
      }
      gameMap.columns.name = path;
      return gameMap.take(ids(), despawned?.());
    },
  };
  return Object.defineProperty(new Map(), AS_GAME_MAP, { value: standIn[AS_GAME_MAP] });
}
