import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { below, seeded } from "../../delta/_testing/random.ts";
import { pair } from "../_testing/pair.ts";
import { fromColumns, intoColumns } from "../ecs/mod.ts";
import { Interpolator } from "../interpolation/mod.ts";

const MOODS = ["calm", "angry"];
const Unit = t.object({
  at: t.vec2({ step: 0.25 }),
  health: t.int({ min: 0, max: 1000 }),
  alive: t.bool(),
  mood: t.enum(MOODS),
  size: t.enum([10, 20]),
  name: t.string(),
  route: t.array(t.int()),
});
const Units = t.map(t.int(), Unit), World = t.object({ units: Units, round: t.int() });

const newColumns = (length) => ({
  at: { x: new Float32Array(length), y: [] },
  health: new Int16Array(length),
  alive: new Uint8Array(length),
  mood: new Uint8Array(length),
  size: new Uint8Array(length),
  name: [],
  route: [],
});

function put(columns, id, { at, mood, ...rest }) {
  Object.entries(rest).forEach(([key, value]) => columns[key][id] = value);
  columns.at.x[id] = at.x;
  columns.at.y[id] = at.y;
  columns.mood[id] = MOODS.indexOf(mood);
}

function take({ at, health, alive, mood, size, name, route }, id) {
  const rest = { health: health[id], size: size[id], name: name[id], route: route[id] };
  return { at: { x: at.x[id], y: at.y[id] }, alive: alive[id] === 1, mood: MOODS[mood[id]], ...rest };
}

const unit = (n) => ({
  at: { x: n / 4, y: -n },
  health: n,
  alive: n % 2 === 1,
  mood: MOODS[n >> 1 & 1],
  size: n & 4 ? 10 : 20,
  name: `unit ${n % 3}`,
  route: [n % 5, 9].slice(n % 3),
});
const world = (numbers) => ({ round: 0, units: new Map(Object.entries(numbers).map(([id, n]) => [+id, unit(n)])) });

function receiveInto(columns, options = {}, link = pair(World)) {
  const log = [];
  const sink = intoColumns(link.receiver, "units", columns, {
    onSpawn: (id, serverId) => log.push(`+${serverId} as ${id} with ${columns.health[id]}`),
    onDespawn: (id, serverId) => log.push(`-${serverId} as ${id}`),
    onError: (error) => log.push(error.message),
    ...options,
  });
  return { ...link, sink, heard: () => log.splice(0) };
}

test("columns give the bytes of a Map, and arrive as its values, on every kind of link", () => {
  const view = { units: { visible: (_, id) => id % 4 > 0 } };
  for (const options of [{ ordered: true }, {}, { maxBytes: 90, view }]) {
    const random = seeded(1), state = world({}), sent = newColumns(30), received = newColumns(30);
    const units = fromColumns(Units, sent, () => Uint32Array.from(state.units.keys()));
    const plain = pair(World, options), ecs = receiveInto(received, {}, pair(World, options));
    for (let tick = 0; tick < 150; tick++) {
      for (let edits = 0; edits < 6; edits++) {
        const id = below(random, 30);
        if (random() < 0.2) state.units.delete(id);
        else put(sent, id, state.units.set(id, unit(1 + below(random, 999))).get(id));
      }
      if (tick % 40 === 0) plain.connection.resync(), ecs.connection.resync();
      const packet = ecs.encode({ ...state, units });
      assert.deepEqual(packet, plain.encode(state));
      if (!options.ordered && random() < 0.3) continue;
      for (const link of [plain, ecs]) assert.ok(link.receiver.receive(packet)), tick % 3 || link.ack();
      const stored = new Map([...ecs.sink.ids.keys()].map((id) => [id, take(received, id)]));
      assert.deepEqual(stored, plain.receiver.state.units);
      assert.equal(ecs.receiver.state.units.size, 0);
    }
  }
});

test("a capture that fails names the path and the entity, and loses nothing", () => {
  for (
    const [spoil, message] of [
      [(c) => c.at.x[2] = NaN, /units\[2\]\.at\.x: expected a number within.*got NaN/],
      [(c) => c.at.y[2] = "1", /units\[2\]\.at\.y: expected a number, got "1"/],
      [(c) => c.health[2] = 1001, /units\[2\]\.health: expected an integer from 0 to 1000, got 1001/],
      [(c) => c.mood[2] = 2, /units\[2\]\.mood: expected an index below 2, got 2/],
      [(c) => c.size[2] = 1, /units\[2\]\.size: expected one of/],
      [(c) => delete c.name[2], /units\[2\]\.name: expected a string/],
      [(c) => c.alive = new Uint8Array(2), /units\[2\]: the column "units.alive" has length 2, too short for id 2/],
      [(c) => delete c.at, /column "units.at.x": expected a typed array.*got nothing/],
      [(_, ids) => ids.push(1), /units\[1\]: expected each key once/],
      [(_, ids) => ids.push(-1), /units\[-1\]: its id must be a whole number from 0/],
      [(_, __, state) => state.round = 0.5, /round: expected a safe integer/],
    ]
  ) {
    const columns = {}, ids = [], state = {}, { send, receiver } = pair(World);
    const fill = (n) => {
      Object.assign(columns, newColumns(3));
      ids.splice(0, 9, 1, 2);
      for (const id of ids) put(columns, id, unit(n));
      state.round = 0;
    };
    fill(1);
    state.units = fromColumns(Units, columns, () => ids);
    send(state);
    fill(2);
    spoil(columns, ids, state);
    assert.throws(() => send(state), message);
    fill(2);
    send(state);
    assert.deepEqual(receiver.state, world({ 1: 2, 2: 2 }));
  }
});

