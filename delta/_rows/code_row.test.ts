import assert from "node:assert/strict";
import { test } from "node:test";
import { fixed } from "@tickpack/quantize";
import { below, pick, seeded } from "../_testing/random.ts";
import * as t from "../mod.ts";
import { codeRowOf } from "./code_row.ts";
import { flatten } from "./row.ts";

const NUMERIC_TYPES = [
  t.bool(),
  t.enum(["a", 1, null]),
  t.int(),
  t.int({ min: -3, max: 100 }),
  t.int({ min: 2, max: 100, clamp: true }),
  t.float({ step: 0.01 }),
  t.float({ step: 1 }),
  t.float({ step: 0.3 }),
  t.float({ min: -1, max: 1, bits: 8 }),
  t.float({ min: 0.5, max: 1, step: 0.1, clamp: true }),
  t.float({ quantizer: fixed({ step: 0.25 }) }),
  t.float32(),
  t.float64(),
  t.auto(1),
  t.auto(1, { step: 0.1 }),
  t.angle({ bits: 8, signed: true }),
  t.vec2({ step: 0.5, layout: "array" }),
  t.vec3({ step: 0.01 }),
  t.vec4({ min: -2, max: 2, bits: 10 }),
  t.quaternion({ bits: 10 }),
  t.direction({ step: 0.01, layout: "array" }),
  t.withMaxSize(t.int(), 5),
];
const EDGES = [-0, 0.5, -0.004, 2.5, -4, 101, 2 ** 31, -(2 ** 31) - 1, 2 ** 53 - 1, 2 ** 53, 1e20, 1e300];
const BAD = [NaN, Infinity, -Infinity, "1", 1n, null, undefined, true, {}, []];

function randomRow(random, depth) {
  if (!depth || random() < 0.3) return pick(random, NUMERIC_TYPES);
  const field = () => random() < 0.1 ? t.literal("other") : randomRow(random, depth - 1);
  const types = Array.from({ length: below(random, 5) }, field);
  if (random() < 0.3) return t.tuple(types);
  return t.object(Object.fromEntries(types.map((type, i) => [["a", "__proto__", 'q"', "n0"][i], type])));
}

/** Mostly a value that fits. Parts that are not numeric always do, as a row passes them on unchecked. */
function randomValue(type, random) {
  const { kind, keys, types, parts, values, whole } = type.shape;
  const spoilt = (value) => random() < 0.03 ? pick(random, BAD) : value;
  const number = () => random() < 0.15 ? pick(random, EDGES) : whole ? below(random, 100) : random() * 2 - 1;
  const build = (keys, part) =>
    Array.isArray(type.initial()) ? keys.map(part) : Object.fromEntries(keys.map((key, i) => [key, part(key, i)]));
  if (kind === "constant") return type.initial();
  if (kind === "struct") {
    const value = build(keys, (_, i) => randomValue(types[i], random));
    return random() < 0.02 ? pick(random, [null, 1, "text"]) : value;
  }
  return spoilt(parts ? build(parts, () => spoilt(number())) : values ? pick(random, values) : number());
}

/** The row's calls made of loops alone, as they are where eval is forbidden. */
function withoutEval(type) {
  const row = codeRowOf(type), { part, numberCount } = flatten(type, () => true);
  const numbers = new Float64Array(numberCount);
  return {
    quantize: (value, old, others, spare) =>
      part.gather(value, numbers, others) && row.fromNumbers(numbers, old, spare),
    dequantize: (codes, others, into) => part.scatter(row.toNumbers(codes, numbers), others, into),
  };
}

function snapOrFalse(type, value) {
  try {
    return [type.snap(value)];
  } catch (error) {
    assert.ok(error instanceof t.PackError, error);
    return false;
  }
}

test("generated code and plain loops give the same codes, and the value that snap() gives", () => {
  let fitting = 0, refused = 0;
  for (let seed = 0; seed < 400; seed++) {
    const random = seeded(seed), type = randomRow(random, 2);
    const row = codeRowOf(type), plain = withoutEval(type);
    for (let i = 0; i < 25; i++) {
      const value = randomValue(type, random), snapped = snapOrFalse(type, value), others = [];
      const codes = row.quantize(value, row.zeros, others) ?? row.zeros;
      assert.deepEqual(plain.quantize(value, row.zeros, []) ?? row.zeros, codes, `seed ${seed}`);
      assert.equal(!!codes, !!snapped, `seed ${seed}`);
      if (!codes) {
        refused++;
        continue;
      }
      fitting++;
      assert.ok(row.lanes.every(({ min, max }, lane) => codes[lane] >= min && codes[lane] <= max));
      assert.ok(codes.every((code) => Number.isInteger(code) && !Object.is(code, -0)));
      for (const access of [row, plain]) {
        assert.deepEqual(access.dequantize(codes, others), snapped[0], `seed ${seed}`);
        assert.deepEqual(access.dequantize(codes, others, type.initial()), snapped[0], `seed ${seed}`);
        assert.equal(access.quantize(snapped[0], codes, []), undefined, `seed ${seed}`);
        const spare = codes.map(() => 0.5), row = access.quantize(value, codes.map(() => NaN), [], spare);
        if (codes.length) assert.equal(row, spare, `seed ${seed}`);
        assert.deepEqual(spare, codes, `seed ${seed}`);
      }
    }
  }
  assert.ok(fitting > 3000 && refused > 1000);
});

test("any codes within their lanes give the same value both ways, and it fits the type", () => {
  for (let seed = 0; seed < 400; seed++) {
    const random = seeded(seed), type = randomRow(random, 2), row = codeRowOf(type);
    const within = ({ min, max }) => pick(random, [min, max, Math.min(max, min + below(random, max - min))]);
    const codes = row.lanes.map(within), others = Array(row.row.otherCount).fill("other");
    const value = row.dequantize(codes, others);
    assert.deepEqual(withoutEval(type).dequantize(codes, others), value, `seed ${seed}`);
    assert.notEqual(row.quantize(value, row.zeros, []), false, `seed ${seed}`);
  }
});

test("a new object has its keys in the order of their declaration, with and without eval", () => {
  const type = t.object({ a: t.optional(t.string()), b: t.int(), c: t.optional(t.string()), d: t.int() });
  for (const row of [codeRowOf(type), withoutEval(type)]) {
    assert.deepEqual(Object.keys(row.dequantize([1, 2], ["a", "c"])), ["a", "b", "c", "d"]);
  }
});

test("a row of thousands of fields works", () => {
  const type = t.tuple(Array(2000).fill(t.quaternion({ bits: 8 }))), row = codeRowOf(type);
  assert.deepEqual(row.dequantize(row.quantize(type.initial(), row.zeros, []) ?? row.zeros, []), type.initial());
});
