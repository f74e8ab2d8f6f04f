import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as t from "@tickpack/delta";
import { below } from "../delta/_testing/random.ts";
import { Client, eachSeed, routesWith, runUntil, settle } from "./_testing/client.ts";
import { pair } from "./_testing/pair.ts";
import { LINKS, mapOf, range } from "./_testing/world.ts";
import { SnapshotEvents } from "./events/mod.ts";
import { Interpolator } from "./interpolation/mod.ts";
import { SnapshotSender } from "./mod.ts";

const Body = t.object({ x: t.float({ step: 0.5 }), parts: t.map(t.int(), t.object({ y: t.float({ step: 0.5 }) })) });
const Scene = t.object({
  time: t.float({ step: 1 }),
  bodies: t.map(t.int(), Body),
  wind: t.array(t.float({ step: 1 })),
});
const bodyOf = (x, y = x) => ({ x, parts: new Map([[1, { y }]]) });
const sceneOf = (time, bodies, wind = time) => ({
  time,
  bodies: new Map(Object.entries(bodies).map(([id, body]) => [+id, body])),
  wind: [wind],
});

for (const [name, route] of routesWith(60)) {
  test(`with onError, a bad entity keeps its last good value and the others go on, on ${name}`, () => {
    for (const view of [undefined, { bodies: { visible: () => true }, "bodies.parts": { visible: () => true } }]) {
      const errors = new Set(),
        sender = new SnapshotSender(Scene, { onError: ({ path }) => errors.add(path.join(".")) });
      const client = new Client(sender, Scene, { ...route, view });
      settle(sender, client, sceneOf(1, { 1: bodyOf(1), 2: bodyOf(1), 3: bodyOf(1) }));
      const bad = sceneOf(2, { 1: bodyOf(NaN, 2), 2: bodyOf(2, Infinity), 3: bodyOf(2), 4: bodyOf(NaN) }, NaN);
      settle(sender, client, bad, sceneOf(2, { 1: bodyOf(1), 2: bodyOf(1), 3: bodyOf(2) }, 1));
      settle(
        sender,
        client,
        sceneOf(NaN, { 1: bodyOf(3), 4: bodyOf(3) }, 3),
        sceneOf(2, { 1: bodyOf(3), 4: bodyOf(3) }, 3),
      );
      assert.deepEqual(errors, new Set(["bodies.1.x", "bodies.2.parts.1.y", "bodies.4.x", "wind.0", "time"]));
    }
  });

  test(`what create or a setter throws goes to onError, and that entity is tried again, on ${name}`, () => {
    let isBroken = false;
    class Sprite {
      #x = 0;
      get x() {
        return this.#x;
      }
      set x(x) {
        if (isBroken && x === 13) throw new Error("setter");
        this.#x = x;
      }
    }
    const Fragile = t.object({ x: t.int() }, { create: () => isBroken ? assert.fail("create") : new Sprite() });
    const World = t.map(t.int(), t.object({ sprites: t.array(Fragile) })), sender = new SnapshotSender(World);
    const client = new Client(sender, World, route),
      worldOf = (...xs) => mapOf(range(xs.length), (id) => ({ sprites: [{ x: xs[id] }] }));
    const shows = (xs) => () => String([...client.state.values()].map(({ sprites }) => sprites[0].x)) === xs;
    runUntil(sender, client, () => worldOf(1, 1), shows("1,1"));
    isBroken = true;
    const next = worldOf(13, 2, 3);
    runUntil(sender, client, () => next, shows("1,2"));
    for (const _ of range(60)) sender.capture(next), client.step();
    isBroken = false;
    runUntil(sender, client, () => next, shows("13,2,3"));
    assert.deepEqual(client.errors.map(({ message }) => message), ["setter", "create"]);
  });
}

for (const [name, link] of LINKS) {
  test(`a getter may use the same type, and post a message, while it is captured on ${name}`, () => {
    const options = { messages: { body: Body } }, [outer, inner] = [0, 1].map(() => pair(Scene, link, options));
    const nosy = {
      x: 1,
      get parts() {
        inner.send(sceneOf(9, { 9: bodyOf(9) }));
        outer.sender.broadcast("body", Body.snap(bodyOf(8)));
        assert.throws(() => outer.sender.capture(sceneOf(0, {})), /during a capture/);
        return bodyOf(1).parts;
      },
    };
    outer.send(sceneOf(1, { 1: nosy, 2: bodyOf(2) }));
    assert.deepEqual(outer.receiver.state, sceneOf(1, { 1: bodyOf(1), 2: bodyOf(2) }));
  });

  test(`collections from another realm are captured on ${name}`, () => {
    const All = t.object({
      map: t.map(t.int(), t.array(t.int())),
      set: t.set(t.int()),
      cells: t.typedArray(Uint8Array),
      record: t.record(t.int()),
      any: t.any(),
    });
    const source =
      "({ map: new Map([[1, [2]]]), set: new Set([3]), cells: Uint8Array.of(4), record: { a: 5 }, any: [new Date(6), new Map()] })";
    const { send, receiver } = pair(All, link);
    send(runInNewContext(source));
    assert.deepEqual(receiver.state, {
      map: new Map([[1, [2]]]),
      set: new Set([3]),
      cells: Uint8Array.of(4),
      record: { a: 5 },
      any: [new Date(6), new Map()],
    });
  });
}

