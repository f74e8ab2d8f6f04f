// One process of a cluster. Its arguments are its port and the URL of Redis. The room itself needs no change.
import { RedisDriver } from "@colyseus/redis-driver";
import { RedisPresence } from "@colyseus/redis-presence";
import { startServer } from "./server.ts";

const [port, redisUrl] = Deno.args;
if (!redisUrl) throw new Error("Expected two arguments: a port, and the URL of Redis");

const { url } = await startServer(Number(port), {
  presence: new RedisPresence(redisUrl),
  driver: new RedisDriver(redisUrl),
  // Where a client finds the rooms of this very process.
  publicAddress: `127.0.0.1:${port}`,
});
console.log(`Listening at ${url}`);
