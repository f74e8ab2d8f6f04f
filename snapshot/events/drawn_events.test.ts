import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { seeded } from "../../delta/_testing/random.ts";
import { pair, randomRoom } from "../_testing/pair.ts";
import { takeOver } from "../_testing/take_over.ts";
import { SnapshotEvents } from "../events/mod.ts";
import { Interpolator } from "../interpolation/mod.ts";

const Ship = t.object({ id: t.int(), x: t.float({ step: 0.1 }) });
const World = t.object({ ships: t.entities(Ship, { key: "id" }) });
const world = (xs) => ({ ships: Object.entries(xs).map(([id, x]) => ({ id: +id, x })) });

function watch(connectOptions, options) {
  const link = pair(World, connectOptions, { messages: { shot: t.int() } }), log = [];
  const interpolator = new Interpolator(link.receiver, options);
  const events = new SnapshotEvents(interpolator, { onError: (error) => log.push(error) });
  events.onAdd("ships", (_, id) => log.push(`+${id}`));
  events.onRemove("ships", (_, id) => log.push(`-${id}`));
  events.onChange("ships.x", (x, previous) => log.push(`${previous}>${x}`));
  events.onMessage("shot", (shot, tick) => log.push(`shot ${shot} at ${tick}`));
  return { ...link, interpolator, events, log, heardAt: (tick) => (interpolator.sample(tick), log.splice(0)) };
}

test("events fire as sample passes their ticks, with values that the sender had", () => {
  for (const ordered of [true, false]) {
    const { send, sender, log, heardAt } = watch({ ordered });
    send(world({ 1: 0 }));
    sender.broadcast("shot", 5);
    for (const xs of [{ 1: 4, 2: 0 }, { 1: 8, 2: 0 }, { 2: 0 }]) send(world(xs));
    assert.deepEqual(log, []);
    assert.deepEqual([0, 0.9, 1, 1.5, 2.9, 3].map(heardAt), [["+1"], [], ["+2", "0>4", "shot 5 at 1"], [], ["4>8"], [
      "-1",
    ]]);
  }
});

test("callbacks get the very objects that are drawn", () => {
  const { send, events, interpolator } = watch(), seen = [];
  for (const on of ["onAdd", "onChange", "onRemove"]) events[on]("ships", (ship) => seen.push(ship));
  for (const xs of [{ 1: 0 }, { 1: 4 }, {}]) send(world(xs));
  const [drawn] = interpolator.sample(0.5).ships;
  interpolator.sample(2);
  assert.deepEqual(seen.map((ship) => ship === drawn), [true, true, true]);
});

test("a frame that passes several ticks, or a hidden tab, misses no event", () => {
  for (const history of [64, 4]) {
    const { send, sender, heardAt } = watch(undefined, { history }), expected = [];
    for (let tick = 0; tick < 20; tick++) {
      sender.broadcast("shot", tick);
      send(world({ [tick]: 0 }));
      expected.push(...tick ? [`-${tick - 1}`] : [], `+${tick}`, `shot ${tick} at ${tick}`);
    }
    assert.deepEqual(heardAt(19), expected);
  }
});

test("a message that comes after its tick was drawn fires with the next frame, and once", () => {
  const { send, encode, sender, ack, heardAt } = watch({});
  send(world({}));
  sender.broadcast("shot", 1);
  encode(world({}));
  const heard = [];
  for (let tick = 2; tick < 30; tick++) send(world({})), ack(), heard.push(...heardAt(tick), ...heardAt(tick - 5));
  assert.deepEqual(heard, ["shot 1 at 1"]);
});

test("a new sender, of any type, fires only what differs, and the old one's last messages", () => {
  for (
    const type of [World, t.object({ ships: t.entities(t.object({ id: t.int(), x: t.float64() }), { key: "id" }) })]
  ) {
    const { send, sender, receiver, heardAt } = watch();
    send(world({ 1: 0, 2: 0, 3: 0 }), 100);
    heardAt(100);
    sender.broadcast("shot", 5);
    send(world({ 1: 0, 2: 0 }), 101);
    takeOver(receiver, type)(world({ 1: 0, 4: 0 }));
    assert.deepEqual(heardAt(100.5).sort(), ["+4", "-2", "-3", "shot 5 at 101"]);
  }
});

