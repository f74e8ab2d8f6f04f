import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import * as bitecs from "bitecs";
import { below } from "../../delta/_testing/random.ts";
import { Client, eachSeed, routesWith, runUntil } from "../_testing/client.ts";
import { range } from "../_testing/world.ts";
import { SnapshotSender } from "../mod.ts";
import { fromColumns, intoColumns } from "./mod.ts";

const Units = t.map(t.int(), t.object({ serial: t.int(), x: t.float({ step: 1 }) }));

function newWorld(hasVersions) {
  const ids = bitecs.createEntityIndex(hasVersions ? bitecs.withVersioning(8) : undefined);
  const world = bitecs.createWorld(ids), Unit = { serial: new Int32Array(200), x: new Float32Array(200) };
  const index = (id) => hasVersions ? bitecs.getId(ids, id) : id;
  function add() {
    const id = bitecs.addEntity(world);
    bitecs.addComponent(world, id, Unit);
    return id;
  }
  const all = () => bitecs.query(world, [Unit]);
  const rows = () => new Map(Array.from(all(), (id) => [Unit.serial[index(id)], Unit.x[index(id)]]));
  return { world, Unit, index, add, all, rows, remove: (id) => bitecs.removeEntity(world, id) };
}

/** Each entity has a serial number of its own, which tells the test who is who. */
function game(hasVersions, route) {
  const server = newWorld(hasVersions), local = newWorld(false), despawned = [], serials = new Map();
  const sender = new SnapshotSender(Units), client = new Client(sender, Units, route);
  bitecs.observe(server.world, bitecs.onRemove(server.Unit), (id) => despawned.push(id));
  const options = hasVersions ? { index: server.index } : { despawned: () => despawned.splice(0) };
  const state = fromColumns(Units, server.Unit, server.all, options);
  intoColumns(client.receiver, "", local.Unit, {
    allocate: local.add,
    onSpawn: (id) => serials.set(id, local.Unit.serial[local.index(id)]),
    onDespawn: (id) => (serials.delete(id), local.remove(id)),
    onError: (error) => client.errors.push(error),
  });
  client.check = () => {
    for (const [id, serial] of serials) assert.equal(local.Unit.serial[local.index(id)], serial, "one became another");
  };
  let count = 0;
  function spawn() {
    const id = server.add();
    server.Unit.serial[server.index(id)] = ++count;
    return id;
  }
  const isSame = () => String([...local.rows()].sort()) === String([...server.rows()].sort());
  return { server, sender, client, state, spawn, settle: () => runUntil(sender, client, () => state, isSame) };
}

for (const hasVersions of [false, true]) {
  const ids = hasVersions ? "versioned ids" : "ids that are used again at once";
  for (const [name, route] of routesWith(60)) {
    test(`with bitECS's ${ids}, each entity spawns and despawns as itself on ${name}`, () =>
      eachSeed(4, (random, seed) => {
        const view = seed % 2 ? undefined : { "": { visible: () => true } };
        const { server, sender, client, state, spawn, settle } = game(hasVersions, { ...route, view, seed });
        for (const _ of range(12)) spawn();
        for (const now of range(100)) {
          const changed = [], anyOne = () => server.all()[below(random, server.all().length)];
          // With versions, bitECS 0.4.0 loses track of its own ids unless the newest goes first.
          const victim = hasVersions ? () => bitecs.getAllEntities(server.world).at(-1) : anyOne;
          for (const _ of range(below(random, 3))) changed.push(victim()), server.remove(changed.at(-1));
          while (server.all().length < 11 + now % 2) changed.push(spawn());
          changed.push(anyOne());
          server.Unit.x[server.index(changed.at(-1))] = now;
          sender.capture(state, undefined, seed > 2 ? { changed: { "": changed } } : {});
          if (seed % 3 === 0 && now % 40 === 39) client.connection.resync();
          if (random() < 0.8) client.step();
        }
        settle();
        assert.deepEqual(client.errors, []);
      }));
  }
}

test("a despawn counts though its capture fails", () => {
  const { server, sender, state, spawn, settle } = game(false, { ordered: true }), id = spawn();
  settle();
  server.remove(id);
  assert.equal(spawn(), id);
  server.Unit.x[id] = NaN;
  assert.throws(() => sender.capture(state), t.PackError);
  server.Unit.x[id] = 1;
  settle();
});

test("a client's own ids may have versions", () => {
  const local = newWorld(true), sender = new SnapshotSender(Units), client = new Client(sender, Units, {});
  const options = { allocate: local.add, index: local.index, onDespawn: local.remove };
  const sink = intoColumns(client.receiver, "", local.Unit, options);
  for (const serial of [1, 2, 3]) sender.capture(new Map([[serial, { serial, x: 4 }]])), client.step();
  assert.deepEqual([local.rows(), sink.ids.get(3) > 2 ** 24], [new Map([[3, 4]]), true]);
});

test("all of a packet's ids are allocated before any onSpawn", () => {
  const Nodes = t.map(t.int(), t.object({ next: t.int() })), sender = new SnapshotSender(Nodes), next = [], found = [];
  const client = new Client(sender, Nodes, {});
  const sink = intoColumns(client.receiver, "", { next }, {
    allocate: (id) => id + 10,
    onSpawn: (id) => found.push(sink.ids.get(next[id])),
  });
  sender.capture(new Map([[1, { next: 2 }], [2, { next: 1 }]]));
  client.step();
  assert.deepEqual(found, [12, 11]);
});
