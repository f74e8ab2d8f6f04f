import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { matchMaker } from "@colyseus/core";
import { CloseCode } from "@colyseus/sdk";
import { SnapshotEvents } from "@tickpack/snapshot/events";
import { WebSocket } from "ws";
import { joinArena } from "./client.ts";
import { TICKPACK, Walk } from "./protocol.ts";
import { startServer } from "./server.ts";

test("a client that loses packets with its socket catches up after reconnecting", { timeout: 60_000 }, async (t) => {
  const { server, url } = await startServer();
  t.after(() => server.gracefullyShutdown(false));
  const { room, receiver, client } = await joinArena(url);
  await new Promise((resolve) => new SnapshotEvents(receiver).onAdd("players", resolve));
  room.reconnection.minUptime = 0;

  const refusals = [], receive = receiver.receive.bind(receiver);
  client.send(Uint8Array.of(9, 9));
  client.send(Walk.encode({ x: 3, y: 4 }));
  // The next packet is lost, and the socket with it.
  receiver.receive = () => {
    receiver.receive = (packet) => receive(packet) || void refusals.push(receiver.refusal);
    room.connection.close(CloseCode.MAY_TRY_RECONNECT);
  };
  await new Promise((resolve) => room.onReconnect(resolve));
  const { position } = receiver.state.players.get(room.sessionId);
  await new Promise((resolve) => room.onMessage(TICKPACK, () => position.y === 4 && resolve()));

  assert.ok(refusals.includes("gap"));
  assert.deepEqual(receiver.state.players.get(room.sessionId), { position: { x: 3, y: 4 } });
  await room.leave();
});

test("a client that closes before it acknowledges its join only leaves", { timeout: 60_000 }, async (t) => {
  const { server, url } = await startServer();
  t.after(() => server.gracefullyShutdown(false));
  const { room, receiver } = await joinArena(url);
  const events = new SnapshotEvents(receiver);

  const { processId, roomId, sessionId } = await matchMaker.joinById(room.roomId, {});
  const socket = new WebSocket(`${url}/${processId}/${roomId}?sessionId=${sessionId}`);
  await once(socket, "message");
  await new Promise((resolve) => events.onAdd("players", (_player, id) => id === sessionId && resolve()));
  socket.terminate();
  await new Promise((resolve) => events.onRemove("players", resolve));

  assert.deepEqual([...receiver.state.players.keys()], [room.sessionId]);
  await room.leave();
});
