// A world too large for one datagram crosses a UDP link that loses a fifth of its packets and acks.
import { setTimeout as sleep } from "node:timers/promises";
import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { SocketClient, SocketServer } from "@tickpack/socket";
import { openSocket } from "./socket.ts";

const World = t.object({ drones: t.map(t.int(), t.object({ position: t.vec3({ step: 0.01 }) })) });
const DRONES = 1000, LOSS = 0.2, TICK_MS = 16, FLIGHT_TICKS = 120, MAX_TICKS = 1200;

using serverSocket = await openSocket(LOSS);
using clientSocket = await openSocket(LOSS);

// A real server accepts each address that has passed its handshake.
const sender = new SnapshotSender(World), server = new SocketServer(sender);
server.accept(serverSocket.transportTo(clientSocket.port));

const receiver = new SnapshotReceiver(World);
new SocketClient(clientSocket.transportTo(serverSocket.port), receiver);

// The drones fly and then hover, so that what the budget held back can arrive.
const world = World.initial();
for (let tick = 0; tick < FLIGHT_TICKS || !World.equals(world, receiver.state); tick++) {
  if (tick === MAX_TICKS) throw new Error("The client did not catch up");
  for (let id = 0; id < DRONES; id++) {
    const angle = id + Math.min(tick, FLIGHT_TICKS - 1) / 200, radius = 5 + id / 20;
    world.drones.set(id, { position: { x: radius * Math.cos(angle), y: id % 30, z: radius * Math.sin(angle) } });
  }
  sender.capture(world);
  server.flush();
  await sleep(TICK_MS);
}

const { packets, dropped, bytes, largest } = serverSocket.sent;
console.log(`Snapshots: ${packets} sent, ${dropped} lost, ${Math.round(bytes / packets)} bytes on average`);
console.log(`Acks: ${clientSocket.sent.packets} sent, ${clientSocket.sent.dropped} lost`);
console.log(`Largest snapshot: ${largest} bytes`);
console.log(`The client has all ${receiver.state.drones.size} drones where the server has them.`);
