import assert from "node:assert/strict";
import { test } from "node:test";
import { randomType, seeded } from "../_testing/random.ts";
import * as t from "../mod.ts";

test("a default changes no bytes, description or fingerprint", () => {
  for (let seed = 0; seed < 150; seed++) {
    const random = seeded(seed), { type, value } = randomType(random, 2);
    const [plain, defaulted] = [type, t.withDefault(type, value(random))].map((a) => t.object({ a, b: t.int() }));
    const old = { a: value(random), b: 1 }, next = { a: value(random), b: 2 };
    assert.deepEqual(t.encodeDelta(defaulted, old, next), t.encodeDelta(plain, old, next), `seed ${seed}`);
    assert.deepEqual(t.describe(defaulted), t.describe(plain), `seed ${seed}`);
    assert.equal(defaulted.fingerprint, plain.fingerprint, `seed ${seed}`);
  }
});

test("a default is a new copy each time, also inside other settings", () => {
  const items = [1], type = t.withDefault(t.array(t.int()), items);
  items.push(2);
  for (const { shape } of [type, t.withMaxSize(type, 9), t.withModel(type, t.train(type, [[1]]))]) {
    shape.makeDefault().push(3);
    assert.deepEqual(shape.makeDefault(), [1]);
  }
});

test("a default that does not fit is refused when the type is defined", () => {
  const message = /its default does not fit. Cannot pack hp: expected a safe integer, got "full"/;
  assert.throws(() => t.withDefault(t.object({ hp: t.int() }), { hp: "full" }), { name: "TypeError", message });
});
