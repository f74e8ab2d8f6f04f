import { PackError } from "@tickpack/delta";
import type { Key } from "@tickpack/delta/shape";
import { type Entries, MISFIT, misfit, NO_ENTRIES } from "../_model/entries.ts";
import { mapKeyOf, sizeOfEntity, valueOfKey } from "../_model/keys.ts";
import type { TableLayout } from "../_model/layout.ts";
import { Places } from "../_model/places.ts";
import type { Value } from "../_model/value.ts";
import type { Capturer } from "./capturer.ts";
import { Entity, Feed } from "./feed.ts";

/** With hints, each capture also reads one of this many slices of the entities. */
const SLICES = 256;

/**
 * One table of the captured world. A capture first reads the game's entities, which changes nothing that counts, and
 * only applies what it found once all tables have been read.
 */
export class WorldTable extends Feed {
  readonly byKey: Map<unknown, Entity> = new Map();
  readonly places: Places = new Places();
  /** What the last capture added or changed, and what it removed. */
  readonly changed: Entity[] = [];
  removed: Entity[] = [];
  hasAdded = false;
  /** The sum of the entities' sizes, and how the reading would change it. */
  size = 0;
  growth = 0;
  /** Hears of an entity that does not fit. Without it, reading throws. */
  onMisfit: ((error: unknown) => void) | undefined = undefined;

  #entries: Entries = NO_ENTRIES;
  #hasLives = false;
  #births = 0;
  /** The number of the reading, and how many entities it has found changed. */
  #reading = 0;
  #changes = 0;
  /** Their new values. An engine stores those in a new array faster than in an old one. */
  #values: Value[] = [];
  readonly #born = new Map<unknown, Entity>();
  #found = 0;
  /** Stands before the first entity read. */
  readonly #start = new Entity(undefined, undefined);
  #last = this.#start;
  /** The entities by slice, while captures have hints. They still hold those that are gone. */
  #slices: Entity[][] | undefined = undefined;
  #nextSlice = 0;

  constructor(readonly layout: TableLayout, readonly capturer: Capturer, origin: Map<unknown, Value>) {
    super();
    for (const [key, value] of origin) {
      const entity = new Entity(key, key);
      entity.value = value;
      this.byKey.set(key, entity);
      this.size += sizeOfEntity(key, value);
    }
  }

  get hasLives(): boolean {
    return this.#hasLives;
  }

  entities(): Iterable<Entity> {
    return this.byKey.values();
  }

  has(key: unknown): boolean {
    return this.byKey.has(key);
  }

