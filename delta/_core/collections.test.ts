import assert from "node:assert/strict";
import { test } from "node:test";
import vm from "node:vm";
import { ArraySchema, MapSchema, SetSchema } from "@colyseus/schema";
import { observable } from "mobx";
import { proxy } from "valtio/vanilla";
import { proxyMap, proxySet } from "valtio/vanilla/utils";
import { assertRefused, packed } from "../_testing/trip.ts";
import * as t from "../mod.ts";

const realm = vm.runInNewContext("({ Map, Set, Array, Date, Uint8Array, Float32Array, BigInt64Array })");

/** For each source, how it copies a native map, set and array. */
const SOURCES = {
  "another realm": [(map) => new realm.Map(map), (set) => new realm.Set(set), (list) => realm.Array.from(list)],
  MobX: [(map) => observable.map(map), (set) => observable.set(set), (list) => observable(list)],
  valtio: [(map) => proxyMap(map), (set) => proxySet(set), (list) => proxy([...list])],
  Colyseus: [(map) => new MapSchema(map), (set) => new SetSchema([...set]), (list) => new ArraySchema(...list)],
};

class Marker {
  x = 0;
}

/** Asserts that copies give the bytes of the native values, with the type, with `any` and with `auto`. */
function assertLikeNative(declared, copy, old, value) {
  assert.deepEqual(t.describe(t.auto(copy(old))), t.describe(t.auto(old)));
  for (const type of [declared, t.any(), t.auto(copy(old))]) {
    const bytes = t.encodeDelta(type, old, value);
    assert.deepEqual(t.encodeDelta(type, copy(old), copy(value)), bytes);
    assert.deepEqual(packed(type, copy(value)), packed(type, value));
    assert.deepEqual(t.decodeDelta(type, copy(old), bytes), value);
    assert.deepEqual(type.snap(copy(value)), value);
    assert.ok(type.equals(copy(value), value));
  }
  const [native, foreign] = [old, copy(old)].map((sample) => t.auto([new Marker(), sample]));
  assert.deepEqual(packed(foreign, [value, copy(value)]), packed(native, [value, value]));
}

for (const [source, [copyMap, copySet, copyList]] of Object.entries(SOURCES)) {
  const cases = [
    [t.map(t.string(), t.int()), copyMap, new Map([["b", 1], ["a", 2]]), new Map([["a", 3], ["c", 4]])],
    [t.set(t.string()), copySet, new Set(["b", "a"]), new Set(["a", "c"])],
    [t.array(t.string()), copyList, ["a", "b", "c"], ["d", "a"]],
    [t.tuple([t.int(), t.int()]), copyList, [1, 2], [1, 3]],
    [t.vec2({ step: 1, layout: "array" }), copyList, [1, 2], [1, 3]],
  ];

  test(`collections from ${source} give the bytes of native ones`, () => {
    for (const parts of cases) assertLikeNative(...parts);
  });

  test(`collections from ${source} are filled in place`, () => {
    for (const [type, copy, old, value] of cases) {
      const into = copy(old);
      assert.equal(t.decodeDelta(type, old, t.encodeDelta(type, old, value), into), into);
      assert.deepEqual(type.snap(into), value);
    }
  });

  test(`a collection from ${source} is not taken for one of another kind`, () => {
    const [map, set, list] = cases.map(([, copy, old]) => copy(old));
    for (const value of [set, list]) assertRefused(cases[0][0], value, /expected a Map/);
    for (const value of [map, list]) assertRefused(cases[1][0], value, /expected a Set/);
    for (const value of [map, set]) assertRefused(cases[2][0], value, /expected an array/);
    for (const value of [map, set, list]) assertRefused(t.record(t.any()), value, /expected a plain object/);
  });
}

test("dates and typed arrays from another realm give the bytes of native ones", () => {
  const copy = (value) => new realm[value.constructor.name](value);
  assertLikeNative(t.auto(new Date()), copy, new Date(5), new Date(9));
  assertLikeNative(t.bytes(), copy, Uint8Array.of(1, 2), Uint8Array.of(1, 3, 4));
  assertLikeNative(t.typedArray(Float32Array), copy, Float32Array.of(0.5), Float32Array.of(1.5, 2));
  assertLikeNative(t.auto(new BigInt64Array(1)), copy, BigInt64Array.of(1n), BigInt64Array.of(-1n));
  assertRefused(t.typedArray(Int32Array), new realm.Float32Array(1), /got \[object Float32Array\]/);
});

test("what only has the name of a collection is refused as an imitation", () => {
  const types = { Map: t.map(t.int(), t.int()), Set: t.set(t.int()), Uint8Array: t.bytes(), Date: t.auto(new Date()) };
  for (const [name, type] of Object.entries(types)) {
    assertRefused(type, { [Symbol.toStringTag]: name }, /got an imitation that lacks its methods/);
  }
});
