import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { below } from "../delta/_testing/random.ts";
import { Client, eachSeed, routesWith, settle } from "./_testing/client.ts";
import { mapOf, range } from "./_testing/world.ts";
import { fromColumns } from "./ecs/mod.ts";
import { Rewind } from "./interpolation/mod.ts";
import { SnapshotSender } from "./mod.ts";

const Unit = t.object({ x: t.int() }), Units = t.map(t.int(), Unit);

/** Each way to hold entities: its type, and a game that keeps them so, and counts how many are read. */
const HOLDERS = {
  "a map": [Units, (units) => () => units],
  "a record": [t.record(Unit), (units) => () => Object.fromEntries(units), String],
  "a keyed list": [
    t.entities(t.object({ id: t.int(), x: t.int() }), { key: "id" }),
    (units) => () => [...units.values()],
  ],
  "columns": [Units, (units) => {
    const x = new Proxy([], { get: (_, id) => units.get(+id).x });
    const standIn = fromColumns(Units, { x }, () => [...units.keys()]);
    return () => standIn;
  }],
};

function xsOf(units) {
  const entries = units instanceof Map
    ? [...units]
    : Object.entries(units).map(([key, unit]) => [unit.id ?? +key, unit]);
  return new Map(entries.map(([id, { x }]) => [id, x]));
}

for (const [holder, [type, hold, keyOf = Number]] of Object.entries(HOLDERS)) {
  const World = t.object({ units: type });
  const game = (count, route = { ordered: true }) => {
    const units = mapOf(range(count), (id) => ({ id, x: 0 })), held = hold(units), sender = new SnapshotSender(World);
    const client = new Client(sender, World, route);
    function tick(changed) {
      sender.capture({ units: held() }, undefined, changed && { changed: { units: changed.map(keyOf) } });
      client.step();
    }
    tick();
    return { units, client, tick, assertSame: () => assert.deepEqual(xsOf(client.state.units), xsOf(units)) };
  };

  test(`new entities in ${holder} arrive in its own order, whatever that of the hints`, () => {
    for (const [, route] of routesWith(48)) {
      const { units, client, tick } = game(3, route);
      for (const ids of [[10, 11, 12], [20, 21], range(40, 30)]) {
        for (const id of ids) units.set(id, { id, x: id });
        tick(ids.toReversed());
      }
      for (const _ of range(200)) tick([]);
      assert.deepEqual([...xsOf(client.state.units).keys()], [...units.keys()]);
    }
  });

  test(`right hints for ${holder} give the bytes of no hints`, () =>
    eachSeed(8, (random, seed) => {
      const view = seed > 4 ? { units: { visible: (_, id) => id % 3 > 0 } } : undefined;
      const [hinted, plain] = [0, 1].map(() => game(30, { ...routesWith(60)[seed % 8][1], view }));
      for (const now of range(50)) {
        // A hint may repeat a key, and name one that is as it was or never was.
        const changed = range(below(random, 4)).map(() => below(random, 40));
        for (const id of new Set(changed)) {
          const roll = random();
          for (const { units } of [hinted, plain]) roll < 0.3 ? units.delete(id) : units.set(id, { id, x: now });
        }
        // A record has its keys in rising order.
        if (keyOf === String) changed.sort((a, b) => a - b);
        hinted.tick(now % 9 ? [...changed, 999, ...changed] : undefined), plain.tick();
      }
      assert.deepEqual(hinted.client.packets, plain.client.packets);
    }));

  test(`a hinted capture of ${holder} reads the hinted entities and one slice`, () => {
    const { units, tick, assertSame } = game(1024), read = new Set();
    for (const id of units.keys()) {
      units.set(id, {
        id,
        get x() {
          return read.add(id), 0;
        },
      });
    }
    units.set(5, { id: 5, x: 1 }).set(2000, { id: 2000, x: 2 }).delete(6);
    tick([5, 6, 2000]);
    assert.ok(read.size <= 4, `${read.size} were read`);
    assertSame();
  });

  test(`what the hints for ${holder} forget is noticed within 256 captures`, () => {
    const { units, tick, assertSame } = game(300);
    const forgotten = [
      () => units.forEach((unit) => unit.x++),
      () => units.set(400, { id: 400, x: 1 }).delete(299),
      () => units.get(400).x++,
    ];
    for (const change of forgotten) {
      change();
      for (const _ of range(256)) tick([]);
      assertSame();
    }
    units.delete(3), tick([]), assertSame();
    units.set(3, { id: 3, x: 9 }), tick([]), assertSame();
  });
}

test("a map with no hint is read whole, and a bad hint is refused", () => {
  const World = t.object({ a: Units, b: t.object({ c: Units }), n: t.int() }), sender = new SnapshotSender(World);
  const client = new Client(sender, World, {}),
    at = (x) => ({ a: mapOf([1], () => ({ x: 0 })), b: { c: mapOf(range(9), () => ({ x })) }, n: x });
  settle(sender, client, at(0));
  for (const changed of [{ c: [] }, { n: [] }, { a: 1 }, { a: "1" }]) {
    assert.throws(() => sender.capture(at(1), undefined, { changed }), TypeError);
  }
  assert.throws(() => sender.capture(at(1), undefined, { change: {} }), /change/);
  sender.capture(at(2), undefined, { changed: { a: new Set() } });
  client.step();
  assert.deepEqual(client.state, at(2));
});

