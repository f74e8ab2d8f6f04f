import {
  type CodeAccess,
  getKey,
  isMap,
  isPlainObject,
  isSet,
  itemsOf,
  type Keyed,
  type MapShape,
} from "@tickpack/delta/shape";
import type { Field } from "./layout.ts";
import type { Places } from "./places.ts";

/** Thrown for a value that does not fit its type. The type itself then says why. */
export const MISFIT: unique symbol = Symbol("misfit");

export function misfit(): never {
  throw MISFIT;
}

/** Reads the codes of one of the game's objects. */
export type Access = Pick<CodeAccess, "quantize">;

/** The entries of one of the game's maps, whatever holds them. A `Map` is its own. */
export interface GameMap {
  readonly size: number;
  has(key: unknown): boolean;
  get(key: unknown): unknown;
  forEach(visit: (object: unknown, key: unknown) => void): void;
  /** Set if the entries are no objects of the element's type, and are read in this way. */
  readonly access?: Access;
  /** With `access`: throws the error that says why the entry under a key does not fit. */
  explain?(key: unknown): void;
  /** Set if it can tell the keys whose entity has ended since the last capture, even if another has taken the key. */
  readonly ended?: Iterable<unknown>;
}

/** A stand-in for a map has a method under this key that gives its entries. */
export const AS_GAME_MAP: unique symbol = Symbol.for("tickpack.entries");

export interface StandIn {
  [AS_GAME_MAP](map: Field): GameMap;
}

export const EMPTY_MAP: GameMap = /* @__PURE__ */ new Map();

/** `places` lets an array of entities be searched by key. */
export function gameMapOf(map: Field, container: unknown, places?: Places): GameMap {
  const gameMap = anyGameMapOf(map, container, places);
  return gameMap.size <= map.maxLength ? gameMap : misfit();
}

function anyGameMapOf(map: Field, container: unknown, places: Places | undefined): GameMap {
  switch ((map.shape as MapShape).container) {
    case "map":
      return isMap(container) ? (container as Partial<StandIn>)[AS_GAME_MAP]?.(map) ?? container : misfit();
    case "record":
      return recordAsMap(container);
    case "set":
      return setAsMap(container);
    case "entities":
      return listAsMap(itemsOf(container, map.maxLength) ?? misfit(), (map.shape as MapShape).keyField!, places);
  }
}

function listAsMap(list: ArrayLike<unknown>, keyField: string, places: Places | undefined): GameMap {
  const keyAt = (place: number) => (list[place] as Keyed | undefined)?.[keyField];
  places?.turnTo(list.length, keyAt);
  return {
    size: list.length,
    has: (key) => places!.of(key) >= 0,
    get: (key) => list[places!.of(key)],
    forEach(visit) {
      for (let place = 0; place < list.length; place++) visit(list[place], keyAt(place));
    },
  };
}

function recordAsMap(record: unknown): GameMap {
  if (!isPlainObject(record)) misfit();
  const keys = Object.keys(record);
  return {
    size: keys.length,
    has: (key) => typeof key === "string" && Object.hasOwn(record, key),
    get: (key) => getKey(record, key as string),
    forEach: (visit) => keys.forEach((key) => visit(record[key], key)),
  };
}

function setAsMap(set: unknown): GameMap {
  if (!isSet(set)) misfit();
  return {
    size: set.size,
    has: (key) => set.has(key),
    get: () => null,
    forEach: (visit) => {
      for (const key of set.values()) visit(null, key);
    },
  };
}
