import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, send } from "../_testing/trip.ts";
import * as t from "../mod.ts";

const Entities = t.map(t.int(), t.object({ x: t.float({ step: 0.01 }), name: t.string() }));
const crowd = (count) => new Map(Array.from({ length: count }, (_, id) => [id, { x: id, name: "cube" }]));

test("of 901 entities, the idle ones cost almost nothing", () => {
  const value = crowd(901);
  for (const id of [3, 450, 900]) value.get(id).x += 0.02;
  assert.deepEqual(send(Entities, crowd(901), value), value);
  assert.ok(t.encodeDelta(Entities, crowd(901), value).length <= 8);
});

test("entries come and go, with keys of any size", () => {
  const old = crowd(6), value = crowd(6);
  value.delete(0);
  value.delete(4);
  value.set(-(2 ** 40), { x: 1, name: "far" }).set(77, { x: 2, name: "new" }).get(5).x = 9;
  assert.deepEqual(send(Entities, old, value), value);
  assert.deepEqual(send(Entities, value, new Map()), new Map());
});

test("the order of insertion makes no difference to either side", () => {
  const cases = [
    [t.int(), [3, 1, 2]],
    [t.string(), ["b", "", "a"]],
    [t.bigint(), [10n, -1n, 9n]],
    [t.enum(["z", "a", "m"]), ["m", "z", "a"]],
    [t.float({ step: 0.5 }), [1.1, -2, 0.4]],
    [t.float32(), [-1e-60, NaN, 1e-30]],
    [t.vec2({ step: 1 }), [{ x: 1, y: 2 }, { x: 0, y: 2 }, { x: 2, y: 1 }]],
  ];
  for (const [key, keys] of cases) {
    const type = t.map(key, t.int());
    const old = new Map(keys.map((key, i) => [key, i])), reversed = new Map([...old].reverse());
    assert.equal(type.sizeInBits(reversed, old), 1);
    for (const changed of keys) {
      const value = new Map(old).set(changed, 9);
      assert.deepEqual(t.encodeDelta(type, old, value), t.encodeDelta(type, reversed, value));
      assert.ok(type.equals(send(type, old, value), value));
    }
  }
});

test("keys that are one key on the wire are refused", () => {
  const message = /differs from the others on the wire/;
  assertRefused(t.map(t.string(), t.int()), new Map([["\ud83d", 1], ["\ud83e", 2]]), message);
  assertRefused(t.record(t.int()), Object.fromEntries([["\ud83d", 1], ["\ud83e", 2]]), message);
  assertRefused(t.set(t.float({ step: 1 })), new Set([0.9, 1.1]), message);
  assertRefused(t.set(t.object({ a: t.int() })), new Set([{ a: 1 }, { a: 1 }]), message);
});

test("keys and collections of the wrong kind are refused", () => {
  for (const key of [0.5, NaN, "1"]) {
    assertRefused(t.map(t.int(), t.int()), new Map([[0, 1], [key, 1]]), /safe integer/);
  }
  assertRefused(t.map(t.string(), t.int()), new Map([[1, 1]]), /a string, got 1/);
  assertRefused(t.map(t.int(), t.int()), {}, /a Map/);
  assertRefused(t.record(t.int()), new Map(), /a plain object/);
  assertRefused(t.set(t.int()), [1], /a Set/);
});

test("special keys survive, and no prototype changes", () => {
  const entries = [["__proto__", { a: 1 }], ["constructor", { a: 2 }]];
  const Record = t.record(t.object({ a: t.int() })), value = Object.fromEntries(entries);
  assert.deepEqual(send(Record, {}, value), value);
  assert.deepEqual(t.decodeDelta(Record, {}, t.encodeDelta(Record, {}, value), {}), value);
  assert.deepEqual(send(t.map(t.string(), t.any()), new Map(), new Map(entries)), new Map(entries));
  assert.deepEqual([({}).a, Object.a], [undefined, undefined]);
});

test("a delta that adds a key which the receiver already has is refused", () => {
  const type = t.set(t.int());
  assert.throws(() => t.decodeDelta(type, new Set([2]), t.encodeDelta(type, new Set([1]), new Set([1, 2]))), {
    reason: "malformed",
  });
});

test("a set's delta holds only what went and came", () => {
  const old = new Set(Array(1000).keys()), value = new Set([...old].slice(1)).add(1000);
  assert.deepEqual(send(t.set(t.int()), old, value), value);
  assert.ok(t.encodeDelta(t.set(t.int()), old, value).length <= 4);
});

test("one object under two parents arrives under both", () => {
  const child = { x: 1, name: "shared" };
  const value = new Map([[1, child], [2, child]]);
  assert.deepEqual(send(Entities, crowd(2), value), value);
});
