import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { fakeClock, game, World, worldAt } from "./_testing/game.ts";

const isAnswer = (bytes) => bytes[0] === 1;

test("an ordered link adds nothing to snapshots, and its client stays silent", () => {
  const { sender, receiver, log, tick } = game(), bare = sender.connect({ ordered: true });
  for (let i = 0; i < 20; i++) {
    tick(worldAt(i));
    assert.deepEqual(log.down[i], bare.encode());
  }
  assert.deepEqual(receiver.state, worldAt(19));
  assert.deepEqual(log.up, []);
});

test("the game's packets cost one byte each way, whatever they start with", () => {
  const { remote, client, log, deliver } = game();
  const packets = [[], ...Array.from({ length: 256 }, (_, first) => [first, 1, 2, 3, 4, 5, 6, 7])];
  for (const packet of packets) {
    remote.send(Uint8Array.from(packet));
    client.sendReliably(Uint8Array.from(packet));
  }
  deliver();
  assert.deepEqual([log.packets, log.inputs], [packets, packets]);
  for (const sent of [log.down, log.up]) assert.ok(sent.every((bytes, i) => bytes.length === packets[i].length + 1));
});

test("a gap brings one request and one resync, however many packets are refused", () => {
  const { receiver, down, log, send, tick } = game();
  tick(worldAt(0));
  for (let i = 1; i < 30; i++) send(worldAt(i));
  down.shift();
  for (let i = 30; i < 35; i++) tick(worldAt(i));
  assert.equal(log.up.length, 1);
  assert.equal(log.down.filter(isAnswer).length, 1);
  assert.deepEqual(receiver.state, worldAt(34));
  assert.deepEqual(log.refusals, []);
});

test("a client asks again if the answer is lost", (context) => {
  const wait = fakeClock(context), { receiver, down, log, send, tick } = game();
  for (let i = 0; i < 10; i++) {
    send(worldAt(2 * i));
    if (i === 1 || i === 2) down.pop();
    tick(worldAt(2 * i + 1));
  }
  assert.equal(log.up.length, 1);
  wait(5000);
  for (let i = 20; i < 22; i++) tick(worldAt(i));
  assert.deepEqual(receiver.state, worldAt(21));
});

test("a client that asks on every tick gets four resyncs, and then one a second", (context) => {
  const wait = fakeClock(context), { remote, receiver, log, tick } = game();
  for (let i = 0; i <= 40; i++) {
    remote.receive(Uint8Array.of(3));
    tick(worldAt(i));
    wait(125);
  }
  assert.equal(log.down.filter(isAnswer).length, 4 + 5);
  assert.deepEqual(receiver.state, worldAt(40));
});

test("a client that takes the transport for lossy is told so, once", (context) => {
  const { error } = console, errors = [], { tick } = game({ ordered: false, transport: { ordered: true } });
  console.error = (text) => errors.push(text);
  context.after(() => console.error = error);
  for (let i = 0; i < 5; i++) tick(worldAt(i));
  assert.equal(errors.length, 1);
  assert.match(errors[0], /the server's is ordered/);
});

for (const ordered of [true, false]) {
  for (const maxBytes of [undefined, 64]) {
    for (const hasInitial of [false, true]) {
      test(`an older client reads a newer world: ${JSON.stringify({ ordered, maxBytes, hasInitial })}`, (context) => {
        const wait = fakeClock(context);
        const extras = Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`newField${i}`, t.int()]));
        const Newer = t.object({ dots: t.map(t.int(), t.vec2({ step: 1 })), ...extras });
        const newerAt = (tick) => ({ ...Newer.initial(), ...worldAt(tick) });
        const { receiver, log, send, tick } = game({
          ordered,
          accept: { maxBytes },
          sender: new SnapshotSender(Newer, hasInitial ? { initial: newerAt(0) } : {}),
          receiver: new SnapshotReceiver(World, hasInitial ? { initial: worldAt(0) } : {}),
        });
        for (let i = 1; i <= 30; i++, wait(100)) send(newerAt(i)), tick(newerAt(i));
        assert.deepEqual(receiver.state, worldAt(30));
        assert.deepEqual(log.refusals, []);
        if (ordered && !maxBytes) assert.equal(log.up.length, 1);
      });
    }
  }

  test(`a type that cannot be read is reported once: ${JSON.stringify({ ordered })}`, () => {
    const { log, tick } = game({ ordered, receiver: new SnapshotReceiver(t.object({ dots: t.string() })) });
    for (let i = 0; i < 30; i++) tick(worldAt(i));
    assert.deepEqual(log.refusals, ["schema"]);
    if (ordered) assert.equal(log.up.length, 1);
  });
}