  /** The game's own object for an entity, during a capture. */
  objectOf(entity: Entity): unknown {
    if (entity.readAt === this.#reading) return entity.object;
    return entity.object = this.#entries.get(entity.gameKey) ?? entity.object;
  }

  /** Starts a reading in which, so far, nothing has changed. */
  begin(): void {
    this.#reading++;
    if (this.removed.length) this.removed = [];
    if (this.#born.size) this.#born.clear();
    if (this.#changes) this.#values = new Array(this.#changes);
    this.growth = this.#found = this.#changes = 0;
    this.#last = this.#start;
  }

  /** Returns whether the box's value fits. */
  readBox(object: unknown): boolean {
    return this.#read(this.#start.next ??= this.byKey.get(undefined)!, object);
  }

  readMap(entries: Entries, hint: Iterable<unknown> | undefined): void {
    this.#entries = entries;
    this.#hasLives ||= entries.ended !== undefined;
    if (hint) {
      this.#readHinted(hint);
      if (this.byKey.size + this.#born.size - this.removed.length === entries.size) return;
      // Some keys came or went unannounced.
      this.begin();
    }
    this.#slices = hint && this.#slices;
    this.#readEnded();
    entries.forEach(this.#visit);
    if (this.#found + this.removed.length === this.byKey.size) return;
    for (const entity of this.byKey.values()) if (Math.abs(entity.readAt) !== this.#reading) this.#noteGone(entity);
  }

  /** Makes what was read the table's state, and tells the links. */
  apply(): void {
    const { changed, removed, byKey } = this;
    while (changed.length > this.#changes) changed.pop();
    this.size += this.growth;
    this.hasAdded = this.#born.size > 0;
    for (let i = 0; i < removed.length; i++) {
      const entity = removed[i];
      byKey.delete(entity.key);
      this.withdraw(entity);
      entity.value =
        entity.object =
        entity.next =
        entity.memo =
          undefined;
    }
    for (let i = 0; i < changed.length; i++) {
      const entity = changed[i], isNew = entity.value === undefined;
      entity.change(this.#values[i]);
      if (!isNew) continue;
      entity.birth = ++this.#births;
      byKey.set(entity.key, entity);
      this.#slices?.[entity.birth % SLICES].push(entity);
      this.announce(entity);
    }
  }

  readonly #visit = (object: unknown, gameKey: unknown): void => {
    let entity = this.#last.next;
    if (entity === undefined || entity.gameKey !== gameKey || entity.value === undefined || entity.readAt < 0) {
      entity = this.#last.next = this.#find(gameKey);
      if (entity === undefined) return;
    }
    if (entity.readAt === this.#reading) {
      return this.#refuse(
        gameKey,
        new PackError("expected each key once, got it twice, or two that are the same on the wire."),
      );
    }
    this.#last = entity;
    this.#read(entity, object);
  };

  #readHinted(hint: Iterable<unknown>): void {
    const slices = this.#slices ??= this.#slice();
    this.#readEnded();
    for (const gameKey of hint) this.#readKey(gameKey, this.byKey.get(gameKey));
    const slice = slices[this.#nextSlice++ % SLICES];
    let count = 0;
    for (let i = 0; i < slice.length; i++) {
      const entity = slice[i];
      if (entity.value === undefined) continue;
      slice[count++] = entity;
      this.#readKey(entity.gameKey, entity);
    }
    slice.length = count;
  }

  #slice(): Entity[][] {
    const slices = Array.from({ length: SLICES }, (): Entity[] => []);
    let place = 0;
    for (const entity of this.byKey.values()) slices[Math.floor(place++ * SLICES / this.byKey.size)].push(entity);
    return slices;
  }

  #readKey(gameKey: unknown, known: Entity | undefined): void {
    if (known?.readAt === this.#reading) return;
    const entries = this.#entries, object = entries.get(gameKey), hasEnded = known?.readAt === -this.#reading;
    if (object === undefined && !entries.has(gameKey)) return known && !hasEnded ? this.#noteGone(known) : undefined;
    const entity = known && !hasEnded ? known : this.#find(gameKey);
    if (entity && entity.readAt !== this.#reading) this.#read(entity, object);
  }

  #readEnded(): void {
    if (!this.#entries.ended) return;
    for (const key of this.#entries.ended) {
      const entity = this.byKey.get(key);
      if (entity && entity.readAt !== -this.#reading) this.#noteGone(entity);
    }
  }

  /** A gone entity has the reading's number negated. */
  #noteGone(entity: Entity): void {
    entity.readAt = -this.#reading;
    this.removed.push(entity);
    this.growth -= sizeOfEntity(entity.key, entity.value);
  }

  /** The entity under a key, which may be a new one, or undefined if the key does not fit. */
  #find(gameKey: unknown): Entity | undefined {
    const known = this.byKey.get(gameKey);
    if (known && known.readAt !== -this.#reading) return known;
    const map = this.layout.map!;
    try {
      const key = mapKeyOf(map, valueOfKey(map, gameKey) ?? misfit()).name;
      let entity = this.#born.get(key) ?? (known ? undefined : this.byKey.get(key));
      if (!entity || entity.readAt === -this.#reading) this.#born.set(key, entity = new Entity(key, gameKey));
      entity.gameKey = gameKey;
      return entity;
    } catch (error) {
      this.#refuse(gameKey, explained(error, () => map.keyLayout!.type.snap(gameKey)));
    }
  }

  #read(entity: Entity, object: unknown): boolean {
    const { capturer, layout: { layout } } = this, { access } = this.#entries, old = entity.value;
    entity.readAt = this.#reading;
    entity.object = object;
    if (old !== undefined) this.#found++;
    try {
      const value = capturer.quantize(layout, object, old, undefined, access);
      if (value === old) return true;
      this.changed[this.#changes] = entity;
      this.#values[this.#changes++] = value;
      this.growth += old === undefined ? sizeOfEntity(entity.key, value) : value.size - old.size;
      return true;
    } catch (error) {
      capturer.reset(capturer.room);
      this.#refuse(
        entity.gameKey,
        explained(error, () => access ? this.#entries.explain!(object) : layout.type.snap(object)),
      );
      return false;
    }
  }

  #refuse(gameKey: unknown, error: unknown): void {
    const { keys, map } = this.layout, key = typeof gameKey === "number" ? gameKey : String(gameKey);
    const placed = under(map ? [...keys, key] : keys, error);
    if (!this.onMisfit || placed === MISFIT) throw placed;
    this.onMisfit(placed);
  }
}

/** Lets `check`, which goes through the type, say what is wrong with an object and where in it. */
export function explained(error: unknown, check: () => void): unknown {
  try {
    if (error === MISFIT || error instanceof PackError) check();
    return error;
  } catch (explanation) {
    return explanation;
  }
}

export function under(keys: Key[], error: unknown): unknown {
  if (!(error instanceof PackError)) return error;
  return new PackError(error.problem, [...keys, ...error.path], "cause" in error ? { cause: error.cause } : {});
}
