import type { Codes, Value } from "../_model/value.ts";
import type { RowMemo } from "./row_memo.ts";

/** Waits for an entity to change, and costs no time until then. */
export interface Sleeper {
  wake(): void;
}

/** What a table has under one key, as it was last captured or as a view shows it. */
export class Entity {
  /** Undefined until it has been read, and once it is gone. */
  value: Value | undefined = undefined;
  /** The value that it had when the last reading met it. */
  before: Value | undefined = undefined;
  /** Rises in the order in which the world gained its entities. */
  birth = 0;
  /** The game's own object, and the number of the last reading that met it, negated if that found it gone. */
  object: unknown = undefined;
  readAt = 0;
  /** The entity that the last reading met after it. */
  next: Entity | undefined = undefined;
  /** A note that a filter leaves while it compares two sets of entities. */
  mark = 0;
  memo: RowMemo | undefined = undefined;
  /** A row that nothing reads any more, into which its next codes go. */
  spareRow: Codes | undefined = undefined;
  #sleepers: Sleeper[] | undefined = undefined;

  /** The key is as the receiver will see it, which for a string with a lone surrogate is not as the game has it. */
  constructor(readonly key: unknown, public gameKey: unknown) {}

  /** Whether it is in the world, and the reading with this number has neither met it nor found it gone. */
  isUnreadAt(reading: number): boolean {
    return this.readAt >= 0 && this.readAt !== reading && this.value !== undefined;
  }

  get hasSleepers(): boolean {
    return this.#sleepers !== undefined;
  }

  /** Call it once its value has changed. */
  wakeSleepers(): void {
    const sleepers = this.#sleepers;
    if (sleepers === undefined) return;
    this.#sleepers = undefined;
    for (const sleeper of sleepers) sleeper.wake();
  }

  /** Lets go of all that it holds, as it has left the world. */
  end(): void {
    this.value = this.before = this.object = undefined;
    this.next = this.memo = this.spareRow = undefined;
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

export function isGone({ value }: Entity): boolean {
  return value === undefined;
}

/** Hears of the entities that join and leave a feed. */
export interface Subscriber {
  add(entity: Entity): void;
  remove(entity: Entity): void;
}

/** A key's lives count from 0, and go on from 1 after this one. */
const LAST_LIFE = 255;

/** The entities of one table, as the world has them or as a view shows them. */
export abstract class Feed {
  readonly subscribers: Set<Subscriber> = new Set();
  /** False for a view's feed until the first capture after its connection was opened. */
  isDecided = true;
  /** Whether a link starts without the origin's entities, as a view may hide most of them. */
  startsEmpty = false;
  /** Whether its entities take spare rows. */
  reusesRows = false;
  /** Counted here and not by each link, so that a resync cannot hide that a key has passed to another entity. */
  #lives: Map<unknown, number> | undefined = undefined;

  /** Whether an entity that takes the key of an earlier one is another one to the client. */
  abstract get hasLives(): boolean;

  abstract entities(): Iterable<Entity>;

  /** How many entities have had a key before the present one, if the feed has lives. */
  lifeOf(key: unknown): number {
    return this.#lives?.get(key) ?? 0;
  }

  protected announce(entity: Entity): void {
    for (const subscriber of this.subscribers) subscriber.add(entity);
  }

  protected withdraw(entity: Entity): void {
    if (this.hasLives) (this.#lives ??= new Map()).set(entity.key, this.lifeOf(entity.key) % LAST_LIFE + 1);
    for (const subscriber of this.subscribers) subscriber.remove(entity);
  }
}
