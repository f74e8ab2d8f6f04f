import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { seeded } from "../../delta/_testing/random.ts";
import { pair, randomRoom } from "../_testing/pair.ts";
import { mapOf, range } from "../_testing/world.ts";
import { Interpolator, Rewind } from "../interpolation/mod.ts";
import { SnapshotSender } from "../mod.ts";

const Ship = t.object({ id: t.int(), x: t.float({ step: 0.1 }), life: t.int() });
const World = t.object({ wind: t.float64(), ships: t.entities(Ship, { key: "id" }), rocks: t.record(t.int()) });
const worldAt = (tick) => ({
  wind: tick,
  ships: range(3, tick >> 2).map((id) => ({ id, x: tick * 1.01 + id, life: tick >> 3 })),
  rocks: { big: 1 },
});

test("it gives what a client draws, by the same options", () => {
  const { sender, receiver, send } = pair(World), options = { stepOn: ["ships.life"], extrapolate: 1 };
  const rewind = new Rewind(sender, options), interpolator = new Interpolator(receiver, options);
  for (let tick = 0; tick < 100; tick++) {
    send(worldAt(tick));
    for (const at of [tick - 2.25, tick + 0.5]) assert.deepEqual(rewind.sample(at), interpolator.sample(at));
  }
});

test("it holds only the entities asked for, as they were then", () => {
  const sender = new SnapshotSender(World), rewind = new Rewind(sender);
  for (let tick = 0; tick < 8; tick++) sender.capture(worldAt(tick));
  assert.deepEqual(rewind.sample(1.5, { ships: [0, 3, 99] }), {
    wind: 1.5,
    ships: [{ id: 0, x: 1.5, life: 0 }],
    rocks: {},
  });
  assert.deepEqual(rewind.sample(4, { ships: new Set([0, 3]) }).ships, [{ id: 3, x: 7, life: 0 }]);
  assert.deepEqual(rewind.sample(4, { rocks: ["big"] }), { wind: 4, ships: [], rocks: { big: 1 } });
  assert.equal(rewind.sample(4).ships.length, 3);
});

test("it touches no entity that was not asked for", () => {
  let made = 0;
  const sender = new SnapshotSender(t.map(t.int(), t.object({ x: t.float64() }, { create: () => (made++, {}) })));
  const rewind = new Rewind(sender);
  for (const x of [0, 2]) sender.capture(mapOf(range(1000), () => ({ x })));
  assert.deepEqual(rewind.sample(0.5, { "": [7] }), new Map([[7, { x: 1 }]]));
  assert.equal(made, 1);
});

test("it reaches no further than its history, and follows hints and keys that are taken anew", () => {
  const sender = new SnapshotSender(t.map(t.int(), t.float64())), rewind = new Rewind(sender, { history: 4 });
  for (let tick = 0; tick < 50; tick++) {
    sender.capture(new Map([[tick % 10, tick]]), tick, { changed: { "": [tick % 10, (tick + 9) % 10] } });
    if (tick % 7 === 0) assert.deepEqual(rewind.sample(tick), new Map([[tick % 10, tick]]));
  }
  assert.deepEqual(rewind.sample(-Infinity), new Map([[6, 46]]));
  assert.deepEqual(rewind.sample(1e9), new Map([[9, 49]]));
});

test("a bad sender, option, tick or path is refused", () => {
  const { sender, receiver } = pair(World);
  assert.throws(() => new Rewind(receiver), /Expected a SnapshotSender/);
  assert.throws(() => new Rewind(sender, { histroy: 3 }), /histroy/);
  assert.throws(() => new Rewind(sender).sample(NaN), /Cannot sample at tick NaN/);
  assert.throws(() => new Rewind(sender).sample(0, { ship: [1] }), /"ship" names no outermost map/);
  assert.throws(() => new Rewind(sender).sample(0, { ships: 1 }), /an array or a set/);
});

test("over random types, a tick gives what the client had then", () => {
  for (let seed = 1; seed < 40; seed++) {
    const { sender, receiver, type, maxBytes, play } = randomRoom(seed), random = seeded(seed), past = [];
    if (maxBytes) continue;
    const rewind = new Rewind(sender);
    play(20, (_, isApplied) => isApplied && past.push([receiver.tick, type.snap(receiver.state)]));
    for (const [tick, state] of past) {
      rewind.sample(random() * 20, { entities: [0, 3] });
      assert.ok(type.equals(state, rewind.sample(tick)), `seed ${seed}, tick ${tick}`);
    }
  }
});
