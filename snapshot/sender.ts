import { checkOptions } from "@tickpack/bitstream/options";
import type { Type } from "@tickpack/delta";
import { checkCallback } from "./_model/callbacks.ts";
import { Origin } from "./_model/origin.ts";
import { Schema } from "./_model/schema.ts";
import { LinkConnection } from "./_send/link_connection.ts";
import { LossyLink } from "./_send/lossy_link.ts";
import { OrderedLink } from "./_send/ordered_link.ts";
import { PacketWriter } from "./_send/packet_writer.ts";
import { Room } from "./_send/room.ts";
import { rulesOf } from "./_send/rules.ts";
import { ViewFeeds } from "./_send/view_feeds.ts";
import { type Hints, WORLD, World } from "./_send/world.ts";
import type { Connection, ConnectOptions } from "./connection.ts";
import type { SnapshotOptions } from "./options.ts";
import type { CollectionPathOf, MemberAt } from "./paths.ts";

const CONNECT_OPTIONS = ["ordered", "maxBytes", "view", "onOversized"];

/** Options of {@link SnapshotSender.capture}. */
export interface CaptureOptions<T> {
  /**
   * By the path of an outermost map, the keys that changed, came or went. Only those entities are read, and a slice of
   * the others. A map with no hint is read whole.
   */
  changed?: { [Path in CollectionPathOf<T>]?: Iterable<MemberAt<T, Path, 0>> };
}

/**
 * Replicates a changing world to any number of clients.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
 *
 * const World = t.object({ players: t.map(t.int(), t.vec2({ step: 0.01 })) });
 * const sender = new SnapshotSender(World);
 * const connection = sender.connect();
 * const receiver = new SnapshotReceiver(World);
 *
 * sender.capture({ players: new Map([[7, { x: 1.234, y: 5 }]]) });
 * assert.ok(receiver.receive(connection.encode()));
 * connection.acknowledge(receiver.ack());
 * assert.deepEqual(receiver.state.players.get(7), { x: 1.23, y: 5 });
 * ```
 */
export class SnapshotSender<T> {
  readonly #world: World;
  readonly #onError: ((error: unknown) => void) | undefined;
  /** Where the ordered connections without a view share their packets. Its view hides only the secrets. */
  readonly #commonRoom: Room;
  readonly #views = new Set<ViewFeeds>();

  /** Receivers need the same `initial` world. */
  constructor(type: Type<T>, options: SnapshotOptions<NoInfer<T>> = {}) {
    const { initial, onError } = checkOptions(options, ["initial", "onError"], "new SnapshotSender");
    if (onError !== undefined) checkCallback(onError, "onError");
    const origin = new Origin(new Schema(type), initial);
    this.#onError = onError;
    this.#world = new World(origin);
    Object.defineProperty(this, WORLD, { value: this.#world });
    this.#commonRoom = new Room(new ViewFeeds(this.#world, new Map()), new PacketWriter(origin));
  }

  /**
   * Copies the world as it is now, and decides every connection's view. `tick` must rise from call to call, and by
   * default counts from 0. A state that does not fit the type throws and changes nothing. An error in a view's
   * callback is thrown once the capture is complete, and hides from that connection all that its rules decide.
   */
  capture(state: T, tick: number = this.#world.tick + 1, options?: CaptureOptions<T>): void {
    const world = this.#world, onError = this.#onError;
    if (!Number.isSafeInteger(tick) || tick <= world.tick) {
      throw new RangeError(`Cannot capture tick ${tick}: expected an integer above ${world.tick}`);
    }
    if (world.isCapturing) throw new Error("Cannot capture during a capture by the same sender");
    const hints = options === undefined ? undefined : checkOptions(options, ["changed"], "capture").changed as Hints;
    const misfits: unknown[] | undefined = onError && [];
    world.isCapturing = true;
    try {
      world.capture(state, tick, hints, misfits && ((error) => misfits.push(error)));
      this.#commonRoom.view.decide();
      if (this.#views.size) this.#decideViews();
    } finally {
      world.isCapturing = false;
      misfits?.forEach((error) => onError!(error));
    }
  }

  /** Opens a connection. By default it tolerates loss, and needs the receiver's acks to send less than everything. */
  connect(options: ConnectOptions<T> = {}): Connection {
    const { ordered, maxBytes, view, onOversized } = checkOptions(options, CONNECT_OPTIONS, "connect");
    const world = this.#world, common = this.#commonRoom, { writer } = common;
    const rules = view === undefined ? new Map() : rulesOf(world.origin.schema, view);
    const feeds = rules.size ? new ViewFeeds(world, rules, common.view) : common.view;
    const link = !ordered
      ? new LossyLink(feeds, writer)
      : new OrderedLink(rules.size ? new Room(feeds, writer) : common);
    const connection = new LinkConnection(link, world, onOversized, () => this.#views.delete(feeds));
    connection.maxBytes = maxBytes;
    if (rules.size) this.#views.add(feeds);
    return connection;
  }

  #decideViews(): void {
    const errors: unknown[] = [];
    for (const view of this.#views) {
      try {
        view.decide();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length) throw errors[0];
  }
}
