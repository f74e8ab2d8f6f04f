import assert from "node:assert/strict";
import { test } from "node:test";
import { below, seeded } from "../_testing/random.ts";
import * as t from "../mod.ts";
import { codeRowOf } from "../shape.ts";

const row = codeRowOf(t.float64());
const codesOf = (value) => row.quantize(value, row.zeros, []) ?? row.zeros;

test("a short decimal is its digits and its mantissa", () => {
  const values = [0, -7, 2 ** 53 - 1, 60.069, -0.5, 1e-9, 123456789012.25];
  const expected = [[0, 0], [0, -7], [0, 2 ** 53 - 1], [3, 60069], [1, -5], [9, 1], [2, 12345678901225]];
  assert.deepEqual(values.map(codesOf), expected);
});

test("any other double goes by its bits", () => {
  for (const value of [-0, NaN, Infinity, -Infinity, 2 ** 53, 1e-10, -5e-324, 0.1 + 0.2, Math.PI]) {
    assert.ok(codesOf(value)[0] >= 10, `${value}`);
    assert.equal(row.dequantize(codesOf(value), []), value);
  }
  assert.deepEqual(codesOf(-0), [10, -1]);
});

test("the form is the fewest digits, at any size of mantissa", () => {
  const random = seeded(1);
  for (let i = 0; i < 20000; i++) {
    const mantissa = Math.floor((random() + random() / 2 ** 32) * 2 ** (53 - below(random, i % 2 ? 4 : 53)));
    const value = (i % 3 ? mantissa : 0 - mantissa) / Number(`1e${below(random, 10)}`);
    const [digits, exponent] = value.toExponential().split("e");
    const fewest = Math.max(0, (digits.split(".")[1] ?? "").length - exponent);
    assert.equal(codesOf(value)[0], fewest, `${value}`);
    assert.equal(row.dequantize(codesOf(value), []), value);
  }
});

test("only exact numbers are decimal, and only in a row of codes", () => {
  const type = t.tuple([t.float64(), t.auto(1), t.auto(1, { step: 0.1 }), t.float32(), t.int()]);
  assert.deepEqual(codeRowOf(type).numerics.map(({ shape }) => !!shape.decimal), [true, true, false, false, false]);
  assert.equal(t.float64().shape.decimal, undefined);
});
