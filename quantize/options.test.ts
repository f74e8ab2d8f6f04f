import assert from "node:assert/strict";
import { test } from "node:test";
import { angle, direction, fixed, quaternion, range } from "./mod.ts";

test("every quantizer refuses a misspelt option", () => {
  for (const make of [angle, direction, fixed, quaternion, (options) => range({ min: 0, max: 1, ...options })]) {
    assert.ok(make({ step: 0.1 }).maxError > 0);
    assert.throws(() => make({ step: 0.1, clmap: true }), { name: "RangeError", message: /"clmap" is no option/ });
  }
  assert.throws(() => fixed(0.1), /expected an object of options, not 0.1/);
});
