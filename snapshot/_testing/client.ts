// One client of a sender, at the far end of a seeded network.
import assert from "node:assert/strict";
import process from "node:process";
import { isDeepStrictEqual } from "node:util";
import type * as t from "@tickpack/delta";
import { type Random, seeded } from "../../delta/_testing/random.ts";
import { SnapshotEvents } from "../events/mod.ts";
import { SnapshotReceiver } from "../mod.ts";
import { CALM, type Weather, Wire } from "./network.ts";

// deno-lint-ignore no-explicit-any
type Value = any;

/** How a client is connected. The weather of an ordered link must not reorder. */
export interface Route {
  ordered?: boolean;
  weather?: Partial<Weather>;
  seed?: number;
}

export const ROUTES: [string, Route][] = Object.entries({
  "an ordered link": { ordered: true, weather: { delay: 2 } },
  "a clean lossy link": {},
  "a bad lossy link": { weather: { loss: 0.2, delay: 3, jitter: 3, duplicates: 0.1 } },
  "a slow lossy link": { weather: { loss: 0.05, delay: 16 } },
});

/** Each route with no budget and with this one. */
export function routesWith(maxBytes: number): [string, Route & { maxBytes?: number }][] {
  return [...ROUTES, ...ROUTES.map(([name, route]) => [`${name} with a budget`, { ...route, maxBytes }] as never)];
}

/** Runs with some seeds, or with those that `SIMULATION_RUNS` and `SIMULATION_SEED` ask for. */
export function eachSeed(runs: number, run: (random: Random, seed: number) => void): void {
  eachSeedFrom(Number(process.env.SIMULATION_SEED ?? 1), Number(process.env.SIMULATION_RUNS ?? runs), run);
}

export function eachSeedFrom(first: number, count: number, run: (random: Random, seed: number) => void): void {
  for (let seed = first; seed < first + count; seed++) {
    try {
      run(seeded(seed), seed);
    } catch (error) {
      throw new Error(`With seed ${seed}: ${(error as Error).message}`, { cause: error });
    }
  }
}

export class Client {
  readonly receiver: Value;
  readonly events: Value;
  connection: Value;
  /** What the receiver and its events have reported. */
  readonly errors: Value[] = [];
  /** All packets of its connections. */
  readonly packets: Uint8Array[] = [];
  /** Runs after each packet that applies. */
  check = () => {};
  down!: Wire;
  up!: Wire;
  #now = 0;

  /** `route` may also hold options of `connect`, and `options` are the receiver's. */
  constructor(sender: Value, type: t.AnyType, readonly route: Route & Value, options: Value = {}) {
    const onError = (error: unknown) => this.errors.push(error);
    this.receiver = new SnapshotReceiver(type, { onError, ...options });
    this.events = new SnapshotEvents(this.receiver, { onError });
    this.connect(sender);
  }

  get state(): Value {
    return this.receiver.state;
  }

  get bytes(): number {
    return this.packets.reduce((sum, { length }) => sum + length, 0);
  }

  /** Opens a new connection, over a new network. */
  connect(sender: Value): void {
    const { weather, seed = 1, ...options } = this.route, random = seeded(seed);
    this.connection?.close();
    this.connection = sender.connect(options);
    this.down = new Wire(random, { ...CALM, ...weather });
    this.up = new Wire(random, { ...CALM, ...weather });
  }

  /** One tick of both ends. An empty message asks for a resync. */
  step(alter: (packet: Uint8Array) => Uint8Array | undefined = (packet) => packet): void {
    const { connection, receiver, down, up } = this, now = this.#now++;
    const packet = connection.encode(), altered = alter(packet);
    assert.ok(packet.length <= (connection.maxBytes ?? Infinity), `a packet has ${packet.length} bytes`);
    this.packets.push(packet);
    if (altered) down.send(now, altered);
    for (const arrived of down.take(now)) {
      if (receiver.receive(arrived)) this.check();
      else if (this.route.ordered && receiver.needsResync) up.send(now, new Uint8Array(0));
      up.send(now, receiver.ack());
    }
    for (const ack of up.take(now)) ack.length ? connection.acknowledge(ack) : connection.resync();
  }
}

/** Captures and steps until `isDone`, and returns how many ticks that took. */
export function runUntil(sender: Value, client: Client, next: () => Value, isDone: () => boolean, most = 2000): number {
  for (let ticks = 1; ticks <= most; ticks++) {
    sender.capture(next());
    client.step();
    if (isDone()) return ticks;
  }
  assert.fail(`not done after ${most} ticks, with the last refusal ${client.receiver.refusal}`);
}

/** Captures one state until the client shows `shown`. */
export function settle(sender: Value, client: Client, state: Value, shown: Value = state, most = 2000): number {
  return runUntil(sender, client, () => state, () => isDeepStrictEqual(client.state, shown), most);
}
