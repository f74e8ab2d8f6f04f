import assert from "node:assert/strict";
import { test } from "node:test";
import { defaultModel, loadModel, saveModel } from "./mod.ts";

const DEFAULT = [0x01, 0x91, 0xb4, 0x8d, 0x64, 0xdb, 0xb6];

test("the default model has its golden bytes, both ways", () => {
  assert.deepEqual([...saveModel(defaultModel)], DEFAULT);
  assert.deepEqual(loadModel(Uint8Array.from(DEFAULT)).codeLengths, defaultModel.codeLengths);
});

test("loadModel() refuses what is no model", () => {
  assert.throws(() => loadModel(DEFAULT), { reason: "not-bytes" });
  assert.throws(() => loadModel(Uint8Array.of(...DEFAULT, 0)), { reason: "leftover" });
  for (let length = 0; length < DEFAULT.length; length++) {
    assert.throws(() => loadModel(Uint8Array.from(DEFAULT.slice(0, length))), { reason: "too-short" });
  }
  // One flipped bit gives another format version, or a code with a gap or an overlap.
  for (let bit = 0; bit < DEFAULT.length * 8; bit++) {
    const bytes = Uint8Array.from(DEFAULT);
    bytes[bit >> 3] ^= 1 << bit % 8;
    assert.throws(() => loadModel(bytes), { reason: "malformed" });
  }
});
