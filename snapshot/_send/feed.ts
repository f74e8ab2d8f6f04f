import type { Value } from "../_model/value.ts";
import type { RowMemo } from "./row_memo.ts";

/** Waits for an entity to change. */
export interface Sleeper {
  wake(): void;
}

/** One entry of a table as it was last captured, or as a view shows it. */
export class Entity {
  /** Undefined before its first capture is complete, and once it is gone. */
  value: Value | undefined = undefined;
  /** Rises in the order in which the world gained its entities. */
  birth = 0;
  /** The game's own object, and the number of the reading that found it. */
  object: unknown = undefined;
  readAt = 0;
  /** The entity that came after it in the last reading, which saves a lookup in the next. */
  next: Entity | undefined = undefined;
  /** A note that a filter leaves while it compares two sets of entities. */
  mark = 0;
  memo: RowMemo | undefined = undefined;
  #sleepers: Sleeper[] | undefined = undefined;

  /** The key is as the receiver will see it, which for a string with a lone surrogate is not as the game has it. */
  constructor(readonly key: unknown, public gameKey: unknown) {}

  change(value: Value): void {
    this.value = value;
    const sleepers = this.#sleepers;
    if (sleepers) { while (sleepers.length) sleepers.pop()!.wake(); }
  }

  addSleeper(sleeper: Sleeper): void {
    if (this.#sleepers) this.#sleepers.push(sleeper);
    else this.#sleepers = [sleeper];
  }

  removeSleeper(sleeper: Sleeper): void {
    const sleepers = this.#sleepers!;
    sleepers[sleepers.indexOf(sleeper)] = sleepers[sleepers.length - 1];
    sleepers.pop();
  }
}

/** Hears of the entities that join and leave a feed. */
export interface Subscriber {
  add(entity: Entity): void;
  remove(entity: Entity): void;
}

/** The entities of one table, as the world has them or as a view shows them. */
export abstract class Feed {
  readonly subscribers: Set<Subscriber> = new Set();
  /** False for a view's feed until the first capture after its connection was opened. */
  isDecided = true;
  /** Whether a link starts without the origin's entities, as a view may hide most of them. */
  startsEmpty = false;

  /** Whether an entity that takes the key of an earlier one is another one to the client. */
  abstract get hasLives(): boolean;

  abstract entities(): Iterable<Entity>;

  protected announce(entity: Entity): void {
    for (const subscriber of this.subscribers) subscriber.add(entity);
  }

  protected withdraw(entity: Entity): void {
    for (const subscriber of this.subscribers) subscriber.remove(entity);
  }
}
