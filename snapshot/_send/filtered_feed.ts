import { type Entity, Feed } from "./feed.ts";
import { decision, keysFrom, type Rule } from "./rules.ts";
import type { WorldTable } from "./world_table.ts";

/** The marks on the world's entities. Between two decisions all are `UNMARKED`. */
const UNMARKED = 0, WAS_VISIBLE = 1, IS_VISIBLE = 2;

/** Those of a table's entities that a rule lets a connection see. */
export class FilteredFeed extends Feed {
  #visible: Entity[] = [];
  #visibleKeys: Set<unknown> | undefined;
  /** The keys that the rule gave last. */
  #keys: unknown[] = [];

  constructor(readonly table: WorldTable, readonly rule: Rule) {
    super();
    this.isDecided = false;
    this.startsEmpty = true;
  }

  get hasLives(): boolean {
    return this.table.hasLives;
  }

  entities(): Iterable<Entity> {
    return this.#visible;
  }

  has(key: unknown): boolean {
    return (this.#visibleKeys ??= new Set(this.#visible.map(({ key }) => key))).has(key);
  }

  decide(world: unknown): void {
    const { table, rule } = this, map = table.layout.map!;
    let candidates = table.entities();
    if (rule.keys) {
      const areSameKeys = this.#takeKeys(keysFrom(rule, world, map));
      if (areSameKeys && !rule.visible && this.isDecided && !this.#hasWorldChanged()) return;
      candidates = this.#entitiesOfKeys();
    }
    if (!rule.visible) return this.#show(candidates as Entity[]);
    const visible: Entity[] = [];
    for (const entity of candidates) {
      if (decision(rule.visible(table.objectOf(entity), entity.gameKey, world), "visible", map)) visible.push(entity);
    }
    this.#show(visible);
  }

  hideAll(): void {
    this.#keys = [];
    this.#show([]);
  }

  /** Returns whether they are those of the last time, in the same order. */
  #takeKeys(keys: Iterable<unknown>): boolean {
    const last = this.#keys;
    let count = 0, areSame = true;
    for (const key of keys) {
      if (count >= last.length || last[count] !== key) last[count] = key, areSame = false;
      count++;
    }
    if (count === last.length) return areSame;
    last.length = count;
    return false;
  }

  /** Whether the same keys may now name other entities. */
  #hasWorldChanged(): boolean {
    const { hasAdded, removed } = this.table, visible = this.#visible;
    return hasAdded && visible.length < this.#keys.length || removed.length > 0 && visible.some(isGone);
  }

  /** Most keys come in the order of the last time, which saves looking them up. */
  #entitiesOfKeys(): Entity[] {
    const { byKey } = this.table, visible = this.#visible, entities: Entity[] = [];
    let cursor = 0;
    for (const key of this.#keys) {
      if (cursor + 1 < visible.length && visible[cursor + 1].key === key) cursor++;
      const isNext = cursor < visible.length && visible[cursor].key === key && !isGone(visible[cursor]);
      const entity = isNext ? visible[cursor++] : byKey.get(key);
      if (entity) entities.push(entity);
    }
    return entities;
  }

  /** The list may repeat an entity. */
  #show(entities: Entity[]): void {
    const before = this.#visible, visible: Entity[] = [], added: Entity[] = [];
    for (const entity of before) entity.mark = WAS_VISIBLE;
    for (const entity of entities) {
      if (entity.mark === IS_VISIBLE) continue;
      if (entity.mark === UNMARKED) added.push(entity);
      entity.mark = IS_VISIBLE;
      visible.push(entity);
    }
    for (const entity of before) {
      if (entity.mark !== WAS_VISIBLE) continue;
      entity.mark = UNMARKED;
      this.withdraw(entity);
    }
    for (const entity of visible) entity.mark = UNMARKED;
    for (const entity of added) this.announce(entity);
    this.#visible = visible;
    this.#visibleKeys = undefined;
    this.isDecided = true;
  }
}

function isGone(entity: Entity): boolean {
  return entity.value === undefined;
}
