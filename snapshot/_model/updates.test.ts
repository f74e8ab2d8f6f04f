import assert from "node:assert/strict";
import { test } from "node:test";
import { below, seeded } from "../../delta/_testing/random.ts";
import { Updates } from "./updates.ts";

test("a list of updates gives back what was added since it was cleared, however its length swings", () => {
  const random = seeded(1), updates = new Updates();
  for (let round = 0; round < 200; round++) {
    const added = Array.from({ length: below(random, 1 << below(random, 8)) }, (_, i) => {
      return [{ entry: i }, { round }, random() < 0.05 ? [i] : undefined];
    });
    updates.clear();
    for (const update of added) updates.add(...update);
    const read = (_, i) => [updates.entryAt(i), updates.valueAt(i), updates.childrenAt(i)];
    assert.deepEqual(Array.from({ length: updates.length }, read), added);
  }
});
