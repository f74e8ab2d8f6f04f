import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertRefuses, assertScalar, between, check, NOT_FINITE_NUMBERS } from "./_testing/properties.ts";
import { angle } from "./mod.ts";

test("angle() stays within its error around the circle and keeps a decoded value's code", () => {
  const precisions = fc.oneof(
    fc.record({ bits: fc.integer({ min: 1, max: 32 }) }),
    fc.record({ step: between(1e-6, 0.5) }),
  );
  const turns = fc.constantFrom(2 * Math.PI, 360, 1);
  check(precisions, turns, fc.boolean(), between(-1000, 1000), (precision, turn, signed, value) => {
    const quantizer = angle({ ...precision, turn, signed });
    assertScalar(quantizer, value, (a, b) => Math.abs(a - b - Math.round((a - b) / turn) * turn));
    const start = signed ? -turn / 2 : 0;
    assert.ok(quantizer.snap(value) >= start && quantizer.snap(value) < start + turn);
    assert.ok(quantizer.step <= (precision.step ?? turn) * (1 + 1e-5));
    assert.equal(quantizer.bits, precision.bits ?? quantizer.bits);
  });
});

test("angle() wraps, in radians by default", () => {
  assert.deepEqual([0, 2 * Math.PI, -1e-9, Math.PI, -Math.PI].map(angle({ bits: 8 }).quantize), [0, 0, 0, 128, 128]);
  assert.deepEqual([0.3, 359.96, -360, 725.1].map(angle({ turn: 360, step: 0.1 }).snap), [0.3, 0, 0, 5.1]);
});

test("angle() refuses what has no code, and bad options", () => {
  for (const value of [...NOT_FINITE_NUMBERS, 1e300]) assertRefuses(angle({ bits: 8 }), value);
  for (const options of [{}, { bits: 0 }, { step: 7 }, { bits: 8, turn: 0 }]) {
    assert.throws(() => angle(options), /Cannot make a quantizer/);
  }
});