for (const [name, route] of routesWith(70)) {
  for (const isDrawn of [false, true]) {
    test(`events ${isDrawn ? "of the drawn world " : ""}tell of each object once while create throws at random, on ${name}`, () =>
      eachSeed(3, (random, seed) => {
        let isFlaky = true;
        const create = () => isFlaky && random() < 0.15 ? assert.fail("not loaded") : {};
        const Gem = t.object({ n: t.int() }, { create }), Item = t.object({ gems: t.map(t.int(), Gem) }, { create });
        const World = t.map(t.int(), t.object({ x: t.float({ step: 1 }), items: t.array(Item) }, { create }));
        const sender = new SnapshotSender(World), client = new Client(sender, World, { ...route, seed });
        const interpolator = new Interpolator(client.receiver), heard = new Set(), wrong = [];
        const events = isDrawn ? new SnapshotEvents(interpolator, { onError() {} }) : client.events;
        for (const path of ["", "items", "items.gems"]) {
          events.onAdd(path, (object) => heard.has(object) ? wrong.push(`added ${path}`) : heard.add(object));
          events.onRemove(path, (object) => heard.delete(object) || wrong.push(`removed ${path}`));
        }
        const state = new Map(), newItem = () => ({ gems: mapOf(range(below(random, 3)), (n) => ({ n })) });
        for (const x of range(50)) {
          const id = below(random, 4), items = state.get(id)?.items ?? [];
          items.splice(below(random, items.length + 1), below(random, 3), newItem(), newItem());
          items[0].gems.set(below(random, 5), { n: x });
          if (random() < 0.1) state.delete(id);
          else state.set(id, { x, items });
          sender.capture(state), client.step(), interpolator.sample(client.receiver.tick - 0.5);
        }
        isFlaky = false;
        settle(sender, client, state);
        const shown = isDrawn ? interpolator.sample(client.receiver.tick) : client.state;
        const objects = [...shown.values()].flatMap((entity) => [
          entity,
          ...entity.items.flatMap((item) => [item, ...item.gems.values()]),
        ]);
        assert.deepEqual([shown, wrong], [state, []]);
        assert.ok(objects.length === heard.size && objects.every((object) => heard.has(object)));
      }));
  }
}

test("an entity that was shown in part when create threw is right once the server takes the change back", () => {
  const Gem = t.object({ n: t.int() }, { create: () => assert.fail("not loaded") });
  const World = t.map(t.int(), t.object({ name: t.string(), gems: t.array(Gem) }));
  const { receiver, send, ack } = pair(World, {}, { onError() {} });
  const at = (name, gems) => new Map([[1, { name, gems }]]);
  send(at("old", [])), ack();
  send(at("new", [{ n: 1 }]));
  send(at("old", []));
  assert.deepEqual(receiver.state, at("old", []));
});

test("a map, a record or a list may fill one object anew for each key", () => {
  const Unit = t.object({ x: t.int() }), scratch = {}, xs = { a: 1, b: 2, c: 3 }, keys = Object.keys(xs);
  const fill = (id) => Object.assign(scratch, { id, x: xs[id] });
  const withGetters = (target, names) =>
    keys.reduce(
      (into, id, i) => Object.defineProperty(into, names[i], { enumerable: true, get: () => fill(id) }),
      target,
    );
  const access = { get: fill, forEach: (visit) => keys.forEach((id) => visit(fill(id), id)) };
  const worlds = [
    [t.map(t.string(), Unit), Object.assign(new Map(keys.map((id) => [id, {}])), access), (map) => [...map.values()]],
    [t.record(Unit), withGetters({}, keys), Object.values],
    [t.entities(t.object({ id: t.string(), x: t.int() }), { key: "id" }), withGetters([], [0, 1, 2]), (list) => list],
  ];
  for (const [type, world, unitsOf] of worlds) {
    const sender = new SnapshotSender(type), client = new Client(sender, type, { ordered: true });
    for (const options of [undefined, { changed: { "": keys } }, undefined]) {
      for (const id of keys) xs[id] += 10;
      sender.capture(world, undefined, options);
      client.step();
      assert.deepEqual(unitsOf(client.state).map(({ x }) => x), Object.values(xs));
    }
  }
});
