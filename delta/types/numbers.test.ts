import assert from "node:assert/strict";
import { test } from "node:test";
import { fixed, range } from "@tickpack/quantize";
import fc from "fast-check";
import { assertRefused, hex, packed, send, sendWhole } from "../_testing/trip.ts";
import * as t from "../mod.ts";

const runs = { seed: 1, numRuns: 300 };

test("int() carries any safe integer exactly, whole or from any other", () => {
  const edges = [0, 1, -1, 2 ** 30, -(2 ** 30), 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 1798773354123];
  edges.push(Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER);
  for (const old of edges) for (const value of edges) assert.equal(send(t.int(), old, value), value);
  assert.equal(t.int().sizeInBits(1798773354139, 1798773354123), 9);
  assert.ok(Object.is(send(t.int(), 5, -0), 0));
});

test("int() refuses what is not an integer within its bounds", () => {
  for (const value of [0.5, NaN, Infinity, 2 ** 53, "1", 1n, null, undefined]) {
    assertRefused(t.int(), value, /safe integer/);
  }
  assertRefused(t.int({ min: 0, max: 100 }), 101, /from 0 to 100, got 101/);
  assertRefused(t.int({ min: 0, max: 100 }), -1, /got -1/);
});

test("bounds decide the width, and a read checks them again", () => {
  const Health = t.int({ min: 0, max: 100 });
  assert.equal(Health.sizeInBits(100), 7);
  assert.throws(() => t.decodeDelta(Health, 100, t.encodeDelta(t.int(), 100, 101)), { reason: "out-of-range" });
  assert.equal(t.int({ min: 5, max: 9 }).initial(), 5);
  assert.equal(t.int({ min: -9, max: -5 }).initial(), -5);
});

test("zero and both ends of a range come back exactly", () => {
  const Axis = t.float({ min: -1, max: 1, bits: 8 });
  for (const value of [-1, 0, 1]) assert.equal(send(Axis, 0.3, value), value);
  assert.equal(Axis.initial(), 0);
  const Edge = t.object({ top: t.float({ min: 0, max: 16777215, step: 1 }), next: t.int() });
  assert.deepEqual(send(Edge, Edge.initial(), { top: 16777215, next: 7 }), { top: 16777215, next: 7 });
});

test("float() leaves no decimal noise, and rounds ties to even", () => {
  assert.equal(send(t.float({ step: 0.1 }), 0, 0.3), 0.3);
  assert.deepEqual([0.5, 1.5, -0.5, -1.5].map((value) => send(t.float({ step: 1 }), 9, value)), [0, 2, 0, -2]);
});

