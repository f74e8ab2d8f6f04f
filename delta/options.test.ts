import assert from "node:assert/strict";
import { test } from "node:test";
import { fixed } from "@tickpack/quantize";
import * as t from "./mod.ts";

const step = 0.1;

test("every type refuses a misspelt option", () => {
  const definitions = [
    ...[t.int, t.bigint, t.string, t.bytes, t.any].map((define) => [define, {}]),
    ...[t.float, t.vec2, t.vec3, t.vec4, t.angle, t.quaternion, t.direction].map((define) => [define, { step }]),
    ...[t.array, t.set, t.record].map((define) => [define.bind(null, t.int()), {}]),
    [t.float, { min: 0, max: 1, step }],
    [t.vec2, { quantizer: fixed({ step }), layout: "array" }],
    [t.map.bind(null, t.int(), t.int()), {}],
    [t.object.bind(null, {}), {}],
    [t.lazy.bind(null, t.int), {}],
    [t.auto.bind(null, 1), {}],
    [t.typedArray.bind(null, Int8Array), { length: 2 }],
  ];
  for (const [define, options] of definitions) {
    assert.ok(define(options).shape);
    assert.throws(() => define({ ...options, mni: 0 }), /"mni"/);
  }
});

test("an option of another kind of grid is refused, unless it is unset", () => {
  assert.throws(() => t.float({ quantizer: fixed({ step }), step }), /"step"/);
  assert.throws(() => t.float({ min: 0, max: 1, bits: 8, scale: 10 }), /no scale in a range/);
  assert.throws(() => t.float({ step, layout: "array" }), /"layout"/);
  assert.equal(t.float({ step, min: undefined, clamp: false }).snap(0.31), 0.3);
});
