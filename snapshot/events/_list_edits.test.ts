import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { listEdits, stepsOf } from "./_list_edits.ts";

test("listEdits() leaves the same elements in both lists", () => {
  const list = fc.array(fc.constantFrom(0, -0, 1, 2, NaN, "a", null));
  const without = (items, places) => items.filter((_, place) => !places.includes(place));
  fc.assert(
    fc.property(list, list, (before, after) => {
      const { removed, added } = listEdits(before, after);
      assert.deepEqual(without(before, removed), without(after, added));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("listEdits() moves one element of a long list, and not all the others", () => {
  const list = Array.from({ length: 100_000 }, (_, i) => i);
  assert.deepEqual(listEdits(list, [99_999, ...list.slice(0, -1)]), { removed: [99_999], added: [0], moved: [] });
});

test("listEdits() neither removes nor adds an object that stays, and splice replays the edits", () => {
  const objects = Array.from({ length: 12 }, (_, id) => ({ id }));
  // These can be in a list twice, which can make a move that needs no step.
  const repeated = [{ name: "a" }, { name: "b" }, { name: "c" }];
  const list = fc.shuffledSubarray([...objects, ...repeated, ...repeated, null, null, 1, 1, 2]);
  fc.assert(
    fc.property(list, list, (before, after) => {
      const edits = listEdits(before, after), copy = [...before];
      assert.ok(edits.removed.every((place) => !before[place]?.id || !after.includes(before[place])));
      for (const place of edits.removed.toReversed()) copy.splice(place, 1);
      for (const [place, from, to] of stepsOf(edits, before.length)) {
        assert.equal(copy[from], before[place]);
        copy.splice(to, 0, ...copy.splice(from, 1));
      }
      for (const place of edits.added) copy.splice(place, 0, after[place]);
      assert.deepEqual(copy, after);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("stepsOf() reverses a long list", () => {
  const before = Array.from({ length: 50_000 }, () => ({})), last = before.length - 1;
  const steps = stepsOf(listEdits(before, before.toReversed()), before.length);
  assert.deepEqual(steps, Array.from({ length: last }, (_, i) => [last - i, last, i]));
});

test("stepsOf() gives no step for an object that is in a list twice, and already in its place", () => {
  const [a, b, c] = [{}, {}, {}], edits = listEdits([a, b, c, a], [b, c, a, b]);
  assert.deepEqual([edits, stepsOf(edits, 4)], [{ removed: [0], added: [3], moved: [[3, 2]] }, []]);
});
