import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import * as t from "@tickpack/delta";
import { randomType } from "../delta/_testing/random.ts";
import { Client, eachSeed, ROUTES, routesWith, runUntil, settle } from "./_testing/client.ts";
import { LINKS, mapOf, range } from "./_testing/world.ts";
import { intoColumns } from "./ecs/mod.ts";
import { isLasting, SnapshotReceiver, SnapshotSender } from "./mod.ts";

const worldOf = (fields, rest) => t.object({ units: t.map(t.int(), t.object(fields)), ...rest });
const Old = worldOf({
  x: t.float({ step: 0.5 }),
  kind: t.enum(["ant", "bee"]),
  bag: t.map(t.string(), t.int()),
  armor: t.withDefault(t.int(), 50),
}, { title: t.string() });
const New = worldOf({
  mana: t.int(),
  bag: t.map(t.string(), t.int()),
  kind: t.enum(["bee", "cat", "ant"]),
  x: t.float({ step: 0.25 }),
}, { pets: t.map(t.int(), t.string()), title: t.string() });

const unitAt = (now, id) => ({ x: id + now / 4, kind: id % 2 ? "cat" : "ant", bag: new Map([["gold", id]]) });
const idsAt = (now) => range(6, now >> 3);
const newAt = (now) => ({
  units: mapOf(idsAt(now), (id) => ({ ...unitAt(now, id), mana: now })),
  pets: new Map([[now, "rex"]]),
  title: "arena",
});
const seenAt = (now) => ({ units: mapOf(idsAt(now), (id) => ({ ...unitAt(now, id), armor: 50 })), title: "arena" });
const oldWorld = {
  units: mapOf([2, 3, 40], (x) => ({ x, kind: "bee", bag: new Map([["gold", x], ["key", 1]]), armor: 9 })),
  title: "old",
};

for (const [name, route] of routesWith(60)) {
  for (const hasInitial of [false, true]) {
    test(`an old client follows a new server${hasInitial ? " with a level" : ""}, messages included, on ${name}`, () => {
      const sender = new SnapshotSender(New, {
        messages: { hit: t.object({ crit: t.bool(), damage: t.int() }), added: t.int() },
        initial: hasInitial ? newAt(0) : undefined,
      });
      const client = new Client(sender, Old, route, {
        messages: { hit: t.object({ damage: t.int(), by: t.withDefault(t.string(), "?") }), gone: t.int() },
        initial: hasInitial ? oldWorld : undefined,
      });
      const hits = [], present = new Set();
      client.events.onMessage("hit", (hit) => hits.push(hit));
      client.events.onAdd("units", (_, id) => assert.ok(present.size < present.add(id).size));
      client.events.onRemove("units", (_, id) => assert.ok(present.delete(id)));
      if (!route.maxBytes) {
        client.check = () => assert.deepEqual(client.state, seenAt(Math.min(client.receiver.tick, 59)));
      }
      for (const now of range(60)) {
        if (now % 10 === 0) sender.broadcast("added", 1), sender.broadcast("hit", { crit: true, damage: now });
        sender.capture(newAt(now));
        client.step();
        assert.ok(!isLasting(client.receiver.refusal) || client.receiver.needsResync, client.receiver.refusal);
      }
      runUntil(sender, client, () => newAt(59), () => hits.length === 6 && isDeepStrictEqual(client.state, seenAt(59)));
      assert.deepEqual(hits, range(6).map((i) => ({ damage: i * 10, by: "?" })));
      assert.deepEqual([present, client.errors], [new Set(idsAt(59)), []]);
    });
  }

  test(`objects and events last through an upgrade of the server and a rollback on ${name}`, () => {
    const [before, upgraded, after] = [Old, New, Old].map((type) => new SnapshotSender(type));
    const client = new Client(before, Old, route), log = [], bag = new Set();
    settle(before, client, oldWorld);
    const unit = client.state.units.get(2), { state } = client;
    client.events.onRemove("units", (_, id) => log.push(id));
    client.events.onAdd("units.bag", (_, key, owner) => owner === unit && bag.add(key));
    client.events.onRemove("units.bag", (_, key, owner) => owner === unit && bag.delete(key));
    client.connect(upgraded);
    settle(upgraded, client, newAt(1), seenAt(1));
    assert.deepEqual([log, [...bag]], [[40], ["gold"]]);
    client.connect(after);
    settle(after, client, oldWorld);
    assert.ok(client.state === state && state.units.get(2) === unit);
    assert.deepEqual([bag, client.errors], [new Set(["gold", "key"]), []]);
  });

  test(`a type that cannot be mapped is refused for good, with its path, on ${name}`, () => {
    const cases = [
      [worldOf({ x: t.string() }), {}, "units.x"],
      [worldOf({ speed: t.int() }), {}, "units.speed"],
      [Old, { hit: t.object({ by: t.int() }) }, "hit.by"],
    ];
    for (const [type, messages, path] of cases) {
      const sender = new SnapshotSender(New, { messages: { hit: t.object({ damage: t.int() }) } });
      const client = new Client(sender, type, route, { messages }), { receiver } = client;
      runUntil(sender, client, () => newAt(0), () => receiver.refusal === "schema");
      for (const _ of range(60)) sender.capture(newAt(0)), client.step();
      assert.deepEqual([receiver.refusal, receiver.mismatch.path, receiver.tick], ["schema", path, -1]);
      assert.equal(receiver.needsResync, false);
    }
  });
}

