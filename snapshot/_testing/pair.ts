// A sender joined to a receiver, and random worlds played over awkward links.
import { below, randomType, seeded } from "../../delta/_testing/random.ts";
import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "../mod.ts";

// deno-lint-ignore no-explicit-any
type Value = any;

export function pair(type: t.AnyType, connectOptions: Value = { ordered: true }, options: Value = {}) {
  const sender = new SnapshotSender(type, options), receiver = new SnapshotReceiver(type, options);
  const connection = sender.connect(connectOptions);
  /** Makes a packet, which the receiver does not get. */
  function encode(state: Value, tick?: number): Uint8Array {
    sender.capture(state, tick);
    return connection.encode();
  }
  /** Delivers a packet, and no ack. */
  function send(state: Value, tick?: number): Uint8Array {
    const packet = encode(state, tick);
    if (!receiver.receive(packet)) throw new Error(`The packet was refused: ${receiver.refusal}`);
    return packet;
  }
  return { sender, receiver, connection, encode, send, ack: () => connection.acknowledge(receiver.ack()) };
}

/** A world of random types. `play` sends it with loss, duplicates and resyncs, and calls back after each delivery. */
export function randomRoom(seed: number) {
  const random = seeded(seed), entity = randomType(random), other = randomType(random);
  const type = t.object({ entities: t.map(t.int(), t.object({ field: entity.type })), other: other.type });
  let state = { entities: new Map([[0, { field: entity.value(random) }]]), other: other.value(random) };
  const options = seed % 2 ? { initial: state } : {}, ordered = seed % 3 === 0;
  const maxBytes = seed % 5 ? undefined : 120, link = pair(type, { ordered, maxBytes, onOversized() {} }, options);

  function play(ticks: number, after: (packet: Uint8Array, isApplied: boolean) => void): void {
    for (let tick = 0; tick < ticks; tick++) {
      const entities = new Map(state.entities);
      for (let edits = below(random, 4); edits--;) {
        const id = below(random, 5), old = entities.get(id);
        if (old && random() < 0.25) entities.delete(id);
        else entities.set(id, { field: old ? entity.edit(old.field, random) : entity.value(random) });
      }
      state = { entities, other: random() < 0.5 ? state.other : other.edit(state.other, random) };
      if (random() < 0.08) link.connection.resync();
      const packet = link.encode(state);
      const copies = !ordered && random() < 0.25 ? 0 : random() < 0.1 ? 2 : 1;
      for (let i = 0; i < copies; i++) after(packet, link.receiver.receive(packet));
      if (random() < 0.4) link.ack();
    }
  }
  return { ...link, type, options, maxBytes, entityType: entity.type, otherType: other.type, play };
}
