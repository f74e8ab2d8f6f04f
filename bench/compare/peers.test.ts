import assert from "node:assert/strict";
import { test } from "node:test";
import { simulate } from "../traces/simulate.ts";
import { arena, avatars } from "../traces/worlds.ts";
import { play } from "./codec.ts";
import { bitecs, colyseus, msgpackr } from "./peers.ts";

const KEY = '"]; throw 1; //';
const awkward = {
  hz: 1,
  fields: { [KEY]: { type: "int" } },
  frames: [[{ id: -5, [KEY]: 2 ** 40 }], [], [{ id: -5, [KEY]: 1 }]],
};

for (const [name, codec] of Object.entries({ colyseus, bitecs, msgpackr })) {
  test(`${name} delivers spawns, wide rows, large numbers and any field name`, () => {
    for (const trace of [simulate(arena, 60), simulate(avatars, 5), awkward]) {
      const link = codec(trace)();
      assert.equal(play(link, trace).length, trace.frames.length);
      assert.throws(() => link.verify(0));
    }
  });
}
