import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertRefused, send } from "../_testing/trip.ts";
import * as t from "../mod.ts";

const [number, text] = [t.number(), t.string()];
const keyed = (count, valueOf) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, valueOf(i)]));

test("autoFrom() derives what public calls can write", () => {
  const cases = [
    [["a", null], t.nullable(text)],
    [[{ a: 1, b: "" }, { a: 2 }], t.strictObject({ a: number, b: t.optional(text) })],
    [[{ x: 1, z: 2 }, { x: 2 }], t.strictObject({ x: number, z: t.optional(number) })],
    [[{ 10: true, 9: true, a: null }], t.strictObject({ 9: t.bool(), 10: t.bool(), a: t.optional(t.any()) })],
    [[{}, { ada: 1 }, { bob: 2 }], t.record(number)],
    [[{ "1-1": 1 }, { "1-1": 1, "2-1": 2 }], t.record(number)],
    [[{ ada: { hp: 1 } }, { ada: { hp: 1 }, bob: { hp: 2 } }], t.record(t.strictObject({ hp: number }))],
    [[keyed(40, () => 1)], t.record(number)],
    [[keyed(300, (i) => i % 2 || "")], t.record(t.any())],
    [[[1, "a", null], [2, null, true]], t.tuple([number, t.nullable(text), t.nullable(t.bool())])],
    [[[1, "a"], ["b", 2]], t.array(t.any())],
    [[[1, 2], [3, 4]], t.either([t.tuple([number, number]), t.array(number)])],
    [[[], ["a"]], t.array(text)],
    [[new Map([[1, ""]])], t.map(t.numberKey(), text)],
    [[..."bababa"], t.either([t.enum(["a", "b"]), text])],
    [[..."aaaaaabbbbbb"], text],
    [[..."bababa"].map((letter) => letter.repeat(33)), text],
    [[..."bababa"].map((key) => new Map([[key, 1]])), t.map(text, number)],
    [[..."bababa"].map((key) => new Set([key])), t.set(text)],
  ];
  for (const [samples, expected] of cases) {
    const type = t.autoFrom(samples.values());
    assert.deepEqual(t.describe(type), t.describe(expected));
    assert.equal(type.fingerprint, expected.fingerprint);
    for (const sample of samples) assert.deepEqual(send(expected, type.initial(), sample), sample);
  }
});

test("each sample fits, and any other value is carried or refused", () => {
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, 0.25, -0, "", "a"),
      fc.array(tie("json"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom("a", "b", "7", "__proto__"), tie("json"), { noNullPrototype: true }),
    ),
  }));
  const lists = fc.array(json, { minLength: 1, maxLength: 3 });
  let carried = 0;
  const property = fc.property(lists, fc.array(json, { minLength: 20 }), (samples, later) => {
    const type = t.autoFrom(samples);
    for (const sample of samples) assert.deepEqual(type.snap(sample), sample);
    for (const value of later) {
      try {
        assert.deepEqual(type.snap(value), value);
        carried++;
      } catch (error) {
        assert.ok(error instanceof t.PackError, error);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  assert.ok(carried > 1000);
});

test("a string outside the samples' vocabulary is carried", () => {
  const type = t.autoFrom(["draw", "discard", "draw", "discard", "draw", "discard"]);
  assert.equal(send(type, "draw", "knock"), "knock");
  assert.equal(send(type, "knock", "discard"), "discard");
  assert.ok(type.sizeInBits("discard") < 8);
  assertRefused(type, null, /expected a string, got null/);
});

test("samples that each have keys of their own take no quadratic time", () => {
  const samples = Array.from({ length: 50_000 }, (_, i) => ({ [`id${i}`]: i % 2 || "" }));
  assert.equal(t.describe(t.autoFrom(samples)).kind, "record");
});

test("autoFrom() needs samples", () => {
  for (const samples of [[], {}, "text", undefined]) assert.throws(() => t.autoFrom(samples), /at least one sample/);
});

test("auto() advises autoFrom() when a string or number later is null", () => {
  const type = t.auto({ name: "", score: 0 });
  assertRefused(type, { name: null, score: 0 }, /name: expected a string, got null.*autoFrom/);
  assertRefused(type, { name: "", score: null }, /score: expected a number, got null.*autoFrom/);
});

test("either() takes the option that a value looks like", () => {
  const options = [t.any(), t.int(), t.enum(["a"]), text, t.vec2({ step: 1 }), t.strictObject({ a: text }), t.bigint()];
  const type = t.either([...options, t.nullable(t.array(number))]);
  const values = [0.5, 1, "a", "b", { x: 1, y: 2 }, { a: "" }, 1n, null, [1]];
  assert.deepEqual(values.map(type.shape.indexOf), [0, 1, 2, 3, 4, 5, 6, 7, 7]);
  for (const value of values) assert.deepEqual(send(type, 1, value), value);
  assertRefused(t.either([t.int(), text]), true, /expected a safe integer, got true/);
  assert.throws(() => t.either([text]), /at least two options/);
});
