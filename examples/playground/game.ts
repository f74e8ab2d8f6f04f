// The server's use of tickpack: inputs in, snapshots out.
import { type Connection, SnapshotSender } from "@tickpack/snapshot";
import { Pond } from "./pond.ts";
import { Input, STEPS, type Stream, Update, type World, worldType } from "./protocol.ts";

/** Under a tight budget, boats go before fish. */
const view = { boats: { priority: () => 100 } };

interface Visitor {
  send(bytes: Uint8Array): void;
  wanted?: Stream;
  open?: { stream: Stream; connection: Connection };
}

export class Game {
  readonly #pond = new Pond();
  /** A game needs one sender. This one has many because precision is part of the type, and visitors choose it. */
  readonly #senders = STEPS.map((step) => new SnapshotSender<World>(worldType(step)));
  readonly #visitors = new Map<number, Visitor>();
  #nextId = 0;

  join(send: Visitor["send"]) {
    const id = this.#nextId++, boat = this.#pond.launch(id), visitor: Visitor = { send };
    this.#visitors.set(id, visitor);
    return {
      receive(bytes: unknown): void {
        const input = Input.decode(bytes);
        if (!input) return;
        boat.steer = input.steer;
        if (input.stream.id > (visitor.wanted?.id ?? -1)) visitor.wanted = input.stream;
        if (input.stream.id === visitor.open?.stream.id) visitor.open.connection.acknowledge(input.ack);
      },
      leave: (): void => {
        visitor.open?.connection.close();
        this.#visitors.delete(id);
        this.#pond.boats.delete(id);
      },
    };
  }

  tick(): void {
    this.#pond.step();
    const captured = new Set<SnapshotSender<World>>();
    for (const [boat, visitor] of this.#visitors) {
      const stream = visitor.wanted;
      if (!stream) continue;
      const sender = this.#senders[stream.precision];
      if (!captured.has(sender)) sender.capture(this.#pond, this.#pond.tick);
      captured.add(sender);
      if (visitor.open?.stream !== stream) {
        visitor.open?.connection.close();
        // The page drops packets on purpose. On a plain WebSocket, `ordered: true` is smaller and needs no acks.
        visitor.open = { stream, connection: sender.connect({ maxBytes: stream.budget, view }) };
      }
      visitor.send(Update.encode({ stream: stream.id, boat, snapshot: visitor.open.connection.encode() }));
    }
  }
}
