import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fakeClock, game, worldAt } from "./_testing/game.ts";

const UNLIMITED = { maxPacketsPerSecond: Infinity };

test("through loss, doubling and delay, the world arrives and so does each reliable packet, once and in order", () => {
  const fates = fc.array(fc.constantFrom("pass", "lose", "double", "delay"), { maxLength: 200, size: "max" });
  const sizes = fc.array(fc.oneof(fc.nat(8), fc.integer({ min: 1080, max: 1095 })), { maxLength: 30, size: "max" });
  const property = fc.property(fates, sizes, (fates, sizes) => {
    let index = 0;
    const network = (all, later) =>
      all.flatMap((bytes) => {
        const fate = fates[index++] ?? "pass";
        if (fate === "double" || fate === "delay") later.push(bytes);
        return fate === "pass" || fate === "double" ? [bytes] : [];
      }).reverse();
    const { client, receiver, log, tick } = game({ ordered: false, network, limits: UNLIMITED });
    const packets = sizes.map((size, i) => Array(size).fill(i));
    for (let i = 0; i < 250; i++) {
      if (packets[i]) client.sendReliably(Uint8Array.from(packets[i]));
      tick(worldAt(i));
    }
    assert.deepEqual(log.inputs, packets);
    assert.deepEqual(receiver.state, worldAt(249));
    assert.ok(log.up.every((bytes) => bytes.length <= 1100));
    assert.equal(log.up.at(-1).length, 9, "the repeats have stopped");
    assert.ok(log.down.at(-1)[0] > 1, "the receipts have stopped");
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("reliable packets go on after their numbers wrap around, from a buffer that the game reuses", () => {
  let count = 0;
  const onPacket = ([byte]) => assert.equal(byte, count++ % 251);
  const { client, tick } = game({ ordered: false, limits: UNLIMITED, accept: { onPacket } });
  const buffer = new Uint8Array(1);
  for (let i = 0; i < 66_000; i++) {
    client.sendReliably(buffer.fill(i % 251));
    if (i % 8 === 7) tick(worldAt(0, 0));
  }
  assert.equal(count, 66_000);
});

test("a client closes once 4,096 reliable packets wait", () => {
  const { client } = game({ ordered: false });
  for (let i = 0; i < 4096; i++) client.sendReliably(new Uint8Array(600));
  assert.equal(client.isClosed, false);
  client.sendReliably(new Uint8Array(600));
  assert.equal(client.isClosed, true);
});

test("messages keep to the transport's limit as it changes, and to the game's budget", () => {
  const { client, remote, serverEnd, log, tick } = game({ ordered: false });
  for (const [limit, budget, most] of [[undefined, undefined, 1100], [500, 900, 500], [1400, 900, 903]]) {
    serverEnd.maxBytes = limit;
    remote.connection.maxBytes = budget;
    for (let i = 0; i < 10; i++) client.sendReliably(Uint8Array.of(i)), tick(worldAt(i, 2000));
    const largest = Math.max(...log.down.splice(0).map((bytes) => bytes.length));
    assert.ok(largest <= most && largest > most - 30, `${largest} of ${most}`);
    assert.equal(remote.connection.maxBytes, budget);
  }
});

test("a packet that would vanish is refused", () => {
  const { client, remote, log } = game({ ordered: false });
  assert.throws(() => client.send(new Uint8Array(1100)), /1100 bytes: this transport has room for 1099/);
  assert.throws(() => remote.send(new Uint8Array(1100)), /room for 1099/);
  assert.throws(() => client.sendReliably(new Uint8Array(1096)), /room for 1095/);
  assert.throws(() => client.send({ x: 1 }), /expected bytes/);
  assert.deepEqual([log.up, log.down], [[], []]);
});

test("a silent client times out, but not while the server is silent too", (context) => {
  const wait = fakeClock(context), { log, send, tick } = game({ ordered: false });
  tick(worldAt(0));
  wait(100_000);
  send(worldAt(1));
  wait(30_000);
  send(worldAt(2));
  assert.deepEqual(log.closes, []);
  wait(1);
  send(worldAt(3));
  assert.deepEqual(log.closes, ["timeout"]);
});

test("above the limits, datagrams are dropped and reliable packets wait", (context) => {
  const wait = fakeClock(context);
  const { client, remote, up, log, tick } = game({ ordered: false, limits: { maxPacketsPerSecond: 5 } });
  remote.receive(new Uint8Array(4098));
  for (let i = 0; i < 30; i++) client.sendReliably(Uint8Array.of(i));
  remote.receive(up.pop());
  assert.equal(log.inputs.length, 20);
  tick(worldAt(0));
  wait(2000);
  tick(worldAt(1));
  assert.deepEqual(log.inputs, Array.from({ length: 30 }, (_, i) => [i]));
  assert.deepEqual(log.closes, []);
});
