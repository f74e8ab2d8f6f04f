import assert from "node:assert/strict";
import { test } from "node:test";
import { CloseCode } from "@colyseus/sdk";
import { SnapshotEvents } from "@tickpack/snapshot/events";
import { joinArena } from "./client.ts";
import { SNAPSHOT, WALK, Walk } from "./protocol.ts";
import { startServer } from "./server.ts";

test("a client that loses packets with its socket catches up after reconnecting", { timeout: 60_000 }, async (t) => {
  const { server, url } = await startServer();
  t.after(() => server.gracefullyShutdown(false));
  const { room, receiver } = await joinArena(url);
  await new Promise((resolve) => new SnapshotEvents(receiver).onAdd("players", resolve));
  room.reconnection.minUptime = 0;

  const refusals = [], receive = receiver.receive.bind(receiver);
  room.sendBytes(WALK, Uint8Array.of(9, 9));
  room.sendBytes(WALK, Walk.encode({ x: 3, y: 4 }));
  // The next packet is lost, and the socket with it.
  receiver.receive = () => {
    receiver.receive = (packet) => receive(packet) || void refusals.push(receiver.refusal);
    room.connection.close(CloseCode.MAY_TRY_RECONNECT);
  };
  await new Promise((resolve) => room.onReconnect(resolve));
  const { position } = receiver.state.players.get(room.sessionId);
  await new Promise((resolve) => room.onMessage(SNAPSHOT, () => position.y === 4 && resolve()));

  assert.ok(refusals.includes("gap"));
  assert.deepEqual(receiver.state.players.get(room.sessionId), { position: { x: 3, y: 4 } });
  await room.leave();
});
