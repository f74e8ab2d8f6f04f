import assert from "node:assert/strict";
import { test } from "node:test";
import { unityBytesPerTick } from "./unity.ts";

function totalBytes(xs, age) {
  const trace = { hz: 60, fields: { x: { type: "float", precision: 0.1 } }, frames: xs.map((x) => [{ id: 0, x }]) };
  return unityBytesPerTick(trace, age) * xs.length;
}

// A spawn at 100 takes 3 bytes: 2 bits of id, 3 of mask and 15 for 1,000 steps, after the 5-byte header.
test("unityBytesPerTick() charges an idle entity until its spawn is acknowledged, then only the header", () => {
  assert.equal(totalBytes([100, 100, 100, 100], 1), 8 + 5 + 5 + 5);
  assert.equal(totalBytes([100, 100, 100, 100], 2), 8 + 8 + 5 + 5);
});

test("unityBytesPerTick() predicts steady motion from three snapshots", () => {
  assert.equal(totalBytes([100, 200, 300, 400, 500, 600, 700, 800], 1), 3 * 8 + 5 * 6);
});
