import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { pair } from "./_test_pair.ts";

test("a key packet can make a typed array longer than the initial world has it", () => {
  const World = t.object({ weights: t.typedArray(Float32Array) });
  for (const ordered of [true, false]) {
    const { send, receiver } = pair(World, { ordered }, { initial: { weights: new Float32Array(1) } });
    const state = { weights: new Float32Array(40).fill(2) };
    send(state);
    assert.deepEqual(receiver.state, state);
  }
});
