import { type ByteSource, toBytes } from "@tickpack/bitstream";
import type { Type } from "@tickpack/delta";
import { unpackAck } from "./_ack.ts";
import { Budget, MIN_BUDGET } from "./_budget.ts";
import { Origin } from "./_envelope.ts";
import { Lens } from "./_lens.ts";
import { LossySender } from "./_lossy_sender.ts";
import { OrderedSender, Room } from "./_ordered_sender.ts";
import { Source, type Terms } from "./_stream.ts";
import type { SnapshotOptions } from "./options.ts";
import type { View } from "./view.ts";

/** How one client is served. */
export interface ConnectOptions<T> {
  /** Set it if the link delivers every packet in order, as WebSocket and TCP do. It then needs no acks. */
  ordered?: boolean;
  /** No packet is larger. What does not fit waits for a later one. At least 48. */
  maxBytes?: number;
  /** What this client sees. It is decided during `capture`, so filtered maps are empty until the next one. */
  view?: View<T>;
  /** Hears of an entity or field that `maxBytes` can never hold, by its path. The default is a console warning. */
  onOversized?(path: string): void;
}

/** The sending end of the link to one client. */
export interface Connection {
  /** A packet with the last capture. Other connections may get the same array, so do not change it. */
  encode(): Uint8Array;
  /** Takes what `receiver.ack()` gave. Anything else is ignored, as is any ack on an ordered link. */
  acknowledge(ack: ByteSource): void;
  /** Makes the next packet one that needs no earlier ones. With `maxBytes`, the client's world then fills anew. */
  resync(): void;
  /** Frees what the sender holds for this client. */
  close(): void;
  /** The paths of the entities and fields that are waiting and can never fit in `maxBytes`. */
  readonly oversized: string[];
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
  readonly #source: Source;
  /** Where ordered connections without a view or a budget share their packets. */
  readonly #commonRoom: Room;
  readonly #lenses = new Set<Lens>();

  /** Receivers need the same type and options. */
  constructor(type: Type<T>, { initial }: SnapshotOptions<NoInfer<T>> = {}) {
    const source = this.#source = new Source(new Origin(type as Type<unknown>, initial));
    this.#commonRoom = new Room({ source, lens: new Lens(source.origin.schema, {}) });
  }

  /**
   * Copies the world as it is now, and decides every connection's view. `tick` must rise from call to call, and by
   * default counts from 0. A state that does not fit the type throws and changes nothing. An error in a view's
   * callback is thrown once the capture is complete, and hides from that connection what was still to be decided.
   */
  capture(state: T, tick: number = this.#source.tick + 1): void {
    const source = this.#source;
    if (!Number.isSafeInteger(tick) || tick <= source.tick) {
      throw new RangeError(`Cannot capture tick ${tick}: expected an integer above ${source.tick}`);
    }
    source.capture.take(state);
    source.tick = tick;
    source.captures++;
    if (this.#lenses.size) this.#decideViews();
  }

  /** Opens a connection. By default it tolerates loss, and needs the receiver's acks to send less than everything. */
  connect({ ordered, maxBytes, view, onOversized, ...others }: ConnectOptions<T> = {}): Connection {
    // A misspelt view must not show everything.
    for (const name of Object.keys(others)) {
      throw new TypeError(`Cannot connect with the option "${name}": expected ordered, maxBytes, view or onOversized`);
    }
    const source = this.#source, { schema } = source.origin, lenses = this.#lenses;
    if (maxBytes !== undefined && !(Number.isInteger(maxBytes) && maxBytes >= MIN_BUDGET && maxBytes <= 2 ** 30)) {
      throw new RangeError(`Cannot connect with maxBytes ${maxBytes}: expected an integer from ${MIN_BUDGET} to 2^30`);
    }
    const common = this.#commonRoom.terms;
    const ownLens = view === undefined ? undefined : new Lens(schema, view as never);
    const lens = ownLens?.rules.some(Boolean) ? ownLens : common.lens;
    onOversized ??= (path) => console.warn(`tickpack: "${path}" is not sent, as it cannot fit in ${maxBytes} bytes`);
    const budget = maxBytes === undefined ? undefined : new Budget(schema, lens, maxBytes, onOversized);
    const terms: Terms = { source, lens, budget };
    let link: LossySender | OrderedSender | undefined = !ordered
      ? new LossySender(terms)
      : new OrderedSender(budget || lens !== common.lens ? new Room(terms) : this.#commonRoom);
    if (lens !== common.lens) lenses.add(lens);

    return {
      encode(): Uint8Array {
        if (!link) throw new Error("Cannot encode on a closed connection");
        if (!source.captures) throw new Error("Cannot encode before the first capture. Call sender.capture(state)");
        const packet = link.encode();
        budget?.report();
        return packet;
      },
      acknowledge(bytes: ByteSource): void {
        const ack = unpackAck(toBytes(bytes));
        if (ack && link instanceof LossySender) link.acknowledge(ack);
      },
      resync: () => link?.restart(),
      close(): void {
        link?.close();
        link = undefined;
        lenses.delete(lens);
      },
      get oversized(): string[] {
        return budget?.oversized ?? [];
      },
    };
  }

  #decideViews(): void {
    const errors: unknown[] = [];
    for (const lens of this.#lenses) {
      try {
        lens.decide(this.#source.capture);
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length) throw errors[0];
  }
}
