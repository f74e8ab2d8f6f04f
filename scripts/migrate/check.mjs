// Checks that the migrated file has each state that the client had, and that the old packets alone are of no use.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import process from "node:process";
import { deserialize } from "node:v8";
import * as t from "tickpack/delta";
import { SnapshotReceiver } from "tickpack/snapshot";
import { Replay } from "tickpack/snapshot/replay";
import { defineWorld } from "./world.mjs";

const link = process.argv[2], states = deserialize(readFileSync(`${link}.states`));
const replay = new Replay(readFileSync(`${link}.replay`));
assert.ok(replay.isFinished && states.size > 600);
for (const [tick, state] of states) {
  assert.ok(replay.step());
  assert.equal(replay.tick, tick);
  assert.deepEqual(replay.state, state);
}
assert.equal(replay.step(), false);

const stream = readFileSync(`${link}.bin`), receiver = new SnapshotReceiver(defineWorld(t));
receiver.receive(stream.subarray(4, 4 + stream.readUInt32LE(0)));
assert.equal(receiver.refusal, "version");
console.log(`ok ${states.size} ticks of format 1, ${link}`);
