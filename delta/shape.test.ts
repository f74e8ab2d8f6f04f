import assert from "node:assert/strict";
import { test } from "node:test";
import { branchPart, enumPart, numberPart, otherPart } from "./_rows/access.ts";
import { compileAccess } from "./_rows/compile.ts";
import * as t from "./mod.ts";
import { rowOf } from "./shape.ts";

test("rowOf() flattens nested structs and vectors", () => {
  const type = t.object({
    name: t.string(),
    body: t.tuple([t.vec2({ step: 1 }), t.enum(["a", "b"])]),
    pets: t.map(t.int(), t.int()),
  });
  const row = rowOf(type);
  assert.deepEqual(row.slots.map(({ path, at }) => [path.join("."), at]), [["name", 0], ["body.0", 0], ["body.1", 2], [
    "pets",
    1,
  ]]);
  assert.deepEqual([row.numberCount, row.otherCount], [3, 2]);
  assert.deepEqual(rowOf(t.string()).slots.map(({ path }) => path), [[]]);
});

test("a map has plain keys if they are primitives of one kind", () => {
  const plain = [t.int(), t.string(), t.bigint(), t.enum(["a"])],
    other = [t.enum(["a", 1]), t.bool(), t.float({ step: 1 })];
  assert.ok(plain.every((key) => t.map(key, t.int()).shape.hasPlainKeys));
  assert.ok(!other.some((key) => t.map(key, t.int()).shape.hasPlainKeys));
});

test("generated access and plain access agree", () => {
  const pair = branchPart({ keys: [0, 1], parts: [numberPart(0), enumPart(1, [false, true])], isArray: true });
  const plain = branchPart({
    keys: ["pair", "__proto__", "maybe", "constructor"],
    parts: [pair, enumPart(2, ["a", null]), otherPart(0, true), otherPart(1, true)],
    isArray: false,
  });
  const good = { pair: [-0, true], ["__proto__"]: null };
  const bad = [null, [], { ...good, pair: [1] }, { ...good, pair: ["1", true] }, { ...good, pair: [1, 1] }, {
    pair: [1, true],
  }];
  for (const { gather, scatter } of [plain, compileAccess(plain)]) {
    const [numbers, others] = [new Float64Array(3), []];
    for (const value of bad) assert.equal(gather(value, numbers, others), false);
    assert.equal(gather(good, numbers, others), true);
    assert.deepEqual([[...numbers], others], [[-0, 1, 1], [undefined, undefined]]);
    assert.deepEqual(scatter(numbers, others), good);
    const into = { pair: [5, false], maybe: 1, extra: 2 }, { pair } = into;
    assert.equal(scatter(numbers, others, into), into);
    assert.deepEqual(into, { ...good, extra: 2 });
    assert.equal(into.pair, pair);
  }
});
