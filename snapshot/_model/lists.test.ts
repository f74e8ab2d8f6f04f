import assert from "node:assert/strict";
import { test } from "node:test";
import { range } from "../_testing/world.ts";
import { keepWhere } from "./lists.ts";

test("keepWhere leaves in a list what filter would give", () => {
  for (const length of [0, 1, 5, 100]) {
    for (const isKept of [() => true, () => false, (n) => n % 3 === 1, (n) => n > 90]) {
      const items = range(length);
      keepWhere(items, isKept);
      assert.deepEqual(items, range(length).filter(isKept));
    }
  }
});
