import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "../mod.ts";

const Card = t.object({ face: t.secret(t.int()) });
const refusal = { name: "TypeError", message: /only where a snapshot can hide it/ };

test("a secret is refused wherever a snapshot would send it whole", () => {
  for (const inner of [t.secret(t.int()), Card, t.array(t.withMaxSize(Card, 9)), t.union("kind", { card: Card })]) {
    assert.throws(() => t.set(inner), refusal);
    assert.throws(() => t.map(inner, t.int()), refusal);
    assert.throws(() => t.map(t.float32(), inner), refusal);
    assert.throws(() => t.custom(inner), refusal);
  }
});

test("a secret behind lazy() is refused once it is known, and every time", () => {
  const Node = t.object({ card: Card, children: t.set(t.lazy(() => Node)) });
  const known = t.lazy(() => Card);
  known.initial();
  for (let i = 0; i < 2; i++) {
    assert.throws(() => Node.fingerprint, refusal);
    assert.throws(() => t.set(known), refusal);
  }
});

test("a secret may hold a set, and stand in a list, a record or a map of entities", () => {
  const Node = t.object({ children: t.set(t.lazy(() => Node)) });
  const type = t.tuple([t.secret(t.set(Node)), t.array(Card), t.record(Card), t.map(t.string(), Card)]);
  const value = [new Set([Node.initial()]), [{ face: 1 }], { a: {} }, new Map([["b", { face: 2 }]])];
  assert.deepEqual(type.snap(value), value);
});
