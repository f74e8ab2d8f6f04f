// The server's use of tickpack: inputs in, snapshots out.
import { type Connection, SnapshotSender } from "@tickpack/snapshot";
import { sail } from "./boat.ts";
import { Pond } from "./pond.ts";
import { Input, messages, STEPS, type World, worldType } from "./protocol.ts";

/** A boat with more steers waiting takes two in a tick, to catch up after a loss. */
const SPARE_STEERS = 2;

interface Visitor {
  send(bytes: Uint8Array): void;
  input?: Input;
  open?: { precision: number; connection: Connection<typeof messages> };
}

export class Game {
  readonly #pond = new Pond();
  /** A game needs one sender. This one has many because precision is part of the type, and visitors choose it. */
  readonly #senders = STEPS.map((step) => new SnapshotSender<World, typeof messages>(worldType(step), { messages }));
  /** By the key of each one's boat. */
  readonly #visitors = new Map<number, Visitor>();

  get visitorCount(): number {
    return this.#visitors.size;
  }

  join(send: Visitor["send"]) {
    const key = this.#pond.launch(), visitor: Visitor = { send };
    this.#visitors.set(key, visitor);
    return {
      receive(bytes: unknown): void {
        const input = Input.decode(bytes);
        if (!input || input.number <= (visitor.input?.number ?? -1)) return;
        visitor.input = input;
        visitor.open?.connection.acknowledge(input.ack);
      },
      leave: (): void => {
        visitor.open?.connection.close();
        this.#visitors.delete(key);
        this.#pond.boats.delete(key);
      },
    };
  }

  tick(): void {
    const senders = new Set<SnapshotSender<World, typeof messages>>();
    for (const [key, visitor] of this.#visitors) {
      if (!visitor.input) continue;
      this.#steer(key, visitor.input);
      this.#connect(key, visitor, visitor.input);
      senders.add(this.#senders[visitor.input.settings.precision]);
    }
    this.#pond.step();
    for (const sender of senders) sender.capture(this.#pond, this.#pond.tick);
    for (const { open, send } of this.#visitors.values()) if (open) send(open.connection.encode());
  }

  /** A boat moves once for each steer, as it did on the page. So it stops when its steers do. */
  #steer(key: number, { steers, firstSteer }: Input): void {
    const { boats } = this.#pond, next = Math.max(0, boats.get(key)!.lastSteer + 1 - firstSteer);
    const count = steers.length - next > SPARE_STEERS ? 2 : 1;
    steers.slice(next, next + count).forEach((steer, i) => {
      boats.set(key, { ...sail(boats.get(key)!, steer), lastSteer: firstSteer + next + i });
    });
  }

  #connect(key: number, visitor: Visitor, { settings: { precision, budget } }: Input): void {
    if (visitor.open?.precision !== precision) {
      visitor.open?.connection.close();
      // Under a tight budget, the visitor's own boat goes first and fish go last.
      const view = { boats: { priority: (_: unknown, other: number) => other === key ? 1000 : 20 } };
      // The page drops packets on purpose. On a plain WebSocket, `ordered: true` is smaller and needs no acks.
      visitor.open = { precision, connection: this.#senders[precision].connect({ view }) };
      visitor.open.connection.send("welcome", key);
    }
    visitor.open.connection.maxBytes = budget;
  }
}
