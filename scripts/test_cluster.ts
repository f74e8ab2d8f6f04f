// Runs the Colyseus example as two processes. It needs `redis-server` on the PATH, and starts a server of its own.
import assert from "node:assert/strict";
import { deno } from "./_workspace.ts";

const output = deno(["task", "-q", "example:cluster"]);
const hosts = output.match(/(?<=is on process )\d(?=: a client of process 2 saw one of process 1)/g) ?? [];
assert.equal(hosts.length, 4, output);
assert.deepEqual(new Set(hosts), new Set(["1", "2"]), output);
console.log(`ok clients of both processes meet, in rooms on processes ${hosts.join(", ")}`);
