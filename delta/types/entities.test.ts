import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, packed, send, sendWhole } from "../_testing/trip.ts";
import * as t from "../mod.ts";

const Food = t.object({ name: t.string(), id: t.int() });
const Foods = t.entities(Food, { key: "id", maxLength: 3 });
const foods = [{ name: "pear", id: 9 }, { name: "plum", id: 2 }];

test("entities() has the bytes of an array, from any iterable", () => {
  const expected = t.encodeDelta(t.array(Food), [foods[1]], foods);
  for (const value of [foods, new Set(foods), foods.values()]) {
    assert.deepEqual(t.encodeDelta(Foods, [foods[1]].values(), value), expected);
    assert.deepEqual(send(Foods, [], value), foods);
  }
});

test("an iterator that starts over is read anew each time", () => {
  let source = foods, at = 0;
  const query = {
    next: () => ({ done: at >= source.length, value: source[at++] }),
    [Symbol.iterator]: () => (at = 0, query),
  };
  assert.deepEqual(Foods.snap(query), foods);
  source = [];
  assert.deepEqual(Foods.snap(query), []);
});

test("entities() refuses a repeated key, and what is no list of entities", () => {
  function* endless() {
    for (let id = 0;; id++) yield { name: "", id };
  }
  assertRefused(Foods, [...foods, foods[0]].values(), /\[2\]\.id: expected a key that no other entity has, got 9/);
  assertRefused(Foods, [{ name: "" }], /\[0\]\.id: expected a safe integer/);
  assertRefused(Foods, [null], /\[0\]: expected an object/);
  assertRefused(Foods, "pear", /an array or another iterable/);
  assertRefused(Foods, endless(), /a length of at most 3/);
  const twins = t.encodeDelta(t.array(Food), [], [foods[0], foods[0]]);
  assert.throws(() => t.decodeDelta(Foods, [], twins), { name: "DecodeError" });
});

test("the key must be a plain field of an object", () => {
  const Thing = t.object({ x: t.float({ step: 1 }), maybe: t.optional(t.int()) });
  for (const key of ["x", "maybe", "id", undefined]) assert.throws(() => t.entities(Thing, { key }), /key to name/);
  assert.throws(() => t.entities(t.int(), { key: "id" }), /made by object/);
});

test("to a snapshot, entities are a map to objects without their key", () => {
  const { kind, container, keyField, key, element } = Foods.shape;
  assert.deepEqual([kind, container, keyField, element.shape.keys], ["map", "entities", "id", ["name"]]);
  assert.equal(key, Food.shape.types[1]);
});

test("create makes each container that a read gives", () => {
  const made = new WeakSet();
  const marking = (make) => ({ create: () => ((container) => (made.add(container), container))(make()) });
  const cases = [
    [(options) => t.array(Food, options), () => [], foods],
    [(options) => t.entities(Food, { key: "id", ...options }), () => [], foods],
    [(options) => t.map(t.int(), t.int(), options), () => new Map(), new Map([[1, 2]])],
    [(options) => t.record(t.int(), options), () => ({}), { a: 1 }],
  ];
  for (const [define, make, value] of cases) {
    const options = marking(make), type = define(options);
    assert.equal(type.shape.create, options.create);
    assert.deepEqual(packed(type, value), packed(define({}), value));
    assert.ok(made.has(type.initial()));
    for (const result of [type.snap(value), sendWhole(type, value), send(type, make(), value)]) {
      assert.ok(made.has(result));
      assert.deepEqual(result, value);
    }
    assert.throws(() => define({ create: make() }), /create to be a function/);
  }
});
