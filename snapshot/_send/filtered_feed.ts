import { isSameArray } from "../_model/compare.ts";
import { type Entity, Feed, isGone } from "./feed.ts";
import { checkAnswer, keysFrom, type Rule } from "./rules.ts";
import type { Listing, WorldTable } from "./world_table.ts";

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
    if (!rule.keys) return this.#show(this.#ask(table.listAll(), world));
    const areSameKeys = this.#takeKeys(keysFrom(rule, world, map));
    if (rule.visible) this.#show(this.#ask(table.list(this.#entitiesOfKeys()), world));
    else if (!areSameKeys || !this.isDecided || this.#hasWorldChanged()) this.#show(this.#entitiesOfKeys());
  }

  hideAll(): void {
    this.#keys = [];
    this.#show([]);
  }

  /** Those that the rule calls visible. */
  #ask({ entities, objects, keys }: Listing, world: unknown): Entity[] {
    const { rule } = this, visible: Entity[] = [];
    for (let i = 0; i < entities.length; i++) {
      const answer = rule.visible!(objects[i], keys[i], world);
      if (answer !== false && checkAnswer(answer, "visible", this.table.layout.map!)) visible.push(entities[i]);
    }
    return visible;
  }

  /** Copies the keys, and returns whether they are those of the last time, in the same order. */
  #takeKeys(keys: Iterable<unknown>): boolean {
    const last = this.#keys;
    let count = 0, areSame = true;
    for (const key of keys) {
      if (count >= last.length || last[count] !== key) {
        last[count] = key;
        areSame = false;
      }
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

  /** Makes these the visible entities, and tells the subscribers which came and went. The list may repeat one. */
  #show(entities: Entity[]): void {
    const before = this.#visible, visible: Entity[] = [], added: Entity[] = [];
    this.isDecided = true;
    if (isSameArray(entities, before)) return;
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
  }
}
