import { sizeOfEntity } from "../_model/keys.ts";
import type { Value } from "../_model/value.ts";
import type { Entity } from "./feed.ts";

/** What a reading has found in one table. Entities get their new values at once. Which came and went is only noted. */
export class Findings {
  /** The entities that are new, those that the game no longer has, and those that have sleepers to wake. */
  added: Entity[] = [];
  removed: Entity[] = [];
  awaited: Entity[] = [];
  /** Whether any of those lists has an entity. Mostly none has. */
  isEventful = false;
  /** How the size of the table changes. */
  growth = 0;

  clear(): void {
    this.growth = 0;
    if (this.isEventful === false) return;
    this.added = [];
    this.removed = [];
    this.awaited = [];
    this.isEventful = false;
  }

  change(entity: Entity, value: Value, growth: number): void {
    entity.value = value;
    this.growth += growth;
    if (entity.hasSleepers) this.#note(this.awaited, entity);
  }

  add(entity: Entity, value: Value): void {
    entity.value = value;
    this.growth += sizeOfEntity(entity.key, value);
    this.#note(this.added, entity);
  }

  remove(entity: Entity): void {
    this.growth -= sizeOfEntity(entity.key, entity.value);
    this.#note(this.removed, entity);
  }

  #note(list: Entity[], entity: Entity): void {
    list.push(entity);
    this.isEventful = true;
  }
}
