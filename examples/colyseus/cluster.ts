// Redis, two Colyseus processes, and pairs of players who come in by different processes and meet in one room.
import { setTimeout as sleep } from "node:timers/promises";
import { SnapshotEvents } from "@tickpack/snapshot/events";
import { freePort, startProgram } from "../_programs.ts";
import { joinArena } from "./client.ts";
import { Walk } from "./protocol.ts";

const PAIRS = 4;
/** A process tells Redis how many rooms it has at most once a second. */
const STATS_MS = 1200;

await using programs = new AsyncDisposableStack();
const redisPort = freePort();
const redisArgs = ["--bind", "127.0.0.1", "--port", `${redisPort}`, "--save", ""];
await programs.use(startProgram("redis-server", redisArgs)).waitFor(/Ready to accept/);

const urls: string[] = [];
for (let i = 0; i < 2; i++) {
  const args = ["run", "-A", import.meta.resolve("./process.ts"), `${freePort()}`, `redis://127.0.0.1:${redisPort}`];
  urls.push(await programs.use(startProgram(Deno.execPath(), args)).waitFor(/http:\S+/));
}

for (let pair = 1; pair <= PAIRS; pair++) {
  const walker = await joinArena(urls[0]), watcher = await joinArena(urls[1]);
  for (const { room } of [walker, watcher]) programs.defer(async () => void await room.leave());
  if (walker.room.roomId !== watcher.room.roomId) throw new Error("The players are in different rooms");

  walker.client.send(Walk.encode({ x: pair, y: 0 }));
  const events = new SnapshotEvents(watcher.receiver), { players } = watcher.receiver.state;
  await new Promise<void>((resolve) => {
    const check = () => players.get(walker.room.sessionId)?.position.x === pair && resolve();
    events.onAdd("players", check);
    events.onChange("players", check);
  });

  const { port } = new URL(watcher.room.connection.url!);
  const host = 1 + urls.findIndex((url) => new URL(url).port === port);
  console.log(`Room ${pair} is on process ${host}: a client of process 2 saw one of process 1 walk to ${pair}, 0`);
  await sleep(STATS_MS);
}
