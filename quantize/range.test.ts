import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertRefuses, assertScalar, between, check, NOT_FINITE_NUMBERS } from "./_testing/properties.ts";
import { range } from "./mod.ts";

const ends = fc.oneof(between(-100, 100), fc.integer({ min: -999, max: 999 }).map((n) => n / 10), fc.constant(0));
const ranges = fc.tuple(
  fc.tuple(ends, ends).filter(([min, max]) => max - min > 0.01),
  fc.oneof(
    fc.record({ bits: fc.integer({ min: 2, max: 32 }) }),
    fc.record({ step: fc.oneof(fc.constantFrom(0.1, 0.01, 0.3, 1, 500), between(1e-6, 10)) }),
  ),
).map(([[min, max], precision]) => ({ min, max, ...precision }));

test("range() stays within its error and keeps a decoded value's code", () => {
  check(ranges, fc.oneof(between(0, 1), fc.constantFrom(1e-16, 1 - 1e-16)), (options, share) => {
    const { min, max } = options;
    assertScalar(range(options), Math.min(max, min + (max - min) * share));
  });
});

test("range() keeps its ends and zero exact, within its width", () => {
  check(ranges, (options) => {
    const { snap, quantize, dequantize, maxCode, bits } = range(options);
    for (const value of [options.min, options.max]) assert.equal(snap(value), value);
    if (options.min <= 0 && options.max >= 0) assert.equal(snap(0), 0);
    for (const code of [0, 1, maxCode - 1, maxCode]) assert.equal(quantize(dequantize(code)), code);
    assert.ok(maxCode < 2 ** bits);
    assert.equal(bits, options.bits ?? bits);
  });
  assert.deepEqual([-1, 0, 1].map(range({ min: -1, max: 1, bits: 8 }).snap), [-1, 0, 1]);
  assert.deepEqual([-1, 0, 1e-20].map(range({ min: -1, max: 1e-20, bits: 8 }).snap), [-1, 0, 1e-20]);
});

test("range() spends no more bits than it needs", () => {
  const wide = range({ min: 0, max: 16777215, step: 1 });
  assert.deepEqual([wide.bits, wide.quantize(16777215), wide.snap(16777215)], [24, 16777215, 16777215]);
  assert.equal(range({ min: 0, max: 1, bits: 8 }).quantize(1), 255);
  assert.equal(range({ min: 0, max: 1, bits: 1 }).snap(0.7), 1);
  assert.equal(range({ min: 0.5, max: 255.5, step: 1 }).bits, 8);
  assert.equal(range({ min: 0, max: 0.07, step: 0.01 }).bits, 3);
});

test("range() decodes to the decimal that one would write", () => {
  assert.equal(range({ min: -1, max: 1, step: 0.1 }).snap(0.3), 0.3);
  assert.equal(range({ min: 0.05, max: 1, step: 0.1 }).snap(0.16), 0.15);
});

test("range() refuses a value outside it unless it may clamp", () => {
  const options = { min: 0, max: 1, bits: 8 };
  for (const value of [...NOT_FINITE_NUMBERS, -1e-9, 1.0001]) assertRefuses(range(options), value);
  assert.throws(() => range(options).quantize(2), /Cannot quantize 2: expected a number from 0 to 1; .* clamp/);
  const clamping = range({ ...options, clamp: true });
  assert.deepEqual([-Infinity, -1, 2].map(clamping.snap), [0, 0, 1]);
  assertRefuses(clamping, NaN);
});

test("range() refuses bad options", () => {
  const bad = [{}, { bits: 8, step: 1 }, { bits: 1 }, { bits: 33 }, { bits: 2.5 }, { step: 0 }, { step: 1e-20 }];
  for (const options of [...bad, { bits: 8, max: -1 }, { bits: 8, max: Infinity }, { bits: 8, min: undefined }]) {
    assert.throws(() => range({ min: -1, max: 1, ...options }), /Cannot make a quantizer/);
  }
});
