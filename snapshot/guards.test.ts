import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { Client, ROUTES, routesWith, settle } from "./_testing/client.ts";
import { pair } from "./_testing/pair.ts";
import { withSeededSession } from "./_testing/seeded_session.ts";
import { assertShows, LINKS, mapOf, range, refusalOf, World, worldAt } from "./_testing/world.ts";
import { fromColumns, intoColumns } from "./ecs/mod.ts";
import { isLasting, SnapshotReceiver, SnapshotSender } from "./mod.ts";

for (const [name, route] of routesWith(70)) {
  test(`encode() fills a buffer with the packet that it would have returned on ${name}`, () => {
    const options = { messages: { chat: t.string() } }, sender = new SnapshotSender(World, options);
    const [plain, filling] = [0, 1].map(() => withSeededSession(1, () => new Client(sender, World, route, options)));
    const { connection } = filling, encode = connection.encode.bind(connection), memory = new Uint8Array(2000).fill(9);
    connection.encode = () => {
      const packet = encode(memory.subarray(10, 1990));
      assert.ok(packet.buffer === memory.buffer && packet.byteOffset === 10);
      return packet.slice();
    };
    for (const now of range(60)) {
      if (now % 7 === 0) sender.broadcast("chat", "hello");
      sender.capture(worldAt(now, 20));
      filling.step(), plain.step();
    }
    assert.deepEqual([filling.packets, memory[9], memory[1990]], [plain.packets, 9, 9]);
  });
}

for (const [name, link] of LINKS) {
  test(`a short buffer is a budget, and a bad one is refused, on ${name}`, () => {
    const { sender, connection, receiver, ack } = pair(World, link);
    for (const now of range(40)) {
      sender.capture(worldAt(0, 50));
      for (const bad of [new Uint8Array(47), new ArrayBuffer(99), []]) {
        assert.throws(() => connection.encode(bad), TypeError);
      }
      assert.ok(receiver.receive(connection.encode(new Uint8Array(now % 2 ? 48 : 80))));
      ack();
    }
    assert.deepEqual(receiver.state, worldAt(0, 50));
  });

  test(`one damaged byte is never a lasting refusal, unless it leaves a gap, on ${name}`, () => {
    const options = { messages: { chat: t.string() } }, { sender, encode, receiver, ack } = pair(World, link, options);
    for (const now of range(4)) {
      if (now === 2) sender.broadcast("chat", "hi");
      const packet = encode(worldAt(now));
      for (const at of range(packet.length)) {
        for (const byte of at ? [packet[at] ^ 4] : range(256).filter((byte) => byte !== packet[0])) {
          const refusal = refusalOf(receiver, packet.with(at, byte));
          assert.ok(
            !isLasting(refusal) || link.ordered && refusal === "gap",
            `${refusal} for byte ${at} of packet ${now}`,
          );
        }
      }
      assert.ok(receiver.receive(packet), receiver.refusal);
      ack();
    }
  });

  test(`limits hold at any depth, on the sender, on ${name}`, () => {
    const cases = [
      [t.withMaxSize(t.map(t.int(), t.string()), 20), (n) => mapOf(range(n), () => "abcd"), 4],
      [
        t.object({ a: t.withMaxSize(t.object({ b: t.string(), c: t.string() }), 8) }),
        (n) => ({ a: { b: "x".repeat(n), c: "y".repeat(n) } }),
        4,
      ],
      [t.map(t.int(), t.withMaxSize(t.array(t.int()), 4)), (n) => new Map([[1, range(n)]]), 4],
      [t.entities(t.object({ id: t.int() }), { key: "id", maxLength: 4 }), (n) => range(n).map((id) => ({ id })), 4],
    ];
    for (const [type, make, most] of cases) {
      const { send, receiver } = pair(type, link);
      send(make(most));
      assert.throws(() => send(make(most + 1)), t.PackError);
      send(make(most - 1));
      assert.deepEqual(receiver.state, make(most - 1));
    }
  });

  test(`a world above the receiver's limit is refused until it shrinks on ${name}`, () => {
    const sender = new SnapshotSender(t.map(t.int(), t.int())), worldOf = (size) => mapOf(range(size), () => 1);
    const client = new Client(sender, t.map(t.int(), t.int(), { maxLength: 5 }), link);
    settle(sender, client, worldOf(5));
    for (const _ of range(50)) {
      sender.capture(worldOf(6)), client.step();
      assert.equal(client.receiver.refusal, "limit");
    }
    settle(sender, client, worldOf(4));
  });
}

test("an ordered link refuses a flipped bit, any gap and a stray packet, and heals", () => {
  const route = ROUTES[0][1], older = pair(World), strays = range(30).map((now) => older.encode(worldAt(now + 1), now));
  const mishaps = [
    (now, packet) => now === 20 ? packet.with(-1, packet.at(-1) ^ 1) : packet,
    ...[256, 512].map((gap) => (now, packet) => now >= 20 && now < 20 + gap ? undefined : packet),
    (now, packet) => now === 20 ? strays[20] : packet,
  ];
  for (const mishap of mishaps) {
    const sender = new SnapshotSender(World), client = new Client(sender, World, route);
    client.check = () => assertShows(client.receiver, client.receiver.tick);
    for (const now of range(560)) sender.capture(worldAt(now)), client.step((packet) => mishap(now, packet));
    assert.equal(client.receiver.tick, 557);
  }
});

