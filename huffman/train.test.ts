import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { FIRST_VALUES } from "./_testing/bits.ts";
import { defaultModel, loadModel, saveModel, trainModel, trainModelFromHistogram } from "./mod.ts";

/** The least cost of any complete code of at most 8 bits, by search over how many leaves each level has. */
function bestCost(counts) {
  const sorted = [...counts].sort((a, b) => b - a);
  function search(placed, open, length) {
    if (placed === 16) return open ? Infinity : 0;
    if (!open || open > 16 - placed || length > 8) return Infinity;
    return Math.min(
      sorted[placed] * length + search(placed + 1, open - 1, length),
      search(placed, open * 2, length + 1),
    );
  }
  return search(0, 2, 1);
}

test("training finds the best code within 8 bits, and it survives saving", () => {
  const count = fc.oneof(fc.nat(2), fc.nat(30).map((shift) => 1 << shift));
  fc.assert(
    fc.property(fc.array(count, { minLength: 16, maxLength: 16 }), (counts) => {
      const model = trainModelFromHistogram(FIRST_VALUES.map((value, bucket) => [value, counts[bucket]]));
      assert.equal(counts.reduce((sum, n, bucket) => sum + n * model.codeLengths[bucket], 0), bestCost(counts));
      assert.deepEqual(loadModel(saveModel(model)).codeLengths, model.codeLengths);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("unseen values stay codable, and no samples give the default model", () => {
  const model = trainModel([0, 0, 0]);
  assert.deepEqual([model.sizeInBits(0), model.sizeInBits(2 ** 32 - 1)], [1, 37]);
  assert.equal(trainModel([]), defaultModel);
});

test("signed samples train the model for signed calls", () => {
  assert.deepEqual(trainModel([-1, 20, -20], { signed: true }).codeLengths, trainModel([1, 40, 39]).codeLengths);
  assert.deepEqual(
    trainModelFromHistogram(new Map([[-1, 2]]), { signed: true }).codeLengths,
    trainModel([1, 1]).codeLengths,
  );
});

test("bad samples and counts are refused", () => {
  for (const sample of [-1, 0.5, 2 ** 32, "1"]) assert.throws(() => trainModel([sample]), RangeError);
  assert.throws(() => trainModel([2 ** 31], { signed: true }), RangeError);
  for (const count of [-1, NaN, Infinity, "1"]) assert.throws(() => trainModelFromHistogram([[1, count]]), RangeError);
});

test("training refuses a misspelt option", () => {
  assert.throws(() => trainModel([1], { singed: true }), /"singed"/);
  assert.throws(() => trainModelFromHistogram([[1, 1]], { singed: true }), /"singed"/);
});
