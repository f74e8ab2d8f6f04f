// A program that both imports and requires the packages has one copy of them.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import * as t from "@tickpack/delta";
import { SnapshotReceiver } from "@tickpack/snapshot";

const require = createRequire(import.meta.url);
const required = require("@tickpack/delta");
const { SnapshotSender } = require("@tickpack/snapshot");
const { SnapshotEvents } = require("@tickpack/snapshot/events");

for (const [name, value] of Object.entries(required)) assert.equal(t[name], value, name);
assert.throws(() => required.int().snap("one"), t.PackError);

const World = t.object({ score: required.int() });
const sender = new SnapshotSender(World), connection = sender.connect(), receiver = new SnapshotReceiver(World);
const scores = [];
new SnapshotEvents(receiver).onChange("score", (score) => scores.push(score));
assert.throws(() => sender.capture({ score: "one" }), t.PackError);
sender.capture({ score: 7 });
receiver.receive(connection.encode());
assert.equal(scores.at(-1), 7);
