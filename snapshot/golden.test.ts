// These bytes are the format. If they change, stored recordings and older clients break.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "./mod.ts";

const Unit = t.object({
  name: t.string(),
  position: t.vec2({ step: 0.01 }),
  rotation: t.quaternion({ step: 0.01 }),
  heading: t.angle({ turn: 360, step: 1 }),
  target: t.optional(t.int()),
  path: t.array(t.int({ min: 0, max: 9 })),
});
const World = t.object({ time: t.int(), units: t.map(t.int(), Unit), weights: t.typedArray(Uint8Array) });

function worldAt(tick, count = 2) {
  const unit = (id) => ({
    name: `unit ${id % 3}`,
    position: { x: id + tick * tick / 400, y: id % 2 ? tick % 7 : -tick / 8 },
    rotation: { x: 0, y: tick % 50 / 10, z: id % 2, w: 1 },
    heading: tick * 25 + id,
    ...tick % 4 === 1 && { target: id * 2 ** 40 },
    path: [1, 2, 3, 4, 5].slice(tick % 3),
  });
  const ids = Array.from({ length: count }, (_, i) => i + (tick + 38) / 40 | 0);
  return { time: 1.8e12 + tick * 16, units: new Map(ids.map((id) => [id, unit(id)])), weights: Uint8Array.of(tick, 7) };
}

const hex = (bytes) => Buffer.from(bytes).toString("hex");

/** Every packet and ack of a link, in order. `join` is the tick on which it opens, beside an ordered one. */
function record(options, ticks, count, join = 0) {
  const sender = new SnapshotSender(World), receiver = new SnapshotReceiver(World);
  const [first, connection] = [sender.connect({ ordered: true }), sender.connect(options)], sent = [];
  for (let tick = 0; tick < ticks; tick++) {
    sender.capture(worldAt(tick, count));
    first.encode();
    if (tick < join) continue;
    const packet = connection.encode();
    sent.push(hex(packet));
    assert.ok(receiver.receive(packet));
    if (options.ordered || tick % 3 === 1) continue;
    sent.push(hex(receiver.ack()));
    connection.acknowledge(receiver.ack());
  }
  return sent;
}

const ORDERED = [
  "01b1ff3fd27e6bf96433c711153e79c997587570e73db58f80a33e76e07b322d2e8e9b95c0154dce44d995ac3bc6f9e8f4cf7c8a066a3c4324a81fff4caebf016e734ecce82b847cb535cdf404c4c200000000000000000037b7e3",
  "01b268043b721ab818b3943c63b268de20ca4c6fc8cfcc8553de0000002611db384399dd6500000000000000",
  "01b3d23709a8a4468547be61c54c9229c7b3c3e64560846942919662c9998ab37c06155b3dde950000",
  "01b43b08f713e47e443fed17ea93c3675a1e6428a9700e50",
];
const LOSSY = [
  "0168ff7fd27e6bf96433c700104a296d2fe84dc650dcd381ab1771553bcafb1c9864500f3e20145c5e7ea7bfc7731fc2b682bfdb098fd6c85edc7a7b0f43c1b4f590721ae913025eb91c5c6db5dff41600000000000000000035d235",
  "010002008010123e",
  "017c01cccd230f865c52867dd77c9856a8d694b0572128880f1e00000009c23ab65a3a8f3800000000000000c91a",
  "014942728934a0276c50c48ac6d13415c6b2d5e163fced0e77fbe60dae98371ae68c3769b3c007ee95d300000000000000ecf6",
  "03000c00807d830b",
  "017807404d72b8611bc245b2ac7d64316a8d86d044efa70000e66a",
  "0400100000468cc4",
];

test("an ordered key packet and deltas are written as they always were", () => {
  assert.deepEqual(record({ ordered: true }, 4), ORDERED);
});

test("lossy packets and acks are written as they always were", () => {
  assert.deepEqual(record({}, 4), LOSSY);
});

test("stored packets are read, from the middle of a dirty buffer", () => {
  for (const packets of [ORDERED, [LOSSY[0], LOSSY[2], LOSSY[3], LOSSY[5]]]) {
    const receiver = new SnapshotReceiver(World);
    packets.forEach((packet, tick) => {
      assert.ok(receiver.receive(Buffer.from(`ffff${packet}ffff`, "hex").subarray(2, -2)));
      assert.deepEqual([receiver.tick, receiver.state], [tick, World.snap(worldAt(tick))]);
    });
  }
});

const LONG_RUNS = {
  "learning on an ordered link": [[{ ordered: true }, 700, 12], "036837697fffa6d9"],
  "learning on a lossy link": [[{}, 700, 12], "dbe5ad8c85f1752f"],
  "a handover": [[{ ordered: true }, 80, 12, 50], "80866c2984db5505"],
  "partial packets": [[{ maxBytes: 400 }, 60, 200], "f9681be7c124b599"],
  "itemized packets": [[{ maxBytes: 80 }, 60, 30], "61b742d88ecca7db"],
};

for (const [name, [setup, digest]] of Object.entries(LONG_RUNS)) {
  test(`the bytes of ${name} are as they always were`, () => {
    assert.equal(createHash("sha256").update(record(...setup).join()).digest("hex").slice(0, 16), digest);
  });
}
