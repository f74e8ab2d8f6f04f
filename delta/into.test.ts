import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "./mod.ts";

const Point = t.vec2({ step: 1 });
const at = (x) => ({ x, y: x });

const containers = {
  object: [t.object({ a: Point, b: Point }), (a, b) => ({ a, b })],
  tuple: [t.tuple([Point, Point]), (a, b) => [a, b]],
  array: [t.array(Point), (a, b) => [a, b]],
  map: [t.map(t.int(), Point), (a, b) => new Map([[1, a], [2, b]])],
  record: [t.record(t.nullable(t.lazy(() => Point))), (a, b) => ({ a, b })],
  nested: [t.array(t.object({ point: Point })), (a, b) => [{ point: a }, { point: b }]],
  any: [t.any(), (a, b) => ({ a: [a], b: new Map([[0, b]]) })],
};

for (const [name, [type, make]] of Object.entries(containers)) {
  const value = make(at(1), at(2));

  test(`into gives two places of ${name} that held one object their own values`, () => {
    const shared = at(0), old = make(shared, shared);
    const bytes = t.encodeDelta(type, old, value);
    assert.deepEqual(t.decodeDelta(type, make(at(0), at(0)), bytes, make(shared, shared)), value);
    assert.deepEqual(t.decodeDelta(type, make(at(0), at(0)), bytes, old), value);
  });

  test(`into leaves the baseline alone wherever ${name} shares a part with it`, () => {
    const a = at(3), b = at(4), old = make(a, b), into = make(b, a);
    assert.equal(t.decodeDelta(type, old, t.encodeDelta(type, old, value), into), into);
    assert.deepEqual(into, value);
    assert.deepEqual(old, make(at(3), at(4)));
  });
}

test("into may be cyclic", () => {
  const Node = t.object({ id: t.int(), next: t.nullable(t.lazy(() => Node)) });
  const into = { id: 0 }, value = { id: 1, next: { id: 2, next: null } };
  into.next = into;
  assert.deepEqual(t.decodeDelta(Node, Node.initial(), t.encodeDelta(Node, Node.initial(), value), into), value);
});

test("with into, a value that cannot be filled is still no part of the baseline", () => {
  const type = t.auto(new Date()), old = new Date(1);
  const result = t.decodeDelta(type, old, t.encodeDelta(type, old, old), new Date(2));
  assert.deepEqual(result, old);
  assert.notEqual(result, old);
});
