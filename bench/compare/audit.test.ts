import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "./audit.ts";

const sent = { id: 1, x: 0.004, turn: [0, 0, 0, 1], health: 5 };
const trace = {
  fields: { x: { type: "float", precision: 0.01 }, turn: { type: "quat", precision: 0.001 }, health: { type: "int" } },
  frames: [[sent]],
};

test("audit() takes what is within precision and nothing else", () => {
  const receive = (change, id = 1) => audit(trace, 0, new Map([[id, { ...sent, ...change }]]));
  receive({ x: 0, turn: [0, 0.001, 0, -1] });
  for (const change of [{ x: 0.01 }, { x: NaN }, { turn: [0, 0.002, 0, 1] }, { health: 6 }]) {
    assert.throws(() => receive(change), /Tick 0 arrived wrong/);
  }
  assert.throws(() => receive({}, 2), /entity 1 is missing/);
  assert.throws(() => audit(trace, 0, new Map()), /0 entities, not 1/);
});
