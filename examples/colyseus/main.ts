// A Colyseus server and two clients. One walks and leaves, and the other, who joins late, watches.
import { SnapshotEvents } from "@tickpack/snapshot/events";
import { joinArena } from "./client.ts";
import { Walk } from "./protocol.ts";
import { startServer } from "./server.ts";

const { server, url } = await startServer();
const walker = await joinArena(url);
await new Promise((resolve) => new SnapshotEvents(walker.receiver).onAdd("players", resolve));
const watcher = await joinArena(url);

const events = new SnapshotEvents(watcher.receiver);
const nameOf = (sessionId: string) => sessionId === walker.room.sessionId ? "walker" : "watcher";
events.onAdd("players", (_player, id) => {
  console.log(`${nameOf(id)} is here`);
  if (nameOf(id) === "walker") walker.client.send(Walk.encode({ x: 2, y: 1 }));
});
events.onChange("players.position", ({ x, y }, _previous, _player, id) => {
  console.log(`${nameOf(id)} is at ${x}, ${y}`);
  if (x === 2 && y === 1) walker.room.leave();
});
events.onRemove("players", async (_player, id) => {
  console.log(`${nameOf(id)} has left`);
  await watcher.room.leave();
  await server.gracefullyShutdown();
});