test("a callback may sample or receive", () => {
  const { send, events, interpolator, log, heardAt } = watch();
  events.onAdd("ships", (_, id) => {
    log.push(interpolator.sample(0).ships.length);
    if (id === 2) send(world({ 1: 8, 2: 0, 3: 0 }));
  });
  for (const xs of [{ 1: 0 }, { 1: 4, 2: 0 }]) send(world(xs));
  assert.deepEqual(heardAt(1), ["+1", 1, "+2", 2, "0>4"]);
  assert.deepEqual(heardAt(2), ["+3", 3, "4>8"]);
});

test("create makes one object for each entity, wherever it is, and in an initial world too", () => {
  const made = [], create = () => made[made.push({ isSprite: true }) - 1];
  const Sprite = t.object({ id: t.int(), x: t.float64() }, { create }), sprite = (id) => ({ id, x: id });
  const kinds = [
    [t.map(t.int(), Sprite), (ids) => new Map(ids.map((id) => [id, sprite(id)]))],
    [t.entities(Sprite, { key: "id" }), (ids) => ids.map(sprite)],
    [t.array(Sprite), (ids) => ids.map(sprite)],
    [t.record(t.optional(Sprite)), (ids) => ({ ...ids.map(sprite) })],
    [t.record(t.union("kind", { a: Sprite })), (ids) => ({ ...ids.map((id) => ({ kind: "a", ...sprite(id) })) })],
    [t.record(t.object({ crew: t.array(Sprite) })), (ids) => ({ boat: { crew: ids.map(sprite) } })],
  ];
  kinds.forEach(([type, stateOf], kind) => {
    const initial = stateOf([1, 2]);
    made.length = 0;
    const { send, receiver } = pair(type, undefined, { initial }), interpolator = new Interpolator(receiver);
    new SnapshotEvents(interpolator);
    send(stateOf([1, 2, 3]));
    const drawn = interpolator.sample(0);
    assert.deepEqual(made.map(({ id }) => id), [1, 2, 3], `kind ${kind}`);
    assert.deepEqual(receiver.state, stateOf([1, 2, 3]));
    const text = JSON.stringify(drawn instanceof Map ? [...drawn] : drawn);
    assert.equal(text.match(/isSprite/g).length, 3);
  });
});

test("over random types and links, the events alone keep a copy of the drawn world right", () => {
  for (let seed = 0; seed < 60; seed++) {
    const { receiver, type, entityType, play } = randomRoom(seed), random = seeded(seed), errors = [];
    const interpolator = new Interpolator(receiver, { history: 6, extrapolate: seed % 4 ? 0 : 2 });
    const events = new SnapshotEvents(interpolator, { onError: (error) => errors.push(error) });
    const drawn = new Map(), copies = new Map();
    const keep = ({ field }, id) => copies.set(id, { field: entityType.snap(field) });
    events.onAdd("entities", (entity, id) => (assert.ok(!drawn.has(id)), drawn.set(id, entity), keep(entity, id)));
    events.onRemove(
      "entities",
      (entity, id) => (assert.equal(drawn.get(id), entity), drawn.delete(id), copies.delete(id)),
    );
    events.onChange("entities", (entity, id) => (assert.equal(drawn.get(id), entity), keep(entity, id)));
    play(30, () => {
      if (random() < 0.6) return;
      const { entities } = interpolator.sample(receiver.tick + 1 - random() * 5);
      assert.ok(entities.size === drawn.size && [...entities].every(([id, entity]) => drawn.get(id) === entity));
    });
    interpolator.sample(receiver.tick);
    assert.deepEqual(errors, [], `seed ${seed}`);
    assert.ok(type.equals({ ...receiver.state, entities: copies }, receiver.state), `seed ${seed}`);
  }
});
