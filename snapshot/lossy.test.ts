import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { below, seeded } from "../delta/_testing/random.ts";
import { CALM, Wire } from "./_testing/network.ts";
import { pair } from "./_testing/pair.ts";
import { assertShows, mapOf, noise, play, range, refusalOf, World, worldAt } from "./_testing/world.ts";
import { isLasting, SnapshotReceiver } from "./mod.ts";

const Counter = t.object({ count: t.int() }), Numbers = t.map(t.int(), t.int());
const counterAt = (tick) => ({ count: noise(tick) });

/** Plays ticks to a receiver that may refuse some at first. It must then keep up, and get deltas again. */
function assertRecovers({ encode, connection }, receiver, ticks, at = worldAt) {
  let packet;
  for (const tick of ticks) {
    if (receiver.receive(packet = encode(at(tick), tick))) assertShows(receiver, tick, at);
    connection.acknowledge(receiver.ack());
  }
  assertShows(receiver, ticks.at(-1), at);
  assert.equal(receiver.needsResync, false);
  connection.resync();
  assert.ok(packet.length < connection.encode().length, "the link still sends everything");
}

test("with no ack, any one packet is enough", () => {
  const { encode } = pair(World, {});
  for (const tick of range(40)) {
    const receiver = new SnapshotReceiver(World);
    assert.ok(receiver.receive(encode(worldAt(tick))));
    assertShows(receiver, tick);
  }
});

test("after an ack, any one later packet is enough", () => {
  for (const lost of range(40)) {
    const link = pair(World, {});
    play(link, range(3));
    range(lost, 3).forEach((tick) => link.encode(worldAt(tick)));
    play(link, range(3, 3 + lost));
  }
});

test("a value that returns to the baseline while acks are in flight arrives", () => {
  const { send, ack, receiver } = pair(Numbers, {}), baseline = new Map([[1, 1]]);
  send(baseline), ack();
  for (const detour of [new Map([[1, 2]]), new Map(), new Map([[1, 1], [2, 2]])]) {
    send(detour), send(baseline);
    assert.deepEqual(receiver.state, baseline);
  }
});

test("packets and acks that are 1,500 ticks late are harmless", () => {
  const link = pair(World, {}), { receiver, connection } = link, past = [];
  for (const tick of range(1600)) {
    past.push([play(link, [tick])[0], receiver.ack()]);
    for (const [packet, ack] of [1000, 1500, 17, 2].map((age) => past[tick - age]).filter(Boolean)) {
      assert.equal(receiver.receive(packet), false);
      assert.equal(receiver.refusal, "stale");
      connection.acknowledge(ack);
    }
  }
});

test("loss, duplicates and reordering by 1,200 ticks both ways never give a wrong or older state", () => {
  for (const [seed, late] of [0.05, 0.5, 1].entries()) {
    const weather = { ...CALM, loss: 0.1, duplicates: 0.1, delay: 1, late, lateBy: 1200 }, random = seeded(seed);
    const [down, up] = [new Wire(random, weather), new Wire(random, weather)];
    const link = pair(World, {}), { receiver, connection } = link;
    for (const now of range(2600)) {
      for (const ack of up.take(now)) connection.acknowledge(ack);
      down.send(now, link.encode(worldAt(now)));
      for (const packet of down.take(now)) {
        const before = receiver.tick;
        if (receiver.receive(packet)) assert.ok(receiver.tick > before), assertShows(receiver, receiver.tick);
        else assert.ok(!isLasting(receiver.refusal));
        up.send(now, receiver.ack());
      }
    }
    assertRecovers(link, receiver, range(5, 2600));
  }
});

test("70,000 ticks with late acks and loss stay in sync and small", () => {
  const { encode, receiver, connection } = pair(Counter, {}), acks = [];
  for (let tick = 0; tick < 70_000; tick++) {
    const packet = encode(counterAt(tick));
    assert.ok(tick < 100 || packet.length < 14);
    if (tick % 7 === 0) continue;
    assert.ok(receiver.receive(packet) && receiver.tick === tick && receiver.state.count === noise(tick));
    if (acks.push(receiver.ack()) > 3) connection.acknowledge(acks.shift());
  }
});

