// Records a match with format 1: the packets that a client got, and the state that it had at each tick.
import { Buffer } from "node:buffer";
import { appendFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { serialize } from "node:v8";
import * as t from "tickpack-1/delta";
import { SnapshotReceiver, SnapshotSender } from "tickpack-1/snapshot";
import { defineWorld } from "./world.mjs";

function playerAt(id, tick) {
  const angle = tick / 50 + id;
  return {
    name: `player ${id}`,
    position: { x: Math.cos(angle) * 20, y: id, z: tick / 7 },
    rotation: { x: 0, y: Math.sin(angle), z: 0, w: Math.cos(angle) },
    health: 100 - tick % 90,
    items: ["key", "rope", "key"].slice(0, (tick >> 5) % 4),
    target: tick % 40 < 20 ? id + 1 : undefined,
  };
}

const link = process.argv[2], isLossy = link === "lossy", World = defineWorld(t), states = new Map();
const sender = new SnapshotSender(World), receiver = new SnapshotReceiver(World);
const connection = sender.connect({ ordered: !isLossy });
for (let tick = 10; tick < 1500; tick += 2) {
  const ids = [0, 1, 2, 3].map((id) => id + (tick >> 7));
  sender.capture({ round: tick >> 8, players: new Map(ids.map((id) => [id, playerAt(id, tick)])) }, tick);
  const packet = connection.encode(), length = Buffer.alloc(4);
  if (isLossy && tick % 14 === 0) continue;
  length.writeUInt32LE(packet.length);
  for (let copies = isLossy && tick % 22 === 0 ? 2 : 1; copies--;) {
    appendFileSync(`${link}.bin`, Buffer.concat([length, packet]));
    receiver.receive(packet);
  }
  connection.acknowledge(receiver.ack());
  states.set(receiver.tick, structuredClone(receiver.state));
}
writeFileSync(`${link}.states`, serialize(states));
