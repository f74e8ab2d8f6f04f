// Some engines have no text coders. Every entry point loads without them, and numbers travel.
const assert = require("node:assert/strict");
const process = require("node:process");

delete globalThis.TextEncoder;
delete globalThis.TextDecoder;
for (const specifier of process.argv.slice(2)) require(specifier);

const t = require("@tickpack/delta");
const { SnapshotReceiver, SnapshotSender } = require("@tickpack/snapshot");

const World = t.object({ score: t.int() });
const sender = new SnapshotSender(World), connection = sender.connect(), receiver = new SnapshotReceiver(World);
sender.capture({ score: 7 });
receiver.receive(connection.encode());
assert.deepEqual(receiver.state, { score: 7 });
