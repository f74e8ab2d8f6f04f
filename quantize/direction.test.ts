import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { arc, assertVector, between, check, vectors } from "./_testing/properties.ts";
import { direction } from "./mod.ts";

test("direction() stays within its error and keeps a decoded value's codes", () => {
  const precisions = fc.oneof(
    fc.record({ step: between(1e-8, 0.3) }),
    fc.record({ bits: fc.integer({ min: 4, max: 32 }) }),
  );
  check(precisions, vectors(3), (precision, value) => {
    const quantizer = direction(precision);
    assertVector(quantizer, value, arc);
    assert.ok(precision.bits ? quantizer.bits === 2 * precision.bits : quantizer.maxError <= precision.step);
  });
});

test("direction() holds on every seam and tie of a coarse grid", () => {
  const quantizer = direction({ bits: 4 });
  for (let x = -7; x <= 7; x += 0.5) {
    for (let y = Math.abs(x) - 7; y <= 7 - Math.abs(x); y += 0.5) {
      for (const side of [1, -1]) assertVector(quantizer, [x, y, side * (7 - Math.abs(x) - Math.abs(y))], arc);
    }
  }
});

test("direction() decodes any codes to length 1", () => {
  const code = fc.integer({ min: -7, max: 7 });
  check(code, code, (u, v) => Math.abs(Math.hypot(...direction({ bits: 4 }).dequantize([u, v])) - 1) < 1e-15);
});

test("direction() keeps the axes exact", () => {
  for (const axis of [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]]) {
    assert.deepEqual(direction({ step: 0.01 }).snap(axis), axis);
  }
});

test("direction() refuses what has no direction", () => {
  for (const value of [[0, 0, 0], [NaN, 0, 1], [Infinity, 0, 0], [1, 0], { x: 1, y: 0, z: 0 }]) {
    assert.throws(() => direction({ bits: 8 }).quantize(value), /Cannot quantize .*: expected an array of 3/);
  }
});

test("a getter may use the quantizer that reads it", () => {
  const { quantize, dequantize, snap } = direction({ bits: 8 });
  const intruding = (numbers) => new Proxy(numbers, { get: (target, key) => (snap([-1, 0, 0]), target[key]) });
  assert.deepEqual(quantize(intruding([0, 3, 4])), quantize([0, 3, 4]));
  assert.deepEqual(dequantize(intruding([5, 9])), dequantize([5, 9]));
});
