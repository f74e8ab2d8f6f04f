import assert from "node:assert/strict";
import { test } from "node:test";
import { always, assertRefused, point } from "./_testing/packers.ts";
import { allowlist, definePacket } from "./mod.ts";

const inspect = (value, guard) =>
  definePacket({ versions: { 1: always(value) } }).guard(guard).inspect(Uint8Array.of(1));

test("a check refuses with the path of its field", () => {
  const Point = definePacket({ versions: { 1: point } });
  const Near = Point.guard({ y: Number.isFinite }).guard(({ x }) => x < 10);
  assert.deepEqual(Near.decode(Point.encode({ x: 1, y: 2, z: 3 })), { x: 1, y: 2, z: 3 });
  assertRefused(Near.inspect(Point.encode({ x: 1, y: NaN, z: 3 })), "failed-check", 104, ["y"]);
  assertRefused(Near.inspect(Point.encode({ x: 11, y: 2, z: 3 })), "failed-check", 104);
  assert.equal(Point.decode(Point.encode({ x: 11, y: 2, z: 3 })).x, 11);
  assert.deepEqual([Point.counters.refused, Near.counters.refused], [{}, { "failed-check": 2 }]);
});

test("only true passes a check", () => {
  assertRefused(inspect(1, () => Promise.resolve(false)), "failed-check");
  assertRefused(inspect(1, () => {}), "failed-check");
  assertRefused(inspect({ a: {} }, { a: { b: (b) => b.c } }), "threw", 8, ["a", "b"]);
});

test("an allowlist skips entries of any collection, or the packet", () => {
  const rows = [
    [[1, 9, 2], [1, 2], 1],
    [Uint8Array.of(9, 2), Uint8Array.of(2), 0],
    [new Set([1, 9]), new Set([1]), 1],
    [new Map([[9, "a"], [2, "b"]]), new Map([[2, "b"]]), 9],
    [{ ["__proto__"]: 1, jaw: 2 }, { ["__proto__"]: 1 }, "jaw"],
  ];
  const allowed = [1, 2, "__proto__"];
  for (const [list, kept, key] of rows) {
    const outcome = inspect({ list }, { list: allowlist(allowed) });
    assert.deepEqual([outcome.value, outcome.sent, outcome.skippedEntries], [{ list: kept }, { list }, 1]);
    const strict = { list: allowlist(allowed, { skip: "packet" }) };
    assertRefused(inspect({ list }, strict), "not-allowed", 8, ["list", key]);
    assert.deepEqual(inspect({ list: kept }, strict).value, { list: kept });
  }
});

test("an allowlist finds an entry's index with indexOf, and says when it needs one", () => {
  const weights = [{ index: 1, weight: 50 }, { index: 9, weight: 100 }];
  assert.deepEqual(inspect(weights, allowlist([1], { indexOf: (entry) => entry.index })).value, [weights[0]]);
  assert.match(inspect(weights, allowlist([1])).message, /give the allowlist an indexOf/);
});

test("an allowlist on a single index skips the packet, and follows its set", () => {
  const allowed = new Set();
  const guard = { bone: allowlist(allowed) };
  assertRefused(inspect({ bone: 4 }, guard), "not-allowed", 8, ["bone"]);
  allowed.add(4);
  assert.deepEqual(inspect({ bone: 4 }, guard).value, { bone: 4 });
});

test("skipping leaves the decoded value as it was, and keeps classes and special keys", () => {
  class Face {
    ["__proto__"] = Object.freeze([1, 9]);
    name = "a";
  }
  const { value } = inspect(Object.freeze({ face: Object.freeze(new Face()) }), {
    face: { ["__proto__"]: allowlist([1]) },
  });
  assert.ok(value.face instanceof Face);
  assert.deepEqual(Object.entries(value.face), [["__proto__", [1]], ["name", "a"]]);
});

test("an absent field passes an allowlist, and is shown to a check", () => {
  assert.ok(inspect({ b: null }, { a: { list: allowlist([]) }, b: allowlist([]) }).ok);
  assertRefused(inspect({}, { a: (a) => a !== undefined }), "failed-check", 8, ["a"]);
});

test("entries are counted only in packets that pass", () => {
  const List = definePacket({ versions: { 1: always([1, 8, 9]) } }).guard(allowlist([1]));
  const Never = List.guard(() => false);
  for (const packet of [List, List, Never]) packet.decode(Uint8Array.of(1));
  assert.deepEqual([List.counters.skippedEntries, Never.counters.skippedEntries], [4, 0]);
});

test("a bad guard fails when it is built", () => {
  for (const guard of [undefined, { a: 1 }, { a: new Set([1]) }, { a: [1] }]) {
    assert.throws(() => inspect({}, guard), /Cannot guard with/);
  }
  assert.throws(() => allowlist(3), /give an array or a Set/);
  assert.throws(() => allowlist([], { skip: "all" }), /Cannot skip all/);
});