test("40,000 ticks with no ack stay in sync", () => {
  const link = pair(Counter, {}), { send, receiver } = link;
  play(link, range(3), counterAt);
  for (let tick = 3; tick < 40_000; tick++) {
    assert.ok(send(counterAt(tick)).length < 20 && receiver.tick === tick && receiver.state.count === noise(tick));
  }
  assertRecovers(link, receiver, range(5, 40_000), counterAt);
});

test("with no ack, entities that came and went are not remembered for ever", () => {
  const at = (tick) => new Map([[tick, noise(tick)]]), link = pair(Numbers, {});
  play(link, range(3), at);
  const sizes = range(4400, 3).map((tick) => {
    const packet = link.encode(at(tick));
    if (tick % 50 === 0) assert.ok(link.receiver.receive(packet)), assertShows(link.receiver, tick, at);
    return packet.length;
  });
  assert.ok(Math.max(...sizes.slice(2200)) < 1.5 * Math.max(...sizes.slice(0, 2200)));
  assertRecovers(link, link.receiver, range(5, 4403), at);
});

test("after 70,000 lost packets the next one applies, whether or not old acks kept coming", () => {
  for (const keepsAcking of [false, true]) {
    const link = pair(Counter, {});
    play(link, range(3), counterAt);
    const ack = link.receiver.ack();
    for (let tick = 3; tick < 70_000; tick++) {
      link.encode(counterAt(tick));
      if (keepsAcking && tick % 100 === 0) link.connection.acknowledge(ack);
    }
    play(link, range(5, 70_000), counterAt);
  }
});

test("garbage acks have no effect on the bytes", () => {
  const [clean, troubled] = [pair(World, {}), pair(World, {})], random = seeded(1);
  for (const tick of range(60)) {
    assert.deepEqual(troubled.send(worldAt(tick)), clean.send(worldAt(tick)));
    const ack = troubled.receiver.ack();
    const garbage = [
      ...[
        undefined,
        null,
        5,
        "ack",
        {},
        [...ack],
        new Uint8Array(8),
        new Uint8Array(8).fill(255),
        Uint8Array.of(...ack, 0),
      ],
      ...range(8).map((length) => ack.subarray(0, length)),
      Uint8Array.from(ack, () => below(random, 256)),
      ack.with(tick & 7, ack[tick & 7] ^ 1 << (tick >> 3)),
    ];
    for (const bytes of garbage) troubled.connection.acknowledge(bytes);
    if (tick % 3 === 0) troubled.ack(), clean.ack();
  }
});

test("acks meant for another connection never give a wrong state", () => {
  for (const lead of [0, 1, 30]) {
    const [link, other] = [pair(World, {}), pair(World, {})], otherAt = (tick) => worldAt(tick, 2);
    play(other, range(lead), otherAt);
    for (const tick of range(80)) {
      play(other, [lead + tick], otherAt);
      if (link.receiver.receive(link.encode(worldAt(tick)))) assertShows(link.receiver, tick);
      link.connection.acknowledge((noise(tick) % 2 ? other : link).receiver.ack());
    }
    assertRecovers(link, link.receiver, range(40, 80));
  }
});

test("a restarted sender takes over, whatever the old one had reached", () => {
  for (const resyncs of [0, 1, 31, 32, 33, 63]) {
    for (const [ticks, lostAcks] of [[1, 0], [2, 0], [50, 0], [3, 20], [3, 2]]) {
      const old = pair(World, {});
      range(resyncs).forEach(() => old.connection.resync());
      play(old, range(ticks, 500));
      const restarted = pair(World, {});
      for (const tick of range(lostAcks)) {
        if (old.receiver.receive(restarted.encode(worldAt(tick)))) assertShows(old.receiver, tick);
      }
      assertRecovers(restarted, old.receiver, range(6, lostAcks));
    }
  }
});

