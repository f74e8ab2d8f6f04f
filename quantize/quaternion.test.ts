import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { arc, assertVector, between, check, vectors } from "./_testing/properties.ts";
import { quaternion } from "./mod.ts";

const negate = (q) => q.map((part) => -part);
const turnBetween = (a, b) => 2 * Math.min(arc(a, b), arc(a, negate(b)));
const quantizers = fc.oneof(
  fc.record({ step: fc.oneof(fc.constantFrom(0.1, 0.01, 0.001, 0.0001, 1e-9), between(1e-4, 0.1)) }),
  fc.record({ bits: fc.integer({ min: 5, max: 32 }) }),
).map(quaternion);

function assertRotation(quantizer, q) {
  assertVector(quantizer, q, turnBetween);
  assert.deepEqual(quantizer.quantize(negate(q)), quantizer.quantize(q));
}

test("quaternion() stays within its error, keeps a decoded value's codes and ignores the sign", () => {
  check(quantizers, vectors(4), assertRotation);
});

test("quaternion() holds near ties of two, three and four components", () => {
  const ties = fc.constantFrom([1, -1, 1, -1], [1, 1, 0, 1], [0, 1, 0, -1], [0.3, 1, -1, 0.1]);
  check(quantizers, ties, vectors(4), (quantizer, tie, nudge) => {
    assertRotation(quantizer, tie.map((part, i) => part / Math.hypot(...tie) + nudge[i] / quantizer.unit));
  });
});

test("quaternion() holds for every point of a coarse grid, whichever component is omitted", () => {
  const quantizer = quaternion({ step: 0.05 });
  for (let index = 0; index < 4; index++) {
    for (let n = 0; n < 16 ** 3; n++) {
      assertRotation(quantizer, quantizer.dequantize([index, n & 15, 0 - (n >> 4 & 15), n >> 8]));
    }
  }
});

test("quaternion() codes the index, then the rest in steps", () => {
  const { quantize, snap, unit, bits, maxError } = quaternion({ step: 0.001 });
  assert.deepEqual(quantize([-8, 0, 6, 0]), [0, 0, -600, 0]);
  assert.deepEqual(snap([0, 0, 0, 1]), [0, 0, 0, 1]);
  assert.deepEqual(snap([0.5, -0.5, 0.5, -0.5]), [0.5, -0.5, 0.5, -0.5]);
  assert.deepEqual([unit, bits], [1000, 35]);
  assert.ok(maxError < 0.0035);
  for (let width = 5; width <= 32; width++) assert.equal(quaternion({ bits: width }).bits, 2 + 3 * width);
});

test("quaternion() decodes forged codes to a rotation", () => {
  assert.ok(Math.abs(Math.hypot(...quaternion({ step: 0.001 }).dequantize([1, 707, -707, 707])) - 1) < 1e-15);
});

test("quaternion() kernels touch only their own slots", () => {
  const { quantizeInto, dequantizeInto } = quaternion({ step: 0.01 });
  const slots = Float64Array.of(9, 0, 0.6, 0, 0.8, 9, 9, 9, 9, 9, 9);
  assert.equal(quantizeInto(new Float64Array(4), 0, slots, 0), false);
  assert.equal(quantizeInto(slots, 1, slots, 6), true);
  dequantizeInto(slots, 6, slots, 1);
  assert.deepEqual([...slots], [9, 0, 0.6, 0, 0.8, 9, 3, 0, 60, 0, 9]);
});

test("quaternion() refuses what is no rotation, and bad options", () => {
  const values = [[0, 0, 0, 0], [NaN, 0, 0, 1], [Infinity, 0, 0, 1], [0, 0, 1], [0, 0, 0, 1, 0], ["1", 0, 0, 0], null];
  for (const value of values) assert.throws(() => quaternion({ bits: 10 }).quantize(value), /Cannot quantize/);
  for (const options of [{}, { step: 0.5 }, { bits: 4 }]) assert.throws(() => quaternion(options), /Cannot make/);
});
