import { PackError } from "@tickpack/delta";
import { type GameMap, misfit } from "../_model/game_map.ts";
import { mapKeyOf, valueOfKey } from "../_model/keys.ts";
import type { Field } from "../_model/layout.ts";
import { explained } from "./errors.ts";
import { Entity } from "./feed.ts";
import type { Findings } from "./findings.ts";

/** What a matcher asks of its table's reader. */
export interface Reader {
  refuse(gameKey: unknown, error: unknown): void;
  /** Reads the objects of the entities that have been met so far. */
  catchUp(): void;
}

/**
 * Matches the keys of one of the game's maps with the entities of its table. An entity that it meets gets its object and
 * the number of the reading, and joins the chain that `Entity.next` makes from `head` to `last`. One that it finds gone
 * gets that number negated, and is never in the chain. Keys mostly come in the order of the last time, so the old chain
 * saves most lookups.
 */
export class KeyMatcher {
  readonly head: Entity = new Entity(undefined, undefined);
  last: Entity = this.head;
  reading = 0;
  /** How many keys of this reading have led to no entity of the table's. */
  #strangers = 0;
  /** The entities for new keys. */
  #newByKey: Map<unknown, Entity> | undefined = undefined;

  constructor(
    readonly map: Field | undefined,
    readonly byKey: ReadonlyMap<unknown, Entity>,
    readonly findings: Findings,
    readonly reader: Reader,
  ) {}

  begin(): void {
    this.reading++;
    this.last = this.head;
    this.#strangers = 0;
    this.#newByKey = undefined;
  }

  /** The entities that the reading has met, and whose value has changed since. */
  get changed(): Entity[] {
    const changed: Entity[] = [];
    for (let entity = this.head; entity !== this.last;) {
      entity = entity.next!;
      if (entity.value !== entity.before) changed.push(entity);
    }
    return changed;
  }

  matchBox(object: unknown): void {
    this.last = this.#meet(this.head.next ??= this.byKey.get(undefined)!, object);
  }

  matchAll(gameMap: GameMap): void {
    const count = isPlainMap(gameMap) ? this.#matchInLoop(gameMap) : this.#matchByCallback(gameMap);
    const accountedFor = count - this.#strangers + this.findings.removed.length;
    if (accountedFor !== this.byKey.size) this.#noteUnmet();
  }

  /** Matches the hinted keys and those of some more entities. Returns false if yet others have come or gone. */
  matchSome(gameMap: GameMap, hint: Iterable<unknown>, more: Entity[]): boolean {
    const isHurried = mayRefill(gameMap);
    for (const gameKey of hint) {
      const { next } = this.last, isNext = next !== undefined && next.gameKey === gameKey && next.value !== undefined;
      this.#matchOne(gameMap, gameKey, isNext ? next : this.byKey.get(gameKey));
      if (isHurried) this.reader.catchUp();
    }
    for (let i = 0; i < more.length; i++) {
      this.#matchOne(gameMap, more[i].gameKey, more[i]);
      if (isHurried) this.reader.catchUp();
    }
    return this.byKey.size + (this.#newByKey?.size ?? 0) - this.findings.removed.length === gameMap.size;
  }

  /** The game has told that the entities under these keys have ended, even if others have taken the keys. */
  noteEnded(keys: unknown[]): void {
    for (const key of keys) {
      const entity = this.byKey.get(key);
      if (entity && !this.#isNotedGone(entity)) this.#noteGone(entity);
    }
  }

  /** An engine inlines this loop, as it does not a map's `forEach`. Returns how many keys there were. */
  #matchInLoop(map: Map<unknown, unknown>): number {
    const objects = map.values();
    let last = this.head, count = 0;
    for (const gameKey of map.keys()) {
      last = this.#matchNext(last, gameKey, objects.next().value);
      count = count + 1 | 0;
    }
    this.last = last;
    return count;
  }

  #matchByCallback(gameMap: GameMap): number {
    const isHurried = mayRefill(gameMap);
    let count = 0;
    gameMap.forEach((object, gameKey) => {
      this.last = this.#matchNext(this.last, gameKey, object);
      if (isHurried) this.reader.catchUp();
      count++;
    });
    return count;
  }

  /** Returns the new end of the chain. */
  #matchNext(last: Entity, gameKey: unknown, object: unknown): Entity {
    let entity = last.next;
    if (entity === undefined || entity.gameKey !== gameKey || !entity.isUnreadAt(this.reading)) {
      entity = last.next = this.#findUnmet(gameKey);
      if (entity === undefined) return last;
    }
    return this.#meet(entity, object);
  }

  #matchOne(gameMap: GameMap, gameKey: unknown, known: Entity | undefined): void {
    const object = gameMap.get(gameKey), isKnown = known !== undefined && !this.#isNotedGone(known);
    if (object === undefined && !gameMap.has(gameKey)) {
      // One that was met under another form of its key is still there.
      if (isKnown && known.readAt !== this.reading) this.#noteGone(known);
      return;
    }
    const entity = isKnown ? known : this.#find(gameKey);
    if (entity !== undefined && entity.readAt !== this.reading) this.last = this.#meet(this.last.next = entity, object);
  }

  #meet(entity: Entity, object: unknown): Entity {
    entity.readAt = this.reading;
    entity.object = object;
    entity.before = entity.value;
    return entity;
  }

  #findUnmet(gameKey: unknown): Entity | undefined {
    const entity = this.#find(gameKey), isRepeated = entity?.readAt === this.reading;
    if (entity?.value === undefined || isRepeated) this.#strangers++;
    if (!isRepeated) return entity;
    this.reader.refuse(
      gameKey,
      new PackError("expected each key once, got it twice, or two that are the same on the wire."),
    );
  }

  /** The entity under a key, which may be a new one, or undefined if the key does not fit. */
  #find(gameKey: unknown): Entity | undefined {
    const known = this.byKey.get(gameKey), map = this.map!;
    if (known && !this.#isNotedGone(known)) return known;
    try {
      const key = mapKeyOf(map, valueOfKey(map, gameKey) ?? misfit()).name;
      let entity = this.#newByKey?.get(key) ?? (known ? undefined : this.byKey.get(key));
      if (!entity || this.#isNotedGone(entity)) (this.#newByKey ??= new Map()).set(key, entity = new Entity(key, key));
      entity.gameKey = gameKey;
      return entity;
    } catch (error) {
      this.reader.refuse(gameKey, explained(error, () => map.keyLayout!.type.snap(gameKey)));
    }
  }

  #noteUnmet(): void {
    for (const entity of this.byKey.values()) if (Math.abs(entity.readAt) !== this.reading) this.#noteGone(entity);
  }

  #noteGone(entity: Entity): void {
    entity.readAt = -this.reading;
    this.findings.remove(entity);
  }

  #isNotedGone({ readAt }: Entity): boolean {
    return readAt === 0 - this.reading;
  }
}

function isPlainMap(gameMap: GameMap): gameMap is Map<unknown, unknown> {
  const { prototype } = Map;
  return gameMap.forEach === prototype.forEach && gameMap.get === prototype.get && gameMap.constructor === Map;
}

/** Whether the game may fill one object anew for each key, so that it must be read before the next. Ids cannot be. */
function mayRefill(gameMap: GameMap): boolean {
  return gameMap.access === undefined && !isPlainMap(gameMap);
}
