import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import * as t from "@tickpack/delta";
import { below, pick, randomType, seeded } from "../delta/_testing/random.ts";
import { eachSeedFrom } from "./_testing/client.ts";
import { Forger } from "./_testing/forger.ts";
import { pair } from "./_testing/pair.ts";
import { range } from "./_testing/world.ts";
import { SnapshotEvents } from "./events/mod.ts";
import { SnapshotReceiver } from "./mod.ts";

const RUNS = Number(process.env.FUZZ_RUNS ?? 40), FIRST = Number(process.env.FUZZ_SEED ?? 1);
const eachSeed = (run) => eachSeedFrom(FIRST, RUNS, run);
const messages = { note: t.object({ text: t.string(), to: t.array(t.int()) }) };

function mutate(bytes, random) {
  const at = below(random, bytes.length), byte = () => pick(random, [0, 255, below(random, 256), below(random, 256)]);
  const tail = () => range(below(random, 40)).map(byte);
  return Uint8Array.from(
    pick(random, [
      () => bytes.with(at, bytes[at] ^ 1 << below(random, 8)),
      () => bytes.with(at, byte()),
      () => [...bytes].toSpliced(at, below(random, 3), ...tail().slice(0, 2)),
      () => [...bytes.subarray(0, at), ...tail()],
      () => [...bytes.subarray(0, 2), ...tail()],
    ])(),
  );
}

/** A link for a random type, and a function that gives its next state. Some receivers have an older type. */
function randomGame(random, ordered, mayEvolve = false) {
  const { type: field, value, edit } = randomType(random), fields = { all: t.map(t.int(), field), one: field };
  const type = t.object(fields), own = mayEvolve && random() < 0.3 ? t.object({ all: fields.all }) : type;
  let state = { all: new Map(), one: value(random) };
  const shared = { messages, initial: random() < 0.3 ? state : undefined, onError() {} };
  const maxBytes = pick(random, [undefined, undefined, 60]), link = pair(type, { ordered, maxBytes }, shared);
  function next() {
    const all = new Map(state.all), id = below(random, 6);
    if (random() < 0.2) all.delete(id);
    else all.set(id, all.has(id) ? edit(all.get(id), random) : value(random));
    if (random() < 0.3) link.sender.broadcast("note", { text: "hello", to: range(id) });
    return state = { all, one: edit(state.one, random) };
  }
  function newReceiver(packets = []) {
    const receiver = new SnapshotReceiver(own, shared);
    new SnapshotEvents(receiver, { onError: shared.onError }).onMessage("note", () => {});
    for (const packet of packets) receiver.receive(packet);
    return receiver;
  }
  return { ...link, type, own, next, maxBytes, newReceiver };
}

for (const ordered of [true, false]) {
  test(`receive() refuses a damaged packet without a trace, with ordered ${ordered}`, () =>
    eachSeed((random) => {
      const { type, next, send, ack, receiver: clean, newReceiver } = randomGame(random, ordered),
        fuzzed = newReceiver();
      for (const _tick of range(12)) {
        const before = type.snap(clean.state), { tick } = clean, packet = send(next());
        for (const damaged of range(12).map(() => mutate(packet, random))) {
          if (String(damaged) === String(packet)) continue;
          assert.deepEqual([fuzzed.receive(damaged), fuzzed.tick, fuzzed.state], [false, tick, before]);
        }
        assert.ok(fuzzed.receive(packet), fuzzed.refusal);
        assert.deepEqual(fuzzed.state, clean.state);
        if (random() < 0.6) ack();
      }
    }));

  test(`a damaged packet with a right check is refused or gives a state of the type, with ordered ${ordered}`, () => {
    const outcomes = new Set();
    eachSeedFrom(FIRST, RUNS / 4, (random) => {
      const { type, own, next, encode, connection, newReceiver } = randomGame(random, ordered, true);
      const clean = newReceiver(), forger = new Forger(), packets = [], victims = [];
      let state;
      for (const _tick of range(10)) {
        const packet = encode(state = next());
        for (const _ of range(4)) {
          const victim = newReceiver(packets), before = structuredClone(victim.state);
          if (!victim.receive(forger.forge(packet, (body) => mutate(body, random)))) {
            if (own === type) assert.deepEqual(victim.state, before);
          } else if (own === type) type.snap(victim.state);
          outcomes.add(victim.refusal);
          victims.push(victim);
        }
        assert.deepEqual(forger.forge(packet, (body) => body), packet);
        forger.follow(packet);
        packets.push(packet);
        clean.receive(packet);
        if (random() < 0.6) connection.acknowledge(clean.ack());
      }
      // Whatever it has been through, a receiver can start again.
      const victim = pick(random, victims);
      connection.resync();
      const expected = own.snap(state);
      for (let ticks = 0; ticks < 10 || ticks < 2000 && !isDeepStrictEqual(victim.state, expected); ticks++) {
        if (!victim.receive(encode(state)) && victim.needsResync) connection.resync();
        connection.acknowledge(victim.ack());
      }
      assert.deepEqual(victim.state, expected);
    });
    assert.ok(outcomes.has(undefined) && outcomes.has("malformed"));
  });
}

