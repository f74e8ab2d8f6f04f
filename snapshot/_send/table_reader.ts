import { type Access, EMPTY_MAP, type GameMap, MISFIT, misfit } from "../_model/game_map.ts";
import type { TableLayout } from "../_model/layout.ts";
import { Places } from "../_model/places.ts";
import { NO_PARTS, Value } from "../_model/value.ts";
import { BirthOrder } from "./birth_order.ts";
import type { Capturer } from "./capturer.ts";
import { explained, withPath } from "./errors.ts";
import type { Entity } from "./feed.ts";
import { Findings } from "./findings.ts";
import { KeyMatcher, type Reader } from "./key_matcher.ts";
import { RoundRobin } from "./round_robin.ts";

/** A birth order lasts so long. Its iterator, while it stands still, keeps alive each store that a `Map` outgrows. */
const BIRTH_ORDER_READINGS = 256;

/** Reads the game's entities for one table, all of them or those that hints name: first their keys, then their objects. */
export class TableReader implements Reader {
  readonly findings: Findings = new Findings();
  /** Hears of an entity that does not fit. Without it, reading throws. */
  onMisfit: ((error: unknown) => void) | undefined = undefined;
  /** Set while captures have hints. */
  roundRobin: RoundRobin | undefined = undefined;
  readonly places: Places = new Places();

  readonly #matcher: KeyMatcher;
  /** The last entity in its chain whose object has been read. */
  #lastRead: Entity;
  #gameMap: GameMap = EMPTY_MAP;
  /** The keys whose entity has ended since the last capture that succeeded, if the game tells of those. */
  #ended: unknown[] | undefined = undefined;
  /** Set until a capture succeeds. */
  #isAtOrigin = true;
  #birthOrder = new BirthOrder();

  constructor(readonly layout: TableLayout, readonly capturer: Capturer, readonly byKey: ReadonlyMap<unknown, Entity>) {
    this.#matcher = new KeyMatcher(layout.map, byKey, this.findings, this);
    this.#lastRead = this.#matcher.head;
  }

  get hasLives(): boolean {
    return this.#ended !== undefined;
  }

  get changed(): Entity[] {
    return this.#matcher.changed;
  }

  objectOf(entity: Entity): unknown {
    if (entity.readAt === this.#matcher.reading) return entity.object;
    return entity.object = this.#gameMap.get(entity.gameKey) ?? entity.object;
  }

  /** Starts a reading in which, so far, nothing has changed. */
  begin(): void {
    this.#matcher.begin();
    this.#lastRead = this.#matcher.head;
    this.findings.clear();
    if (this.#matcher.reading % BIRTH_ORDER_READINGS === 0) this.#birthOrder = new BirthOrder();
  }

  /** Returns whether the box's value fits. */
  readBox(object: unknown): boolean {
    this.#matcher.matchBox(object);
    return this.catchUp();
  }

  readMap(gameMap: GameMap, hint: Iterable<unknown> | undefined): void {
    this.#gameMap = gameMap;
    if (this.#isAtOrigin === true && this.byKey.size) this.#orderOrigin();
    if (gameMap.ended !== undefined) this.#ended = [...this.#ended ?? [], ...gameMap.ended];
    if (hint === undefined) this.roundRobin = undefined;
    else if (this.#readHinted(hint)) return;
    if (this.#ended !== undefined) this.#matcher.noteEnded(this.#ended);
    this.#matcher.matchAll(gameMap);
    this.catchUp();
  }

  /** Gives the entities back the values that they had before the reading. */
  undo(): void {
    for (const entity of this.changed) entity.value = entity.before;
  }

  /** Ends a reading that is not undone. */
  finish(): void {
    this.#isAtOrigin = false;
    if (this.#ended !== undefined) this.#ended = [];
  }

  /** The origin's entities are sorted by key, and the game's map tells in which order it gained them. */
  #orderOrigin(): void {
    let birth = -this.#gameMap.size;
    this.#gameMap.forEach((_, key) => {
      const entity = this.byKey.get(key);
      if (entity) entity.birth = birth++;
    });
  }

  /** Reads the hinted keys and one slice. If others came or went, it undoes that and returns false. */
  #readHinted(hint: Iterable<unknown>): boolean {
    const { findings, capturer: { itemsLeft } } = this, slice = (this.roundRobin ??= new RoundRobin(this.byKey)).next();
    if (this.#ended !== undefined) this.#matcher.noteEnded(this.#ended);
    if (!this.#matcher.matchSome(this.#gameMap, hint, slice)) {
      this.undo();
      this.begin();
      this.capturer.reset(itemsLeft);
      return false;
    }
    this.catchUp();
    if (findings.added.length > 1) findings.added = this.#birthOrder.sort(findings.added, this.#gameMap);
    return true;
  }

  /** Gives the entities that the matcher has met since the last call their values, and returns whether all fit. */
  catchUp(): boolean {
    const { layout } = this.layout, { last } = this.#matcher, access = this.#gameMap.access ?? layout.row;
    let fits = true;
    for (let entity = this.#lastRead; entity !== last;) {
      entity = entity.next!;
      try {
        if (entity.value !== undefined && layout.hasFields === false) this.#readRow(entity, entity.value, access);
        else this.#readValue(entity, entity.value, access);
      } catch (error) {
        this.#refuseEntity(entity, error);
        fits = false;
      }
    }
    this.#lastRead = last;
    return fits;
  }

  #readValue(entity: Entity, old: Value | undefined, access: Access): void {
    const value = this.capturer.quantize(this.layout.layout, entity.object, old, undefined, access);
    if (old === undefined) this.findings.add(entity, value);
    else if (value !== old) this.findings.change(entity, value, value.size - old.size);
  }

  /** The same for a value that is only a row. It never reads the new value, as that is often a cache miss. */
  #readRow(entity: Entity, old: Value, access: Access): void {
    const codes = access.quantize(entity.object, old.codes, NO_PARTS, entity.spareRow);
    if (codes === undefined) return;
    if (codes === false) misfit();
    entity.spareRow = undefined;
    this.findings.change(entity, new Value(codes, old.shell), 0);
  }

  #refuseEntity({ gameKey, object }: Entity, error: unknown): void {
    const { capturer, layout: { layout: { type } } } = this, gameMap = this.#gameMap;
    capturer.reset(capturer.itemsLeft);
    this.refuse(gameKey, explained(error, () => gameMap.access ? gameMap.explain!(object) : type.snap(object)));
  }

  refuse(gameKey: unknown, error: unknown): void {
    const { keys, map } = this.layout, key = typeof gameKey === "number" ? gameKey : String(gameKey);
    const placed = withPath(map ? [...keys, key] : keys, error);
    if (!this.onMisfit || placed === MISFIT) throw placed;
    this.onMisfit(placed);
  }
}