test("a key that came unannounced, and is hinted late, takes its place among the new ones", () => {
  const units = mapOf([1, 2], () => ({ x: 0 })),
    sender = new SnapshotSender(Units),
    client = new Client(sender, Units, { ordered: true });
  const tick = (changed) => (sender.capture(units, undefined, changed && { changed: { "": changed } }), client.step());
  tick();
  units.delete(2);
  for (const id of [9, 4, 3]) units.set(id, { x: 0 });
  tick([3, 4]);
  units.set(8, { x: 0 });
  tick([8, 9, 2]);
  assert.deepEqual([...client.state.keys()], [1, 4, 3, 9, 8]);
});

test("the hints of a capture that fails count for the next", () => {
  const sender = new SnapshotSender(Units),
    client = new Client(sender, Units, {}),
    units = mapOf(range(999), () => ({ x: 0 }));
  settle(sender, client, units);
  units.get(500).x = 1, units.get(600).x = NaN;
  assert.throws(() => sender.capture(units, undefined, { changed: { "": [500, 600] } }), t.PackError);
  units.get(600).x = 2;
  sender.capture(units, undefined, { changed: { "": [600] } });
  client.step();
  assert.deepEqual(client.state, units);
});

test("hints may name a key that came and one that went, which are the same on the wire", () => {
  for (const hint of [["\ud800", "\ufffd", "z"], ["\ud800", "\ufffd", "\ud800", "z"], ["\ufffd", "\ud800", "z"]]) {
    const sender = new SnapshotSender(t.map(t.string(), Unit)), rewind = new Rewind(sender);
    sender.capture(new Map([["\ufffd", { x: 1 }], ["z", { x: 1 }]]));
    sender.capture(new Map([["\ud800", { x: 2 }], ["z", { x: 5 }]]), 1, { changed: { "": hint } });
    assert.deepEqual(rewind.sample(1), new Map([["\ufffd", { x: 2 }], ["z", { x: 5 }]]));
  }
});

test("null in place of the hints means none", () => {
  const sender = new SnapshotSender(Units), client = new Client(sender, Units, {}), units = mapOf([1], (x) => ({ x }));
  sender.capture(units, undefined, { changed: null });
  client.step();
  assert.deepEqual(client.state, units);
});

test("a world near its size limit fits when a forgotten key has it read twice", () => {
  const Bags = t.withMaxSize(t.map(t.int(), t.array(t.int())), 100), bags = mapOf([1], () => range(80));
  const sender = new SnapshotSender(Bags), client = new Client(sender, Bags, {});
  settle(sender, client, bags);
  bags.set(2, []);
  sender.capture(bags, undefined, { changed: { "": [1] } });
  client.step();
  assert.deepEqual(client.state, bags);
});

test("captures that fail, from the first on, change no byte of the others", () =>
  eachSeed(16, (random, seed) => {
    const World = t.object({ before: t.int(), units: Units, others: Units });
    const units = mapOf([5, 3, 9, 1], (x) => ({ x })), world = { before: 0, units, others: new Map() };
    const options = { initial: structuredClone(world) };
    const route = { ...routesWith(60)[seed % 8][1], view: seed > 8 ? undefined : { units: { visible: () => true } } };
    const [failing, plain] = [0, 1].map(() => {
      const sender = new SnapshotSender(World, options);
      return { sender, client: new Client(sender, World, route, options) };
    });
    for (const now of range(40)) {
      const changed = now ? range(below(random, 4)).map(() => below(random, 12)) : [];
      for (const id of changed) random() < 0.3 ? units.delete(id) : units.set(id, { x: now });
      const hints = { changed: { units: changed } };
      if (now % 3 === 0) {
        // One fails before the units are read, and the other once they have all changed.
        const wrong = mapOf(range(12).reverse(), () => ({ x: -1 }));
        const bad = seed % 2 ? { ...world, before: NaN } : { before: 1, units: wrong, others: mapOf([1], () => ({})) };
        assert.throws(() => failing.sender.capture(bad, undefined, hints), t.PackError);
      }
      for (const { sender, client } of [failing, plain]) sender.capture(world, undefined, hints), client.step();
    }
    assert.deepEqual(failing.client.packets, plain.client.packets);
  }));

// An engine keeps for an idle iterator all the storage that its map has outgrown, so holding one would leak.
test("a sender lets go of its iterator over the game's map within 256 captures", () => {
  const sender = new SnapshotSender(Units), units = new Map();
  let iterators = 0;
  units.keys = () => (iterators++, Map.prototype.keys.call(units));
  function spawn(ids) {
    for (const id of ids) units.set(id, { x: 0 });
    sender.capture(units, undefined, { changed: { "": ids } });
  }
  spawn([1, 2]), spawn([3, 4]);
  assert.equal(iterators, 1);
  for (const id of range(256, 10)) spawn([id]);
  spawn([5, 6]);
  assert.equal(iterators, 2);
});