test("an ordered link refuses an older connection's resync, and takes its first packet for a reconnect", () => {
  const sender = new SnapshotSender(World), receiver = new SnapshotReceiver(World);
  const [older, newer] = range(2).map(() => sender.connect({ ordered: true }));
  const next = (connection, now) => (sender.capture(worldAt(now), now), connection.encode());
  const first = next(older, 0), resync = (older.resync(), next(older, 1));
  assert.ok(receiver.receive(next(newer, 2)));
  assert.deepEqual([receiver.receive(resync), receiver.refusal], [false, "stale"]);
  assert.ok(receiver.receive(next(newer, 3)));

  assert.ok(receiver.receive(first));
  assert.deepEqual([receiver.receive(next(newer, 4)), receiver.needsResync], [false, true]);
  newer.resync();
  assert.ok(receiver.receive(next(newer, 5)));
  assertShows(receiver, 5);
});

test("an ordered link heals if it misses the first packet of a server that has restarted", () => {
  const receiver = new SnapshotReceiver(World), restarted = new SnapshotSender(World);
  const connection = restarted.connect({ ordered: true });
  assert.ok(receiver.receive(pair(World).encode(worldAt(90), 90)));
  for (const now of range(4)) {
    restarted.capture(worldAt(now));
    const packet = connection.encode();
    if (now > 0 && !receiver.receive(packet) && receiver.needsResync) connection.resync();
  }
  assert.equal(receiver.tick, 3);
  assertShows(receiver, 3);
});

test("a capture that fails in one map leaves the later ones as the capture before made them", () => {
  const Counts = t.map(t.int(), t.int()), type = t.object({ early: Counts, late: Counts });
  const sender = new SnapshotSender(type), receiver = new SnapshotReceiver(type);
  const worldOf = (early, late) => ({ early: new Map([[0, early]]), late: new Map([[0, late]]) });
  for (const count of [1, 2]) sender.capture(worldOf(count, count));
  assert.throws(() => sender.capture(worldOf(NaN, 3)), t.PackError);
  assert.ok(receiver.receive(sender.connect().encode()));
  assert.deepEqual(receiver.state, worldOf(2, 2));
});

test("a late joiner pays at most 15% more than it would alone, and no resync sends another client anything", () => {
  for (const count of [1, 8, 60]) {
    const [sender, calm, lone] = range(3).map(() => new SnapshotSender(World));
    const join = (from) => new Client(from, World, { ordered: true });
    const clients = [sender, sender, calm].map(join), [restless, steady, undisturbed] = clients;
    for (const now of range(1300)) {
      if (now === 300) clients.push(join(sender), join(lone));
      if (now % 97 === 5) restless.connection.resync();
      for (const from of [sender, calm, lone]) from.capture(worldAt(now, count));
      for (const client of clients) client.step();
    }
    const [late, alone] = clients.slice(3);
    assert.deepEqual([steady.bytes, late.state], [undisturbed.bytes, worldAt(1299, count)]);
    assert.ok(late.bytes <= 1.15 * alone.bytes, `${late.bytes} bytes against ${alone.bytes}`);
  }
});

test("a client that repeats its ack does not grow its packets without bound", () => {
  for (const maxBytes of [undefined, 100]) {
    const { send, encode, connection, receiver } = pair(World, { maxBytes });
    send(worldAt(0, 10));
    const ack = receiver.ack();
    const sizes = range(2000).map((now) => (connection.acknowledge(ack), encode(worldAt(now * 8 + 8, 10)).length));
    assert.ok(Math.max(...sizes.slice(1000)) < 1.3 * Math.max(...sizes.slice(0, 100)));
  }
});

test("an ordered client of another version that never acks is told that the initial world differs", () => {
  const sender = new SnapshotSender(World, { initial: worldAt(0) }), connection = sender.connect({ ordered: true });
  const receiver = new SnapshotReceiver(t.object({ round: t.int() }));
  for (const now of range(300)) {
    sender.capture(worldAt(now));
    if (!receiver.receive(connection.encode()) && receiver.needsResync) connection.resync();
  }
  assert.deepEqual([receiver.refusal, receiver.needsResync], ["initial-world", false]);
});

test("a packet has a bit for each object that it makes a receiver create, and for every four literals", () => {
  const one = t.literal(1), nested = (depth, leaf) => depth ? t.object({ in: nested(depth - 1, leaf) }) : leaf;
  const many = (type) => t.tuple(range(40).map(() => type));
  const weights = [
    [many(t.object({})), 41],
    [many(t.tuple([])), 41],
    [many(t.object({ one })), 51],
    [many(t.vec2({ step: 1 })), 46],
    [many(one), 11],
    [nested(40, one), 40],
  ];
  for (const [element, weight] of weights) {
    const { encode, receiver } = pair(t.array(element)), list = range(800).map(() => element.initial());
    const packet = encode(list);
    assert.ok(receiver.receive(packet));
    assert.deepEqual([packet.length, receiver.state], [100 * weight, list]);
  }
});

test("every function refuses a misspelt option", () => {
  const Units = t.map(t.int(), t.object({ x: t.int() })), typo = { tpyo: 1 }, sender = new SnapshotSender(Units);
  const calls = [
    () => new SnapshotSender(Units, typo),
    () => new SnapshotReceiver(Units, typo),
    () => sender.connect(typo),
    () => sender.connect({ view: { "": typo } }),
    () => sender.capture(new Map(), 0, typo),
    () => fromColumns(Units, { x: [] }, () => [], typo),
    () => intoColumns(new SnapshotReceiver(Units), "", { x: [] }, typo),
  ];
  for (const call of calls) assert.throws(call, /tpyo/);
});
