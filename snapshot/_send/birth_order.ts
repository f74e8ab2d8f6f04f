import type { GameMap } from "../_model/game_map.ts";
import type { Entity } from "./feed.ts";

/** Puts new entities, which hints may list in any order, in the order in which the game's map gained them. */
export class BirthOrder {
  #map: GameMap | undefined;
  /** It stands after the last key that was sorted. A `Map` gains keys at its end, so little is walked twice. */
  #tail: Iterator<unknown> | undefined;

  sort(entities: Entity[], gameMap: GameMap): Entity[] {
    const byKey = new Map(entities.map((entity) => [entity.gameKey, entity]));
    const sorted = this.#sortKeys(byKey, gameMap).map((key) => byKey.get(key)!);
    // A store may list a key in another form than the hint has it.
    return [...new Set([...sorted, ...entities])];
  }

  #sortKeys(keys: Map<unknown, Entity>, gameMap: GameMap): unknown[] {
    const sorted: unknown[] = [];
    if (!(gameMap instanceof Map)) {
      gameMap.forEach((_, key) => keys.has(key) && sorted.push(key));
      return sorted;
    }
    if (gameMap !== this.#map) this.#restart(gameMap);
    for (let step = this.#tail!.next(); !step.done; step = this.#tail!.next()) {
      if (keys.has(step.value)) sorted.push(step.value);
      if (sorted.length === keys.size) return sorted;
    }
    // A key that came unannounced stands further back.
    this.#restart(gameMap);
    return [...gameMap.keys()].filter((key) => keys.has(key));
  }

  #restart(map: Map<unknown, unknown>): void {
    this.#map = map;
    this.#tail = map.keys();
  }
}
