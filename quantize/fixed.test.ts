import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertRefuses, assertScalar, between, check, NOT_FINITE_NUMBERS } from "./_testing/properties.ts";
import { fixed } from "./mod.ts";

const steps = fc.oneof(fc.constantFrom(1, 0.1, 0.001, 0.0125, 0.3, 5, 1 / 60, 1e-30, 1e30), between(1e-6, 100));

test("fixed() stays within half a step and keeps a decoded value's code", () => {
  check(steps, fc.double({ min: -1e15, max: 1e15, noNaN: true }), (step, count) => {
    assertScalar(fixed({ step }), count * step);
  });
});

test("fixed() keeps every code up to its bounds", () => {
  check(steps, between(-1, 1), (step, share) => {
    const { quantize, dequantize, minCode, maxCode } = fixed({ step });
    for (const code of [minCode, maxCode, Math.trunc(share * maxCode) + 0]) {
      assert.equal(quantize(dequantize(code)), code);
    }
  });
});

test("fixed() rounds ties to even and never gives -0", () => {
  assert.deepEqual([0.5, 1.5, -0.5, -1.5, -0, -0.1].map(fixed({ step: 1 }).snap), [0, 2, 0, -2, 0, 0]);
  assert.deepEqual([24.5, 73.5, 122.5].map(fixed({ step: 49 }).quantize), [0, 2, 2]);
});

test("fixed() decodes to the decimal that one would write", () => {
  check(fc.integer({ min: 1, max: 9999 }), fc.nat(8), fc.integer(), (digits, places, code) => {
    assert.equal(
      fixed({ step: Number(`${digits}e-${places}`) }).dequantize(code),
      Number(`${digits * code}e-${places}`),
    );
  });
  assert.equal(fixed({ step: 0.1 }).snap(0.3), 0.3);
});

test("fixed() takes a scale in place of a step", () => {
  assert.deepEqual([10, 100, 1000].map((scale) => fixed({ scale }).quantize(0.123456789)), [1, 12, 123]);
  assert.equal(fixed({ scale: 10 }).quantize(123456789.12345679), 1234567891);
  assert.equal(fixed({ scale: 0.1 }).snap(26), 30);
  assert.equal(fixed({ scale: 100 }).step, 0.01);
});

test("fixed() carries values past 32 bits", () => {
  for (const value of [2 ** 31, 2 ** 32 - 1, -(2 ** 31), 1798761600123]) {
    for (const step of [1, 0.001]) assert.equal(fixed({ step }).snap(value), value);
  }
});

test("fixed() does not drift", () => {
  const { snap } = fixed({ step: 0.01 });
  let worst = 0;
  for (let i = 0, value = 0; i < 1e6; i++, value += 0.0004) worst = Math.max(worst, Math.abs(snap(value) - value));
  assert.ok(worst <= 0.005 + 1e-12);
  assert.deepEqual([0, 0.4, 0.8, 1.2, 1.6].map(fixed({ step: 1 }).snap), [0, 0, 1, 1, 2]);
});

test("fixed() refuses what has no code", () => {
  for (const value of [...NOT_FINITE_NUMBERS, 2 ** 51, -(2 ** 51), -1.5 * 2 ** 52, 1e300]) {
    assertRefuses(fixed({ step: 1 }), value);
  }
});

test("fixed() refuses bad options", () => {
  for (const options of [{}, { step: 0 }, { step: -1 }, { step: NaN }, { scale: "1" }, { step: 1, scale: 1 }]) {
    assert.throws(() => fixed(options), /Cannot make a quantizer/);
  }
});
