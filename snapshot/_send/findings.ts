import { sizeOfEntity } from "../_model/keys.ts";
import type { Value } from "../_model/value.ts";
import { ValueLog } from "../_model/value_log.ts";
import type { Entity } from "./feed.ts";

/**
 * What a reading has found in one table. Entities get their new values at once, which can be undone. Which entities
 * came and went is only noted.
 */
export class Findings {
  /** The entities that are new, those that the game no longer has, and those that have sleepers to wake. */
  added: Entity[] = [];
  removed: Entity[] = [];
  awaited: Entity[] = [];
  /** Whether any of those lists has an entity. Mostly none has. */
  isEventful = false;
  /** How the size of the table changes. */
  growth = 0;
  /** Each entity that has been given a value, with the one that it had. */
  readonly #olds = new ValueLog<Entity, Value | undefined>();

  /** The entities that have been given a value. */
  get changed(): Entity[] {
    const olds = this.#olds, changed: Entity[] = [];
    for (let i = 0; i < olds.length; i++) changed.push(olds.ownerAt(i));
    return changed;
  }

  clear(): void {
    this.#olds.clear();
    this.growth = 0;
    if (this.isEventful === false) return;
    this.added = [];
    this.removed = [];
    this.awaited = [];
    this.isEventful = false;
  }

  change(entity: Entity, old: Value, value: Value): void {
    this.#olds.add(entity, old);
    entity.value = value;
    if (value.size !== old.size) this.growth += value.size - old.size;
    if (entity.hasSleepers) this.#note(this.awaited, entity);
  }

  add(entity: Entity, value: Value): void {
    this.#olds.add(entity, undefined);
    entity.value = value;
    this.growth += sizeOfEntity(entity.key, value);
    this.#note(this.added, entity);
  }

  remove(entity: Entity): void {
    this.growth -= sizeOfEntity(entity.key, entity.value);
    this.#note(this.removed, entity);
  }

  /** Gives the entities back the values that they had, and forgets all. */
  undo(): void {
    const olds = this.#olds;
    for (let i = 0; i < olds.length; i++) olds.ownerAt(i).value = olds.valueAt(i);
    this.clear();
  }

  #note(list: Entity[], entity: Entity): void {
    list.push(entity);
    this.isEventful = true;
  }
}