test("server ids map to the client's own, and a freed one can be used in the same packet", () => {
  const columns = newColumns(2), free = [1, 0];
  const { send, sink, heard } = receiveInto(columns, { allocate: () => free.pop(), onDespawn: (id) => free.push(id) });
  send(world({ 5000: 1, 7000: 2 }));
  send(world({ 7000: 3, 9000: 4 }));
  assert.deepEqual(heard(), ["+5000 as 0 with 1", "+7000 as 1 with 2", "+9000 as 0 with 4"]);
  assert.deepEqual(sink.ids, new Map([[7000, 1], [9000, 0]]));
  assert.deepEqual([take(columns, 0), take(columns, 1)], [unit(4), unit(3)]);
});

test("an id that does not fit is reported once, and waits until the columns grow", () => {
  const columns = newColumns(2), { send, sink, heard } = receiveInto(columns);
  send(world({ 8: 1 }));
  send(world({ 8: 2 }));
  assert.deepEqual(heard(), [
    'Cannot store entity 8: the column "units.at.x" has length 2, too short for id 8. Make it longer, or pass the option index if ids hold a version',
  ]);
  assert.deepEqual(sink.waiting, [8]);
  Object.assign(columns, newColumns(9));
  send(world({ 8: 2 }));
  assert.deepEqual([heard(), sink.waiting, take(columns, 8)], [["+8 as 8 with 2"], [], unit(2)]);
});

test("a value that its column would wrap is reported, and not written", () => {
  const columns = { ...newColumns(1), health: new Uint8Array(1) }, { send, sink, heard } = receiveInto(columns);
  send(world({ 0: 7 }));
  send(world({ 0: 300 }));
  assert.match(heard()[1], /entity 0: the Uint8Array of "units.health" cannot hold 300/);
  assert.deepEqual([columns.health[0], sink.waiting], [7, [0]]);
  send(world({ 0: 9 }));
  assert.deepEqual([columns.health[0], sink.waiting, heard()], [9, [], []]);
});

test("entities that are there move in at once, and a key packet spawns none again", () => {
  const link = pair(World, { ordered: true }, { initial: world({ 0: 1, 1: 2 }) }), columns = newColumns(2);
  const { send, heard } = receiveInto(columns, {}, link);
  assert.deepEqual([heard(), link.receiver.state.units.size], [["+0 as 0 with 1", "+1 as 1 with 2"], 0]);
  send(world({ 1: 5 }));
  assert.deepEqual(heard(), ["-0 as 0"]);
  link.connection.resync();
  send(world({ 1: 5 }));
  assert.deepEqual([heard(), take(columns, 1)], [[], unit(5)]);
});

test("a callback that throws stops no other spawn", () => {
  const columns = newColumns(2), { send, heard } = receiveInto(columns, { onSpawn: (id) => assert.fail(`no ${id}`) });
  send(world({ 0: 1, 1: 2 }));
  assert.deepEqual([heard(), [...columns.health]], [["no 0", "no 1"], [1, 2]]);
});

test("an interpolator still sees the entities", () => {
  const link = pair(World), interpolator = new Interpolator(link.receiver, { blend: ["units.health"] });
  receiveInto(newColumns(1), {}, link);
  for (const n of [10, 20]) link.send(world({ 0: n }));
  assert.equal(interpolator.sample(0.5).units.get(0).health, 15);
  assert.equal(new Interpolator(link.receiver).sample(1).units.get(0).health, 20);
});

test("a wrong set-up is refused at once", () => {
  assert.throws(() => fromColumns(Unit, newColumns(1), () => []), /the type of the map/);
  assert.throws(() => fromColumns(Units, newColumns(1), [0]), /ids to be a function/);
  assert.throws(() => receiveInto({ ...newColumns(1), name: new Uint8Array(1) }), /"units.name": expected a plain/);
  assert.throws(() => receiveInto(newColumns(1), {}, receiveInto(newColumns(1))), /does that already/);
  assert.throws(() => intoColumns(pair(t.map(t.int(), World)).receiver, "units", {}), /exactly once/);
  const other = fromColumns(t.map(t.int(), t.int()), [], () => []);
  assert.throws(() => pair(World).send({ round: 0, units: other }), /the very type/);
});
