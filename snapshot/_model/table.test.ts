import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { below, seeded } from "../../delta/_testing/random.ts";
import { Baseline } from "./baseline.ts";
import { Packet } from "./packet.ts";
import { Schema } from "./schema.ts";
import { Entry, Table } from "./table.ts";
import { zeroOf } from "./value.ts";

test("a schema numbers its contexts as the specification's example does", () => {
  const Player = t.object({ at: t.vec2({ step: 1 }), name: t.string() });
  const { tables, statistics } = new Schema(t.object({ time: t.int(), players: t.map(t.int(), Player) }));
  const [world, players] = tables;
  assert.deepEqual([world.context, players.context, players.map.context], [6, 21, 36]);
  assert.equal(players.layout.fields[0].context, 52);
  assert.equal(statistics.priors.firstColumn, 68);
  assert.equal(players.layout.columnOf(1), 68 + 3 * 115);
});

test("a table keeps its entries in order of arrival, and those that changed lately active", () => {
  const schema = new Schema(t.map(t.int(), t.int())), layout = schema.tables[1];
  for (let seed = 0; seed < 20; seed++) {
    const random = seeded(seed), table = new Table(layout), baseline = new Baseline([table], schema.statistics.clone());
    const entries = Array.from({ length: 12 }, (_, key) => new Entry(table, key));
    // By key, in order of arrival: the packet of the last change.
    const changedAt = new Map();
    for (let seq = 1; seq < 50; seq++) {
      const packet = new Packet().reset(seq, seq, false, true);
      for (const key of new Set([0, 1, 2].map(() => below(random, 12)))) {
        const roll = changedAt.has(key) ? random() : 0;
        if (roll < 0.4) changedAt.delete(key);
        if (roll < 0.2) packet.spawn(entries[key], zeroOf(layout.layout), 0);
        else if (roll < 0.4) packet.remove(entries[key]);
        else packet.updates.add(entries[key], zeroOf(layout.layout), undefined);
        if (roll < 0.2 || roll >= 0.4) changedAt.set(key, seq);
      }
      baseline.commit(packet);
      const keys = [...changedAt.keys()];
      assert.deepEqual(table.entries.map(({ key }) => key), keys);
      assert.deepEqual(table.active.map(({ key }) => key), keys.filter((key) => seq - changedAt.get(key) < 4));
      keys.forEach((key, rank) => assert.equal(table.rankOf(entries[key]), rank));
      assert.equal(table.size, keys.length);
    }
  }
});