test("float() refuses what has no code, unless it may clamp", () => {
  for (const value of [NaN, Infinity, 1e300, "1", undefined]) assertRefused(t.float({ step: 0.01 }), value, /a number/);
  assertRefused(t.float({ min: 0, max: 1, bits: 8 }), 1.5, /from 0 to 1 \(clamp/);
  assert.equal(send(t.float({ min: 0, max: 1, bits: 8, clamp: true }), 0, 1.5), 1);
});

test("a lossy baseline does not hold the receiver back", () => {
  const type = t.float({ step: 1 });
  let received = 0;
  const seen = [0, 0.4, 0.8, 1.2, 1.6].map((value, i, values) =>
    received = t.decodeDelta(type, received, t.encodeDelta(type, values[i - 1] ?? 0, value))
  );
  assert.deepEqual(seen, [0, 0, 1, 1, 2]);
});

test("a million tiny moves never drift by more than half a step", () => {
  const type = t.float({ step: 0.01 });
  let received = 0, worst = 0;
  for (let tick = 0, old = 0; tick < 1e6; tick++) {
    const value = old + 0.0004;
    received = t.decodeDelta(type, received, t.encodeDelta(type, old, value));
    worst = Math.max(worst, Math.abs(received - value));
    old = value;
  }
  assert.ok(worst <= 0.005 + 1e-9, `${worst}`);
});

test("the shortcut for scaled numbers gives the bytes and values of the quantizer itself", () => {
  const number = fc.oneof(fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.integer().map((i) => i / 200));
  const options = fc.constantFrom({ step: 0.01 }, { step: 1 }, { step: 1 / 60 }, { step: 0.3 }, { scale: 80 }, {
    scale: 2.5,
  });
  fc.assert(
    fc.property(options, fc.tuple(number, number), fc.tuple(number, number), (grid, old, value) => {
      const [quick, plain] = [grid, { quantizer: fixed(grid) }].map((each) => t.vec2({ ...each, layout: "array" }));
      assert.deepEqual(t.encodeDelta(quick, old, value), t.encodeDelta(plain, old, value));
      assert.deepEqual(send(quick, old, value), value.map(fixed(grid).snap));
    }),
    runs,
  );
});

test("float() takes a quantizer of the user's own", () => {
  const quantizer = {
    quantize: (value) => Math.round(Math.sqrt(value)),
    dequantize: (code) => code * code,
    maxError: 16,
    bits: 4,
  };
  assert.equal(send(t.float({ quantizer }), 4, 50), 49);
  assert.equal(t.float({ quantizer }).sizeInBits(50), 4);
  assertRefused(t.float({ quantizer }), -1, /the quantizer has a code for, got -1/);
  assertRefused(t.float({ quantizer }), 400, /got 400/);
  assert.equal(send(t.float({ quantizer: range({ min: -1, max: 1, bits: 8 }) }), 1, 0), 0);
});

test("lossless floats keep NaN, -0 and Infinity, and NaN to NaN is no change", () => {
  const special = [NaN, -0, 0, Infinity, -Infinity, 1.5, -3, 2 ** 60];
  for (const type of [t.float32(), t.float64()]) {
    for (const old of special) {
      for (const value of special) {
        assert.ok(Object.is(send(type, old, value), value));
        assert.equal(type.equals(old, value), Object.is(old, value));
      }
    }
  }
  const Points = t.array(t.object({ x: t.float64() }));
  assert.deepEqual(send(Points, [{ x: 1 }, { x: 1 }, { x: 0 }], [{ x: 2 }, { x: 1 }, { x: -0 }])[2], { x: -0 });
});

test("float64() and float32() carry any number from any other", () => {
  fc.assert(
    fc.property(fc.double(), fc.double(), (old, value) => Object.is(send(t.float64(), old, value), value)),
    runs,
  );
  fc.assert(fc.property(fc.float(), fc.float(), (old, value) => Object.is(send(t.float32(), old, value), value)), runs);
  assert.equal(t.float64().sizeInBits(1e15 + 1, 1e15), 5);
});

test("a whole lossless float is its little-endian bytes", () => {
  assert.equal(hex(packed(t.float32(), -2)), "000000c0");
  assert.equal(hex(packed(t.float64(), 1)), "000000000000f03f");
  assertRefused(t.float32(), 1e39, /float32 can hold/);
});

test("angle() takes the short way round", () => {
  const Heading = t.angle({ turn: 360, step: 1 });
  assert.equal(send(Heading, 359, 361), 1);
  assert.equal(Heading.sizeInBits(1, 359), Heading.sizeInBits(12, 10));
  assert.ok(Heading.equals(10, 370));
  assertRefused(Heading, NaN, /finite angle/);
});

test("vectors come as objects, arrays or the user's class", () => {
  class Point {
    x = 0;
    y = 0;
  }
  assert.deepEqual(sendWhole(t.vec3({ step: 0.5 }), { x: 1.1, y: 2, z: 3, extra: 1 }), { x: 1, y: 2, z: 3 });
  assert.deepEqual(send(t.vec4({ step: 1, layout: "array" }), [0, 0, 0, 0], [1, 2, 3, 4]), [1, 2, 3, 4]);
  assert.ok(send(t.vec2({ step: 1, create: () => new Point() }), { x: 0, y: 0 }, { x: 1, y: 0 }) instanceof Point);
});

test("a vector's error names the component", () => {
  assertRefused(t.vec3({ step: 1 }), { x: 0, y: NaN, z: 0 }, /Cannot pack y: .* got NaN/);
  assertRefused(t.vec3({ step: 1 }), { x: 0, y: 0 }, /Cannot pack z: .* got undefined/);
  assertRefused(t.vec3({ step: 1 }), [1, 2, 3], /expected { x, y, z }/);
  assertRefused(t.vec3({ step: 1, layout: "array" }), [1, 2, 3, 4], /an array of 3, got an array of 4/);
  assertRefused(t.quaternion({ step: 0.01 }), { x: 0, y: 0, z: 0, w: 0 }, /not all zero/);
  assertRefused(t.quaternion({ step: 0.01 }), { x: 0, y: 0, z: NaN, w: 1 }, /Cannot pack z/);
});

test("the identity rotation is exact, and -q is no change from q", () => {
  const Rotation = t.quaternion({ step: 0.001, layout: "array" });
  assert.deepEqual(Rotation.initial(), [0, 0, 0, 1]);
  assert.deepEqual(send(Rotation, [1, 0, 0, 0], [0, 0, 0, 1]), [0, 0, 0, 1]);
  assert.equal(Rotation.sizeInBits([-0.1, 0.7, -0.1, -0.7], [0.1, -0.7, 0.1, 0.7]), 1);
});

test("a rotation that lingers near a tie stays within its error, tick after tick", () => {
  const Rotation = t.quaternion({ step: 0.001, layout: "array" });
  let old = Rotation.initial(), received = old;
  for (let tick = 0; tick < 3000; tick++) {
    const value = [0.5, -0.5, 0.5, -0.5].map((part, i) => part + 0.001 * Math.sin(tick * (i + 1.3)));
    received = t.decodeDelta(Rotation, received, t.encodeDelta(Rotation, old, value));
    const dot = value.reduce((sum, part, i) => sum + part * received[i], 0) / Math.hypot(...value);
    assert.ok(2 * Math.acos(Math.min(Math.abs(dot), 1)) < 0.0035);
    old = value;
  }
});

test("direction() normalizes", () => {
  assert.deepEqual(send(t.direction({ bits: 8 }), { x: 1, y: 0, z: 0 }, { x: 0, y: -5, z: 0 }), { x: 0, y: -1, z: 0 });
});

test("a boolean's change is its changed bit, and an enum takes the fewest bits", () => {
  assert.equal(t.bool().sizeInBits(true, false), 1);
  assert.equal(send(t.bool(), false, true), true);
  assert.equal(t.enum(["a", "b", "c"]).sizeInBits("c"), 2);
  assertRefused(t.bool(), 1, /one of false, true, got 1/);
  assertRefused(t.enum(["a", "b"]), "c", /one of "a", "b", got "c"/);
});

test("bigint() carries any size within its limit, and small changes in few bits", () => {
  const big = fc.bigInt({ min: -(1n << 200n), max: 1n << 200n });
  fc.assert(fc.property(big, big, (old, value) => send(t.bigint(), old, value) === value), runs);
  assert.equal(t.bigint().sizeInBits((1n << 90n) + 1n, 1n << 90n), 6);
  const Small = t.bigint({ maxBits: 31 });
  assert.equal(send(Small, -(1n << 31n), (1n << 31n) - 1n), (1n << 31n) - 1n);
  assertRefused(Small, 1n << 31n, /raise maxBits/);
  assertRefused(Small, 1, /a bigint/);
  assert.throws(() => t.decodeDelta(Small, 0n, t.encodeDelta(t.bigint(), 0n, 1n << 31n)), { reason: "over-limit" });
});

test("a bad definition fails when it is built", () => {
  const definitions = [
    () => t.int({ min: 2, max: 1 }),
    () => t.int({ min: 0.5 }),
    () => t.float(),
    () => t.float({ step: 0 }),
    () => t.float({ min: 0, step: 1 }),
    () => t.vec3({ step: 1, layout: "tuple" }),
    () => t.vec3({ step: 1, layout: "array", create: () => [] }),
    () => t.enum([]),
    () => t.enum(["a", "a"]),
    () => t.enum([{}]),
    () => t.object({ a: t.int }),
    () => t.array(undefined),
    () => t.string({ maxLength: -1 }),
    () => t.record(t.string(), t.int()),
    () => t.flags(["a", "a"]),
    () => t.union("kind", { a: t.int() }),
    () => t.union("kind", { a: t.object({ kind: t.int() }) }),
    () => t.typedArray(Array),
    () => t.typedArray(Uint8Array, { element: t.float({ step: 0.1 }) }),
    () => t.typedArray(Uint8Array, { element: t.int({ min: 0, max: 256 }) }),
    () => t.custom({ pack() {}, unpack() {} }),
    () => t.custom({ pack() {}, unpack() {}, initial() {}, write() {} }),
  ];
  for (const define of definitions) assert.throws(define, /Cannot (define|make)/, String(define));
});

test("a number that does not fit is refused even if the baseline has it too", () => {
  const quantizer = { quantize: (x) => x < 0 ? NaN : Math.round(x), dequantize: (x) => x, maxError: 0.5 };
  for (
    const [type, value] of [
      [t.int({ min: 0, max: 100 }), 140],
      [t.int(), 0.5],
      [t.float({ step: 0.1 }), NaN],
      [t.float({ step: 0.3 }), 1e20],
      [t.float({ min: 0, max: 1, bits: 8 }), 2],
      [t.float({ quantizer }), -1],
      [t.float32(), 1e39],
      [t.angle({ bits: 8 }), Infinity],
      [t.quaternion({ bits: 10 }), { x: NaN, y: 0, z: 0, w: 1 }],
    ]
  ) {
    assert.throws(() => t.encodeDelta(type, value, value), t.PackError);
    assert.throws(() => t.encodeDelta(t.object({ a: type }), { a: value }, { a: value }), {
      path: typeof value === "object" ? ["a", "x"] : ["a"],
    });
  }
  assert.equal(t.float64().sizeInBits(NaN, NaN), 1);
});

test("options that would have no effect are refused", () => {
  for (const define of [t.int, t.string, t.bigint, t.any, t.float, (step) => t.auto(0, step)]) {
    assert.throws(() => define(10), { name: "TypeError", message: /options/ });
  }
  assert.throws(() => t.float({ step: 0.1, bits: 8 }), /min must be a number/);
  assert.throws(() => t.vec2({ step: 0.1, clamp: true }), /min must be a number/);
});

test("int() with clamp moves an integer to the nearer bound, and refuses all else", () => {
  const health = t.int({ min: 0, max: 100, clamp: true });
  assert.deepEqual([-5, -0, 50, 140, 1e300, -Infinity].map(health.snap), [0, 0, 50, 100, 100, 0]);
  for (const value of [NaN, 0.5, 100.5, "1"]) assertRefused(health, value, /expected an integer, got/);
  const Player = t.object({ health });
  assert.deepEqual(send(Player, { health: 140 }, { health: 99 }), { health: 99 });
  assert.equal(Player.sizeInBits({ health: 150 }, { health: 140 }), 1);
  assert.deepEqual(t.encodeDelta(health, 140, 73), t.encodeDelta(t.int({ min: 0, max: 100 }), 100, 73));
  assertRefused(t.set(health), new Set([140, 150]), /a key that differs from the others/);
});
