/**
 * Callbacks for what each packet adds, changes and removes.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
 * import { SnapshotEvents } from "@tickpack/snapshot/events";
 *
 * const World = t.object({ players: t.map(t.int(), t.object({ name: t.string() })) });
 * const sender = new SnapshotSender(World), receiver = new SnapshotReceiver(World);
 * const names: string[] = [];
 * new SnapshotEvents(receiver).onAdd("players", (player) => names.push(player.name));
 *
 * sender.capture({ players: new Map([[7, { name: "red" }]]) });
 * receiver.receive(sender.connect().encode());
 * assert.deepEqual(names, ["red"]);
 * ```
 *
 * @module
 */
import { fieldsNamed, isCollection } from "./_fields.ts";
import { type Callback, type FieldListener, Herald, type MemberListener } from "./_herald.ts";
import type { Inbox } from "./_inbox.ts";
import { type Branch, branchesOf } from "./_layout.ts";
import { checkCallback, Outbox } from "./_outbox.ts";
import { descend, inboxOf, watch } from "./_watch.ts";
import type { CollectionPathOf, EntryOf, FieldAt, MemberAt, PathOf } from "./paths.ts";
import type { SnapshotReceiver } from "./receiver.ts";

/** Options of {@link SnapshotEvents}. */
export interface EventOptions {
  /** Hears of what a callback throws. The default is `console.error`. */
  onError?(error: unknown): void;
}

/** Gets an entry of a map with its key, or an element of a list with its index, and the entity or world that holds it. */
export type MemberCallback<T, Path> = (
  value: MemberAt<T, Path, 1>,
  key: MemberAt<T, Path, 0>,
  owner: FieldAt<T, Path, "owner">,
) => void;

/** Gets a field's value and a copy of its last one, then the entity or world that holds it, and that entity's key. */
export type FieldCallback<T, Path> = (
  value: FieldAt<T, Path, "value">,
  previous: FieldAt<T, Path, "value">,
  owner: FieldAt<T, Path, "owner">,
  key: FieldAt<T, Path, "key">,
) => void;

/** The first of those for a map, and the second for any other field. */
export type ChangeCallback<T, Path> = unknown extends T ? FieldCallback<T, Path>
  : [EntryOf<FieldAt<T, Path, "value">>] extends [never] ? FieldCallback<T, Path>
  : MemberCallback<T, Path>;

/**
 * Calls back once a packet is fully applied, for its net effect: first removals, then additions, then changes. Paths
 * are dotted and leave out the keys of maps and lists. Each method returns a function that unsubscribes.
 */
export class SnapshotEvents<T> {
  readonly #inbox: Inbox;
  readonly #herald: Herald;

  /** Follows a receiver from now on. */
  constructor(receiver: SnapshotReceiver<T>, { onError }: EventOptions = {}) {
    watch(this.#inbox = inboxOf(receiver), this.#herald = new Herald(new Outbox(onError)));
  }

  /** Hears of each entry that joins a map or list, and at once of those that are there already. */
  onAdd<Path extends CollectionPathOf<T>>(path: Path, callback: MemberCallback<T, Path>): () => void {
    return this.#listen({ event: "add", branches: this.#collections(path), callback: callback as Callback });
  }

  /** Hears of each entry that leaves a map or list, also by leaving with its owner. */
  onRemove<Path extends CollectionPathOf<T>>(path: Path, callback: MemberCallback<T, Path>): () => void {
    return this.#listen({ event: "remove", branches: this.#collections(path), callback: callback as Callback });
  }

  /** For a map, hears of each entry in which anything changed. For any other field, hears of each new value. */
  onChange<Path extends PathOf<T>>(path: Path, callback: ChangeCallback<T, Path>): () => void {
    const { origin: { schema }, display } = this.#inbox, herald = this.#herald;
    const branches = branchesOf(schema).filter(({ kind, name }) => kind === "map" && name === path);
    if (branches.length) return this.#listen({ event: "change", branches, callback: callback as Callback });

    const listener: FieldListener = {
      fields: fieldsNamed(schema, `${path}`),
      copies: new WeakMap(),
      callback: callback as Callback,
    };
    if (!listener.fields.size) {
      throw new TypeError(`${JSON.stringify(path)} names no field of the type. A path leaves out keys and indices`);
    }
    checkCallback(callback, "the callback");
    descend(display.root, (node) => herald.compare(listener, node));
    herald.fieldListeners.add(listener);
    return () => void herald.fieldListeners.delete(listener);
  }

  #listen(listener: MemberListener): () => void {
    const herald = this.#herald;
    checkCallback(listener.callback, "the callback");
    herald.memberListeners.add(listener);
    if (listener.event === "add") {
      descend(this.#inbox.display.root, (node) => herald.introduce(listener, node));
      herald.notify();
    }
    return () => void herald.memberListeners.delete(listener);
  }

  #collections(path: string): Branch[] {
    const all = branchesOf(this.#inbox.origin.schema).filter(isCollection);
    const named = all.filter(({ name }) => name === path);
    if (named.length) return named;
    const names = all.map(({ name }) => JSON.stringify(name)).join(", ");
    throw new TypeError(`${JSON.stringify(path)} names no map or list of the type. It has: ${names || "none"}`);
  }
}
