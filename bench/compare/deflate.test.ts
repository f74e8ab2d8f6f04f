import assert from "node:assert/strict";
import { test } from "node:test";
import { meanDeflatedSize } from "./deflate.ts";

test("a packet that repeats an earlier one deflates to a few bytes, and a new one does not shrink", async () => {
  const packet = Uint8Array.from({ length: 200 }, (_, i) => Math.imul(i + 1, 2654435761) >>> 24);
  assert.ok(await meanDeflatedSize([packet]) >= 200);
  assert.ok(await meanDeflatedSize(Array(100).fill(packet)) < 10);
});