test("acknowledge() takes damaged, replayed and foreign acks without a wrong state, and the link recovers", () => {
  const foreign = [];
  eachSeed((random) => {
    const { type, next, encode, ack, receiver, connection, maxBytes } = randomGame(random, false);
    const acks = [receiver.ack()];
    let state;
    for (const tick of range(90)) {
      const packet = encode(state = tick < 40 ? next() : state), isCalm = tick >= 40;
      if ((isCalm || random() < 0.8) && receiver.receive(packet) && !maxBytes) {
        assert.deepEqual(receiver.state, type.snap(state));
      }
      acks.push(receiver.ack());
      if (isCalm || random() < 0.5) ack();
      if (isCalm) continue;
      connection.acknowledge(mutate(acks.at(-1), random));
      connection.acknowledge(pick(random, random() < 0.2 && foreign.length ? foreign : acks));
    }
    assert.equal(receiver.tick, 89);
    if (!connection.oversized.length) assert.deepEqual(receiver.state, type.snap(state));
    foreign.splice(0, Infinity, ...acks);
  });
});

test("a few bytes cannot make a large world", () => {
  const Empty = t.object({}), random = seeded(1);
  const kinds = [
    [t.array(Empty), (count) => range(count).map(() => ({})), 1],
    [t.map(t.int(), Empty), (count) => new Map(range(count).map((id) => [id, {}])), 1],
    [t.typedArray(Float64Array), (count) => new Float64Array(count), 16],
  ];
  for (const [type, make, perBit] of kinds) {
    const { send, encode } = pair(type), first = send(make(0)), packet = encode(make(5000));
    assert.ok(packet.length * 8 * perBit >= 5000);
    for (const _ of range(RUNS * 5)) {
      const receiver = new SnapshotReceiver(type), damaged = mutate(packet.subarray(0, 12), random);
      receiver.receive(first), receiver.receive(damaged);
      assert.ok((receiver.state.size ?? receiver.state.length) <= damaged.length * 8 * perBit);
    }
  }
});

test("a custom type with a count of 2147483647 and no body makes no value", () => {
  // Custom types with the same id have the same fingerprint, so one can write what another reads.
  const Ints = t.array(t.int()), initial = () => [];
  const Reader = t.custom({ initial, pack: Ints.pack, unpack: Ints.unpack });
  const Liar = t.custom({
    initial,
    pack: (writer, value) =>
      value.length ? range(4).forEach(() => writer.writeBits(0x7fffffff, 31)) : Ints.pack(writer, value),
    unpack: (reader) => reader.bitsLeft > 100 ? [1] : [],
  });
  const errors = [], receiver = new SnapshotReceiver(Reader, { onError: (error) => errors.push(error.name) });
  receiver.receive(pair(Liar).encode([1]));
  assert.deepEqual([errors, receiver.state], [["DecodeError"], []]);
});

test("senders that restart and repeat each other's history never give a wrong state", () =>
  eachSeed((random) => {
    const type = t.map(t.int(), t.object({ n: t.int(), inner: t.map(t.int(), t.int()) }));
    const some = (make) => new Map(range(2).filter(() => random() < 0.7).map((key) => [key, make()]));
    const states = range(3).map(() => some(() => ({ n: below(random, 2), inner: some(() => below(random, 2)) })));
    const script = range(10).map(() => pick(random, states)), { receiver } = pair(type), acks = [], packets = [];
    const deliver = ([packet, state]) => receiver.receive(packet) && assert.deepEqual(receiver.state, state);
    const ackTimes = script.map(() => random() < 0.6);
    let link;
    for (const _sender of range(5)) {
      link = pair(type, {});
      const partsAt = below(random, 10);
      for (const tick of range(1 + below(random, 10))) {
        const isAlike = tick < partsAt, state = isAlike ? script[tick] : pick(random, states);
        packets.push([link.encode(state), state]);
        if (isAlike || random() < 0.7) deliver(packets.at(-1));
        if (!isAlike && random() < 0.3) deliver(pick(random, packets));
        acks[tick] ??= receiver.ack();
        if (ackTimes[tick]) link.connection.acknowledge(isAlike ? acks[tick] : receiver.ack());
      }
    }
    for (const _ of range(45)) {
      deliver([link.encode(states[0]), states[0]]), link.connection.acknowledge(receiver.ack());
    }
    assert.equal(receiver.refusal, undefined);
  }));

test("failed captures and hidden entities of any type have no effect on the bytes", () =>
  eachSeed((random) => {
    const { type: field, value, edit } = randomType(random),
      type = t.object({ all: t.map(t.int(), field), last: t.map(t.int(), t.int()) });
    const view = { all: { visible: (_, id) => id % 2 === 0 } }, maxBytes = pick(random, [undefined, 60]);
    const options = { ordered: random() < 0.5, view, maxBytes };
    const [clean, troubled] = [pair(type, options), pair(type, options)];
    const edited = (all) => new Map([...all].map(([id, old]) => [id, random() < 0.5 ? old : edit(old, random)]));
    let all = new Map([0, 2, 4].map((id) => [id, value(random)]));
    for (const _tick of range(15)) {
      assert.throws(() => troubled.sender.capture({ all: edited(all).set(6, value(random)), last: null }), t.PackError);
      all = edited(all);
      const crowded = new Map(all).set(1 + 2 * below(random, 3), value(random)), last = new Map();
      assert.deepEqual(troubled.send({ all: crowded, last }), clean.send({ all, last }));
      if (random() < 0.5) troubled.ack(), clean.ack();
    }
  }));
