import assert from "node:assert/strict";
import fc from "fast-check";

export const check = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 2000 });

/** Spread evenly, where `fc.double` favours tiny magnitudes. */
export const between = (min, max) =>
  fc.noBias(fc.integer({ min: 0, max: 1e9 })).map((n) => Math.min(max, min + (max - min) * n / 1e9));

export const NOT_FINITE_NUMBERS = [NaN, Infinity, -Infinity, "1", null, undefined, 1n, true, [1], Object.create(null)];

export function assertRefuses(quantizer, value) {
  assert.ok(Number.isNaN(quantizer.tryQuantize(value)));
  assert.throws(() => quantizer.quantize(value), /^RangeError: Cannot quantize .*: expected /);
}

/** The code is within its bounds and survives a round trip, and the value moves no further than stated. */
export function assertScalar(quantizer, value, distance = (a, b) => Math.abs(a - b)) {
  const code = quantizer.quantize(value);
  assert.ok(Number.isSafeInteger(code) && !Object.is(code, -0));
  assert.ok(code >= quantizer.minCode && code <= quantizer.maxCode);
  const decoded = quantizer.dequantize(code);
  assert.equal(quantizer.quantize(decoded), code);
  assert.ok(distance(decoded, value) <= quantizer.maxError * (1 + 1e-5) + Math.abs(value) * 2e-15);
}

/** As `assertScalar`, for a vector. */
export function assertVector(quantizer, value, angleBetween) {
  const codes = quantizer.quantize(value);
  quantizer.lanes.forEach(({ min, max }, i) => {
    assert.ok(Number.isInteger(codes[i]) && !Object.is(codes[i], -0) && codes[i] >= min && codes[i] <= max);
  });
  const decoded = quantizer.dequantize(codes);
  assert.deepEqual(quantizer.quantize(decoded), codes);
  assert.ok(angleBetween(value, decoded) <= quantizer.maxError);
}

/** The angle between two vectors, precise even when it is tiny. */
export function arc(a, b) {
  const [lengthA, lengthB] = [Math.hypot(...a), Math.hypot(...b)];
  return 2 * Math.asin(Math.min(1, Math.hypot(...a.map((part, i) => part / lengthA - b[i] / lengthB)) / 2));
}

export const vectors = (size) =>
  fc.array(fc.oneof(between(-2, 2), fc.constantFrom(0, -0, 1, -1, 1e-9, -1e-9)), { minLength: size, maxLength: size })
    .filter((parts) => parts.some((part) => part !== 0));
