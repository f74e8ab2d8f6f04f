// A world too large for one datagram crosses a UDP link that loses a fifth of its packets and acks.
import { setTimeout as sleep } from "node:timers/promises";
import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { openSocket } from "./socket.ts";

const World = t.object({ drones: t.map(t.int(), t.object({ position: t.vec3({ step: 0.01 }) })) });
/** Small enough to cross nearly any network path without being split. */
const MAX_BYTES = 1200;
const DRONES = 1000, LOSS = 0.2, TICK_MS = 16, FLIGHT_TICKS = 120, MAX_TICKS = 1200;

using server = await openSocket(LOSS);
using client = await openSocket(LOSS);

// The server. A real one opens a connection for each address that has passed its handshake.
const sender = new SnapshotSender(World);
const connection = sender.connect({ maxBytes: MAX_BYTES });
server.onMessage((ack, port) => port === client.port && connection.acknowledge(ack));

// The client. Late, repeated and damaged packets are refused, and need no handling.
const receiver = new SnapshotReceiver(World);
client.onMessage((packet, port) => {
  if (port !== server.port) return;
  receiver.receive(packet);
  client.send(receiver.ack(), server.port);
});

// The drones fly and then hover, so that what the budget held back can arrive.
const world = World.initial();
for (let tick = 0; tick < FLIGHT_TICKS || !World.equals(world, receiver.state); tick++) {
  if (tick === MAX_TICKS) throw new Error("The client did not catch up");
  for (let id = 0; id < DRONES; id++) {
    const angle = id + Math.min(tick, FLIGHT_TICKS - 1) / 200, radius = 5 + id / 20;
    world.drones.set(id, { position: { x: radius * Math.cos(angle), y: id % 30, z: radius * Math.sin(angle) } });
  }
  sender.capture(world);
  server.send(connection.encode(), client.port);
  await sleep(TICK_MS);
}

const { packets, dropped, bytes, largest } = server.sent;
console.log(`Snapshots: ${packets} sent, ${dropped} lost, ${Math.round(bytes / packets)} bytes on average`);
console.log(`Acks: ${client.sent.packets} sent, ${client.sent.dropped} lost`);
console.log(`Largest snapshot: ${largest} bytes of ${MAX_BYTES}`);
console.log(`The client has all ${receiver.state.drones.size} drones where the server has them.`);