test("a restarted sender with the same history and replayed acks never gives a wrong state", () => {
  const oldAt = (tick) => mapOf([0, 1, 2 + (tick >> 1)], (id) => id ? 7 : tick);
  for (const shared of [1, 2, 6]) {
    for (const ahead of [0, 1, 2, 5]) {
      for (const oldAcksArrive of [false, true]) {
        for (const lost of [0, 1, 8]) {
          const [old, restarted] = [pair(Numbers, {}), pair(Numbers, {})], { receiver } = old;
          for (const tick of range(shared)) {
            play(old, [tick], oldAt);
            restarted.encode(oldAt(tick));
            restarted.connection.acknowledge(receiver.ack());
          }
          for (const tick of range(ahead, shared)) old.send(oldAt(tick)), oldAcksArrive && old.ack();
          const newAt = (tick) => oldAt(shared - 1).set(1, tick);
          range(lost, shared).forEach((tick) => restarted.encode(newAt(tick)));
          assertRecovers(restarted, receiver, range(40, shared + lost), newAt);
        }
      }
    }
  }
});

test("a restarted sender with the same baseline leaves no entity without what is in it", () => {
  const type = t.map(t.int(), t.object({ n: t.int(), bag: Numbers })),
    [old, restarted] = range(2).map(() => pair(type, {}));
  const at = (n) => new Map([[0, { n, bag: new Map([[1, 1]]) }]]), { receiver } = old;
  play(old, [0], at);
  restarted.encode(at(0));
  restarted.connection.acknowledge(receiver.ack());
  old.send(new Map());
  restarted.encode(at(1));
  assertRecovers(restarted, receiver, range(5, 2), at);
});

test("late packets of the old sender never give a wrong state", () => {
  const old = pair(World, {}), { receiver } = old, restarted = pair(World, {});
  const late = [...play(old, range(10, 500)), ...range(30, 510).map((tick) => old.encode(worldAt(tick)))];
  for (const tick of range(40)) {
    for (const packet of [restarted.encode(worldAt(tick)), late[noise(tick) % 40]]) {
      receiver.receive(packet);
      assertShows(receiver, receiver.tick);
      restarted.connection.acknowledge(receiver.ack());
    }
  }
  assertRecovers(restarted, receiver, range(5, 40));
});

test("a restarted receiver says so in its ack, and the sender recovers by itself", () => {
  const link = pair(World, {}), receiver = new SnapshotReceiver(World);
  play(link, range(20));
  refusalOf(receiver, link.encode(worldAt(20)));
  link.connection.acknowledge(receiver.ack());
  assert.ok(receiver.receive(link.encode(worldAt(21))));
  assertRecovers(link, receiver, range(3, 22));
});

test("a receiver with another baseline names the one that it lacks, as a new receiver does", () => {
  const [link, other] = [pair(World, {}), pair(World, {})], blank = new SnapshotReceiver(World);
  play(link, range(5)), play(other, range(5, 100));
  for (const tick of range(20, 5)) {
    const packet = link.encode(worldAt(tick));
    assert.equal(refusalOf(other.receiver, packet), "baseline");
    blank.receive(packet);
  }
  assert.deepEqual(other.receiver.ack(), blank.ack());
});

test("a restarted receiver recovers though it first gets a late packet, or the old one's acks still arrive", () => {
  for (const ticks of [1, 2, 20]) {
    const link = pair(World, {}), receiver = new SnapshotReceiver(World), [first] = play(link, range(ticks));
    link.send(worldAt(ticks));
    assert.ok(receiver.receive(first));
    link.connection.acknowledge(receiver.ack());
    link.ack();
    assertRecovers(link, receiver, range(40, ticks + 1));
  }
});

test("any number of resyncs during an outage ends in sync", () => {
  for (const resyncs of [1, 2, 31, 32, 33, 63, 64, 65]) {
    const link = pair(World, {});
    play(link, range(10));
    for (const tick of range(resyncs, 10)) link.connection.resync(), link.encode(worldAt(tick));
    assertRecovers(link, link.receiver, range(5, 100));
  }
});

test("every flipped bit is refused", () => {
  const { encode, receiver, ack } = pair(World, {});
  for (const tick of range(6)) {
    const packet = encode(worldAt(tick));
    for (const bit of range(packet.length * 8)) {
      refusalOf(receiver, packet.with(bit >> 3, packet[bit >> 3] ^ 1 << bit % 8));
    }
    assert.ok(receiver.receive(packet));
    ack();
  }
});