for (const [name, route] of ROUTES) {
  test(`half the description of one server does not block that of the next on ${name}`, () => {
    const Wide = worldOf({ x: t.int() }, Object.fromEntries(range(90).map((i) => [`field number ${i}`, t.int()])));
    const wide = new SnapshotSender(Wide), next = new SnapshotSender(New);
    const client = new Client(wide, Old, { ...route, maxBytes: 60 });
    const describing = () => client.packets.filter(({ length }) => length > 40).length;
    runUntil(wide, client, () => Wide.initial(), () => describing() > 20);
    client.connect(next);
    settle(next, client, newAt(0), seenAt(0));
  });

  test(`an old client's columns take a new server's entities on ${name}`, () => {
    const Lean = worldOf({ x: t.float({ step: 1 }), armor: t.withDefault(t.int(), 50), kind: t.enum(["ant", "bee"]) });
    const sender = new SnapshotSender(New), client = new Client(sender, Lean, route), errors = [];
    const columns = { x: new Float32Array(8), armor: new Uint8Array(8), kind: new Uint8Array(8).fill(9) };
    const sink = intoColumns(client.receiver, "units", columns, { onError: (error) => errors.push(error.message) });
    runUntil(sender, client, () => newAt(1), () => sink.ids.size > 0);
    assert.deepEqual([columns.x[2], columns.armor[2], columns.kind[2], sink.waiting], [2.25, 50, 0, [1, 3, 5]]);
    assert.match(errors[0], /entity 1.*the receiver's type lacks/);
  });
}

test("an ordered link that has no acks gets the description through its resyncs", () => {
  for (const maxBytes of [undefined, 60]) {
    const sender = new SnapshotSender(New), receiver = new SnapshotReceiver(Old);
    const connection = sender.connect({ ordered: true, maxBytes });
    for (const _ of range(60)) {
      sender.capture(newAt(3));
      if (!receiver.receive(connection.encode()) && receiver.needsResync) connection.resync();
    }
    assert.deepEqual(receiver.state, seenAt(3));
  }
});

test("a client with equal types that acks is sent no description, however it resyncs", () => {
  const sender = new SnapshotSender(New), client = new Client(sender, New, { ordered: true });
  sender.capture(newAt(0));
  for (const _ of range(20)) client.step(), client.connection.resync();
  assert.equal(client.bytes, 20 * client.packets[0].length);
});

test("an old client costs a current one nothing, and comes to share its packets", () => {
  const [alone, sender] = [0, 1].map(() => new SnapshotSender(New));
  const [lone, current, old] = [[alone, New], [sender, New], [sender, Old]].map(([from, type]) =>
    new Client(from, type, { ordered: true })
  );
  for (const now of range(1500)) {
    alone.capture(newAt(now)), sender.capture(newAt(now));
    for (const client of [lone, old, current]) client.step();
  }
  assert.deepEqual([current.bytes, old.state], [lone.bytes, seenAt(1499)]);
  assert.equal(old.packets.at(-1), current.packets.at(-1));
});

for (const [name, link] of LINKS) {
  test(`the receiver's own limits hold against a roomier sender on ${name}`, () => {
    const cases = [
      [t.map(t.int(), t.int()), t.map(t.int(), t.int(), { maxLength: 3 }), mapOf(range(4), () => 0)],
      [t.string(), t.string({ maxLength: 3 }), "four"],
      [t.array(t.int()), t.withMaxSize(t.array(t.int()), 3), range(4)],
    ];
    for (const [sent, own, value] of cases) {
      const sender = new SnapshotSender(sent), client = new Client(sender, own, link);
      runUntil(sender, client, () => value, () => client.receiver.refusal === "limit", 10);
      assert.deepEqual(client.state, own.initial());
    }
  });
}

test("any type arrives whole beside a field that the receiver lacks", () =>
  eachSeed(24, (random, seed) => {
    const [kept, dropped] = [randomType(random), randomType(random)], [, route] = routesWith(100)[seed % 8];
    const Own = t.object({ all: t.map(t.int(), t.object({ kept: kept.type })), kept: kept.type });
    const Both = t.object({ dropped: dropped.type, kept: kept.type });
    const Sent = t.object({ dropped: dropped.type, all: t.map(t.int(), Both), kept: kept.type });
    const sender = new SnapshotSender(Sent), client = new Client(sender, Own, route);
    let one = { kept: kept.value(random), dropped: dropped.value(random) };
    for (const now of range(4)) {
      one = { kept: kept.edit(one.kept, random), dropped: dropped.edit(one.dropped, random) };
      const state = { ...one, all: mapOf([now, now + 1], () => one) };
      settle(sender, client, state, Own.snap(state));
    }
    assert.deepEqual(client.errors, []);
  }));
