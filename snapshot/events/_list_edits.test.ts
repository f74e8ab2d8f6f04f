import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { listEdits } from "./_list_edits.ts";

test("listEdits() leaves the same elements in both lists", () => {
  const list = fc.array(fc.constantFrom(0, -0, 1, 2, NaN, "a", null));
  const without = (items, places) => items.filter((_, place) => !places.includes(place));
  fc.assert(
    fc.property(list, list, (before, after) => {
      const [removed, added] = listEdits(before, after);
      assert.deepEqual(without(before, removed), without(after, added));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("listEdits() moves one element of a long list, and not all the others", () => {
  const list = Array.from({ length: 100_000 }, (_, i) => i);
  assert.deepEqual(listEdits(list, [99_999, ...list.slice(0, -1)]), [[99_999], [0]]);
});
