import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { assertRefused, hex, unhex } from "./_testing/packers.ts";
import { allowlist, definePacket } from "./mod.ts";

test("a declared point is the same 13 bytes as a hand-written one", () => {
  const Point = definePacket({ versions: { 1: t.object({ x: t.float32(), y: t.float32(), z: t.float32() }) } });
  assert.equal(hex(Point.encode({ x: 1, y: 2, z: 3 })), "010000803f0000004000004040");
  assert.deepEqual(Point.decode(unhex("010000803f0000004000004040")), { x: 1, y: 2, z: 3 });
});

test("a refusal has the path of the field at fault", () => {
  const team = (health, maxLength) =>
    definePacket({ versions: { 1: t.object({ team: t.array(t.object({ health }), { maxLength }) }) } });
  const bytes = team(t.int({ min: 0, max: 127 }), 9).encode({ team: [{ health: 5 }, { health: 120 }] });
  assertRefused(team(t.int({ min: 0, max: 100 }), 9).inspect(bytes), "out-of-range", undefined, ["team", 1, "health"]);
  assertRefused(team(t.int({ min: 0, max: 127 }), 1).inspect(bytes), "over-limit", undefined, ["team"]);
});

test("a huge count with no body is refused at once", () => {
  const text = { pack() {}, unpack: (reader) => reader.readString() };
  assertRefused(definePacket({ versions: { 1: text } }).inspect(unhex("01ffffffff07")), "too-short", 48);
});

test("a raw baseline and a decoded one match, whatever their order and sign", () => {
  const Body = t.object({ x: t.float({ step: 0.01 }), turn: t.quaternion({ step: 0.001, layout: "array" }) });
  const World = t.map(t.string(), Body);
  const Bodies = definePacket({ versions: { 1: World } });
  let sent, received;
  for (let tick = 0; tick < 200; tick++) {
    const sign = tick % 3 ? 0.5 : -0.5;
    const body = { x: tick * 0.004, turn: [sign + (tick % 5 - 2) * 0.0002, -sign, sign, -sign] };
    const world = new Map((tick % 2 ? ["a", "b"] : ["b", "a"]).map((name) => [name, body]));
    received = Bodies.decode(Bodies.encode(world, { baseline: sent }), { baseline: received });
    assert.deepEqual(received, World.snap(world));
    sent = world;
  }
});

test("a baseline that the sender changed in place is refused", () => {
  const Lists = definePacket({ versions: { 1: t.array(t.array(t.int())) } });
  const lists = [[1]];
  const baseline = Lists.decode(Lists.encode(lists));
  lists[0].push(2);
  assertRefused(Lists.inspect(Lists.encode(lists, { baseline: lists }), { baseline }), "wrong-baseline");
});

test("deltas go on past skipped entries if the baseline is the value as sent", () => {
  const Face = definePacket({ versions: { 1: t.map(t.int(), t.int()) } }).guard(allowlist([1]));
  const first = new Map([[1, 10], [9, 90]]);
  const { value, sent } = Face.inspect(Face.encode(first));
  const delta = Face.encode(new Map([[1, 11], [9, 91]]), { baseline: first });
  assert.deepEqual(Face.decode(delta, { baseline: sent }), new Map([[1, 11]]));
  assert.deepEqual(sent, first);
  assertRefused(Face.inspect(delta, { baseline: value }), "wrong-baseline");
});

test("an old version's delta gives what its whole packet would", () => {
  const Point = definePacket({
    versions: { 1: t.object({ x: t.int() }), 2: t.object({ x: t.int(), y: t.int() }) },
    upgrades: { 1: (old) => ({ y: 0, ...old }) },
  });
  const delta = Point.encode({ x: 1 }, { version: 1, baseline: { x: 1 } });
  assert.deepEqual(Point.decode(delta, { baseline: { x: 1, y: 99 } }), { x: 1, y: 0 });
});

test("a guard of fields refuses a value that has none, instead of passing it", () => {
  const Entry = t.object({ index: t.int() });
  for (
    const [type, value] of [[t.array(Entry), [{ index: 9 }]], [t.map(t.int(), Entry), new Map([[0, { index: 9 }]])], [
      t.int(),
      9,
    ]]
  ) {
    const packet = definePacket({ versions: { 1: type } }).guard({ index: allowlist([1]) });
    assert.match(packet.inspect(packet.encode(value)).message, /Only objects have a field index/);
  }
});

test("a guard of fields keeps a tuple an array, and takes no inherited member for a field", () => {
  const type = t.object({ pair: t.tuple([t.int(), t.array(t.int())]), constructor: t.optional(t.int()) });
  const packet = definePacket({ versions: { 1: type } }).guard({
    pair: { 1: allowlist([1]) },
    constructor: allowlist([1]),
  });
  assert.deepEqual(packet.decode(packet.encode({ pair: [5, [1, 9]] })), { pair: [5, [1]] });
});
