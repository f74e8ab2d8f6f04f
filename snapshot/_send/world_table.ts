import { sizeOfEntity } from "../_model/keys.ts";
import type { TableLayout } from "../_model/layout.ts";
import type { Value } from "../_model/value.ts";
import type { Capturer } from "./capturer.ts";
import { Entity, Feed } from "./feed.ts";
import type { Findings } from "./findings.ts";
import { TableReader } from "./table_reader.ts";

/** Some entities, and at the same index the game's object and key for each. */
export interface Listing {
  entities: Entity[];
  objects: unknown[];
  keys: unknown[];
}

/** One table of the captured world. Once all tables have been read, it passes on what its reader found. */
export class WorldTable extends Feed {
  readonly byKey: Map<unknown, Entity> = new Map();
  readonly reader: TableReader;
  /** The sum of the entities' sizes. */
  size = 0;
  #births = 0;
  #listing: Listing | undefined = undefined;

  constructor(readonly layout: TableLayout, capturer: Capturer, origin: Map<unknown, Value>) {
    super();
    this.reader = new TableReader(layout, capturer, this.byKey);
    // Each new link needs the origin's rows, and values with fields share theirs with other values.
    this.reusesRows = origin.size === 0 && !layout.layout.hasFields;
    for (const [key, value] of origin) {
      const entity = new Entity(key, key);
      entity.value = value;
      this.byKey.set(key, entity);
      this.size += sizeOfEntity(key, value);
    }
  }

  /** What the last capture added or changed. */
  get changed(): Entity[] {
    return this.reader.changed;
  }

  get removed(): Entity[] {
    return this.reader.findings.removed;
  }

  get hasAdded(): boolean {
    return this.reader.findings.added.length > 0;
  }

  get hasLives(): boolean {
    return this.reader.hasLives;
  }

  entities(): Iterable<Entity> {
    return this.byKey.values();
  }

  has(key: unknown): boolean {
    return this.byKey.has(key);
  }

  /** The game's own object for an entity, during a capture. */
  objectOf(entity: Entity): unknown {
    return this.reader.objectOf(entity);
  }

  list(entities: Entity[]): Listing {
    const objects = entities.map((entity) => this.objectOf(entity));
    return { entities, objects, keys: entities.map(({ gameKey }) => gameKey) };
  }

  /** Each view that asks a rule about all the entities uses the same lists. */
  listAll(): Listing {
    return this.#listing ??= this.list([...this.byKey.values()]);
  }

  /** Adds and removes the entities that came and went, and tells the subscribers and sleepers. */
  apply(): void {
    const { reader } = this, { findings } = reader;
    reader.finish();
    this.size += findings.growth;
    this.#listing = undefined;
    if (findings.isEventful === true) this.#applyEvents(findings);
  }

  #applyEvents({ removed, awaited, added }: Findings): void {
    for (let i = 0; i < removed.length; i++) this.#remove(removed[i]);
    for (let i = 0; i < awaited.length; i++) awaited[i].wakeSleepers();
    for (let i = 0; i < added.length; i++) this.#add(added[i]);
  }

  #remove(entity: Entity): void {
    this.byKey.delete(entity.key);
    this.withdraw(entity);
    entity.end();
  }

  #add(entity: Entity): void {
    entity.birth = ++this.#births;
    this.byKey.set(entity.key, entity);
    this.reader.roundRobin?.add(entity);
    this.announce(entity);
  }
}
