import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { seeded } from "../../delta/_testing/random.ts";
import { pair, randomRoom } from "../_testing/pair.ts";
import { BandwidthReport } from "../report/mod.ts";

const World = t.object({ units: t.map(t.int(), t.object({ noise: t.int(), calm: t.int(), name: t.string() })) });
const totalOf = (report) => report.rows().reduce((sum, row) => sum + row.bitsPerTick, 0) * report.ticks;
const bitsOf = (report, path) => report.rows().find((row) => row.path === path)?.bitsPerTick ?? 0;
const assertNear = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-6, `${actual} is not ${expected}`);

function units(count, random) {
  const unit = (id) => [id, { noise: Math.floor(random() * 65536), calm: 3, name: "unit" }];
  return { units: new Map(Array.from({ length: count }, (_, id) => unit(id))) };
}

test("rows add up to the packets of random worlds, refused ones included", () => {
  for (let seed = 0; seed < 60; seed++) {
    const { type, options, play } = randomRoom(seed), report = new BandwidthReport(type, options);
    let bits = 0, refused = 0;
    play(25, (packet, isApplied) => {
      report.add(packet);
      bits += packet.length * 8;
      if (!isApplied) refused += packet.length * 8;
    });
    assertNear(totalOf(report), bits);
    assertNear(bitsOf(report, "(refused)") * report.ticks, refused);
    assertNear(report.rows().reduce((sum, row) => sum + row.share, 0), 1);
    assert.ok(report.rows().every((row) => row.bitsPerTick > 0), `seed ${seed}`);
  }
});

test("bits go to spawns at first, and then to the field that changes", () => {
  const { send } = pair(World), report = new BandwidthReport(World), random = seeded(1);
  report.add(send(units(20, random)));
  assert.equal(report.rows()[0].path, "units (spawns)");
  assert.equal(bitsOf(report, "units.noise"), 0);

  report.reset();
  assert.deepEqual(report.rows(), []);
  for (let tick = 0; tick < 100; tick++) report.add(send(units(20, random)));
  const perUnit = bitsOf(report, "units.noise") / 20;
  assert.ok(perUnit > 16 && perUnit < 20, `16 random bits took ${perUnit}`);
  assert.ok(bitsOf(report, "units.calm") < 10);
  assert.equal(bitsOf(report, "units (spawns)"), 0);
  assert.ok(bitsOf(report, "units (bookkeeping)") > 0);
  assert.ok(bitsOf(report, "(headers)") > 16 && bitsOf(report, "(headers)") < 32);
});

test("the way to the entities of a partial packet is bookkeeping", () => {
  const { send } = pair(World, { ordered: true, maxBytes: 60 }), report = new BandwidthReport(World);
  const random = seeded(2);
  for (let tick = 0; tick < 30; tick++) report.add(send(units(50, random)));
  assert.ok(bitsOf(report, "(bookkeeping)") > 0);
});

test("a late joiner's handover counts as headers", () => {
  const { sender, send } = pair(World), report = new BandwidthReport(World), random = seeded(3);
  for (let tick = 0; tick < 20; tick++) send(units(5, random));
  const late = sender.connect({ ordered: true });
  let bits = 0;
  for (let tick = 0; tick < 300; tick++) {
    send(units(5, random));
    const packet = late.encode();
    report.add(packet);
    bits += packet.length * 8;
  }
  assertNear(totalOf(report), bits);
  assert.equal(bitsOf(report, "(refused)"), 0);
  assert.ok(bitsOf(report, "units.noise") < 5 * 20);
});

test("lastPacket() adds up to each packet, and every row has a path", () => {
  for (let seed = 0; seed < 20; seed++) {
    const { type, options, play } = randomRoom(seed), report = new BandwidthReport(type, options);
    play(25, (packet) => {
      report.add(packet);
      assertNear(report.lastPacket().reduce((sum, row) => sum + row.bits, 0), packet.length * 8);
      assert.ok(report.lastPacket().every((row) => typeof row.path === "string"), `seed ${seed}`);
    });
  }
});

test("a run of still fields counts with the first of them", () => {
  const Row = t.object({ moving: t.int(), still: t.int(), alsoStill: t.int() });
  const { send } = pair(Row), report = new BandwidthReport(Row);
  for (let tick = 0; tick < 20; tick++) report.add(send({ moving: tick ** 3, still: 1, alsoStill: 2 }));
  assert.deepEqual(report.lastPacket().map((row) => row.path).filter((path) => path[0] !== "("), ["moving", "still"]);
});

test("messages and transfers have rows of their own", () => {
  const options = { messages: { chat: t.string() } }, report = new BandwidthReport(World, options);
  const { sender, send } = pair(World, { ordered: true, maxBytes: 100 }, options), random = seeded(5);
  const name = Array.from({ length: 300 }, () => Math.floor(random() * 36).toString(36)).join("");
  sender.broadcast("chat", "good game");
  for (let tick = 0; tick < 10; tick++) report.add(send({ units: new Map([[1, { noise: 0, calm: 0, name }]]) }));
  assert.ok(bitsOf(report, "(messages)") * report.ticks > 9 * 8);
  assert.ok(bitsOf(report, "(transfers)") * report.ticks > 300 * 5);
});

test("skipped ticks lower the mean", () => {
  const { send } = pair(World), report = new BandwidthReport(World), random = seeded(4);
  for (const tick of [100, 103, 106]) report.add(send(units(1, random), tick));
  assert.equal(report.ticks, 7);
});

test("junk is refused, and what is no bytes is an error", () => {
  const report = new BandwidthReport(World);
  report.add(new Uint8Array(0));
  report.add(Uint8Array.of(1, 2, 255, 4).buffer);
  assert.deepEqual(report.rows(), [{ path: "(refused)", bitsPerTick: 32, share: 1 }]);
  assert.throws(() => report.add("packet"), /expected a Uint8Array/);
});

test("table() lines up, and keeps a field's name as text", () => {
  const Odd = t.object({ "a|b\n\x1b": t.int() }), report = new BandwidthReport(Odd);
  assert.match(report.table(), /\(total\) +\| +0\.0 \| +0\.0%/);
  report.add(pair(Odd).send({ "a|b\n\x1b": 500 }));
  const lines = report.table().split("\n");
  assert.equal(lines.length, 6);
  assert.equal(new Set(lines.map((line) => line.length)).size, 1);
  assert.ok(lines.some((line) => /^\| a\\\|b +\|/.test(line)));
});
