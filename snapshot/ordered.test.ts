import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { pair } from "./_testing/pair.ts";
import {
  assertShows,
  indexOfHandover,
  mapOf,
  noise,
  play,
  range,
  refusalOf,
  World,
  worldAt,
} from "./_testing/world.ts";
import { SnapshotReceiver, SnapshotSender } from "./mod.ts";

const Counter = t.object({ count: t.int() });
const MOTIONS = {
  rests: () => ({ count: 1 }),
  "moves steadily": (count) => ({ count }),
  jumps: (tick) => ({ count: noise(tick) }),
};

/** Gives a receiver the packets before `from`, loses `gap` packets, and checks that it refuses the next `count`. */
function assertGapRefused(type, packets, from, gap, count = 3) {
  const receiver = new SnapshotReceiver(type);
  for (const packet of packets.slice(0, from)) assert.ok(receiver.receive(packet));
  const before = structuredClone([receiver.tick, receiver.state]);
  for (const packet of packets.slice(from + gap, from + gap + count)) {
    // In a world that rests, one packet in 63,488 is the last one over again.
    const refusal = String(packet) === String(packets[from - 1]) ? "duplicate" : "gap";
    assert.deepEqual([gap, receiver.receive(packet), receiver.refusal, receiver.needsResync], [
      gap,
      false,
      refusal,
      true,
    ]);
  }
  assert.deepEqual([receiver.tick, receiver.state], before);
}

/** Ordered clients of one sender. `step` captures a tick, serves the given clients and returns their packets. */
function room(at = worldAt) {
  const sender = new SnapshotSender(World);
  const join = () => ({ connection: sender.connect({ ordered: true }), receiver: new SnapshotReceiver(World) });
  function step(tick, clients) {
    sender.capture(at(tick), tick);
    return clients.map(({ connection, receiver }) => {
      const packet = connection.encode();
      assert.ok(receiver.receive(packet), receiver.refusal);
      assertShows(receiver, tick, at);
      return packet;
    });
  }
  return { join, step };
}

/** The packets of a client that joins at tick 30. */
function lateJoinersPackets(count) {
  const { join, step } = room(), [early, late] = [join(), join()];
  range(30).forEach((tick) => step(tick, [early]));
  return range(count, 30).map((tick) => step(tick, [early, late])[1]);
}

for (const [motion, at] of Object.entries(MOTIONS)) {
  test(`every gap of 1 to 255 packets is refused in a world that ${motion}`, () => {
    const { encode } = pair(Counter), packets = range(1000).map((tick) => encode(at(tick)));
    for (const gap of range(255, 1)) assertGapRefused(Counter, packets, gap % 5, gap);
    for (const from of [1, 2, 50, 300, 400]) {
      for (const gap of [1, 254, 255]) assertGapRefused(Counter, packets, from, gap, 300);
    }
  });

  test(`a gap that swallows a resync is refused in a world that ${motion}`, () => {
    const { encode, connection } = pair(Counter);
    const packets = range(400).map((tick) => (tick === 60 && connection.resync(), encode(at(tick))));
    for (const from of [1, 40, 59, 60]) {
      for (const gap of [61 - from, 62 - from, 100, 254, 255]) assertGapRefused(Counter, packets, from, gap);
    }
  });
}

test("resync recovers from any gap, and a second one from a lost resync", () => {
  const link = pair(World), { encode, receiver, connection } = link;
  let tick = 0;
  for (const gap of [1, 2, 100, 255]) {
    play(link, range(3, tick));
    tick += 3;
    for (const _ of range(gap)) encode(worldAt(tick++));
    assert.equal(refusalOf(receiver, encode(worldAt(tick++))), "gap");
    connection.resync();
    encode(worldAt(tick++));
    assert.equal(refusalOf(receiver, encode(worldAt(tick++))), "gap");
    connection.resync();
    play(link, [tick++]);
    assert.equal(receiver.needsResync, false);
  }
});

test("a gap before, over or after a handover is refused", () => {
  const packets = lateJoinersPackets(300), handover = indexOfHandover(packets);
  assert.ok(handover > 2);
  for (const from of [0, ...range(4, handover - 2)]) {
    for (const gap of [1, 2, 3, handover, 254, 255]) assertGapRefused(World, packets, from, gap, 20);
  }
});

test("a cut or repeated handover is refused, and the stream goes on", () => {
  const packets = lateJoinersPackets(20), handover = indexOfHandover(packets), receiver = new SnapshotReceiver(World);
  packets.forEach((packet, i) => {
    if (i === handover) {
      for (const length of range(packet.length)) assert.equal(receiver.receive(packet.subarray(0, length)), false);
      refusalOf(receiver, Uint8Array.of(...packet, 0));
    }
    assert.ok(receiver.receive(packet));
    assert.equal(refusalOf(receiver, packet), "duplicate");
    assertShows(receiver, 30 + i);
  });
});

test("a packet that comes early or again later is refused, and the right one still applies", () => {
  const { encode, receiver } = pair(World), packets = range(30).map((tick) => encode(worldAt(tick)));
  for (const tick of range(28)) {
    refusalOf(receiver, packets[tick + 1]);
    if (tick > 2) refusalOf(receiver, packets[tick - 2]);
    assert.ok(receiver.receive(packets[tick]));
    assertShows(receiver, tick);
  }
});

test("a copy of the next packet with any other count is refused, and the real one still applies", () => {
  const { encode, receiver } = pair(World);
  assert.ok(receiver.receive(encode(worldAt(0))));
  for (const tick of range(255, 1)) {
    const packet = encode(worldAt(tick));
    refusalOf(receiver, packet.with(1, packet[1] + tick));
    assert.ok(receiver.receive(packet));
  }
});

test("a restarted sender takes over, also with the very same first packet", () => {
  for (const [received, lost] of [[1, 0], [1, 300], [5, 0], [256, 0]]) {
    const { encode, send, receiver } = pair(World), restarted = pair(World), at = (tick) => worldAt(tick * 9);
    range(received).forEach((tick) => send(worldAt(tick)));
    range(lost).forEach((
      tick,
    ) => (encode(worldAt(tick)), tick || encode(worldAt(0)), receiver.receive(encode(worldAt(1)))));
    for (const tick of range(5)) {
      receiver.receive(restarted.encode(at(tick)));
      assertShows(receiver, tick, at);
      assert.equal(receiver.needsResync, false);
    }
  }
});

test("a restarted receiver asks for a resync", () => {
  const link = pair(World), receiver = new SnapshotReceiver(World);
  play(link, range(5));
  assert.equal(refusalOf(receiver, link.encode(worldAt(5))), "gap");
  assert.ok(receiver.needsResync);
  link.connection.resync();
  assert.ok(receiver.receive(link.encode(worldAt(6))));
  assertShows(receiver, 6);
});

test("70,000 ticks stay in sync with no ack", () => {
  const { send, receiver } = pair(Counter);
  for (let tick = 0; tick < 70_000; tick++) {
    send(MOTIONS.jumps(tick));
    assert.ok(receiver.tick === tick && receiver.state.count === noise(tick));
  }
});

test("connections share one packet, and late joiners and resynced ones come to share it", () => {
  const { join, step } = room(), clients = [join(), join()];
  for (const tick of range(120)) {
    if (tick === 20 || tick === 23 || tick === 24) clients.push(join());
    if (tick === 60) clients[0].connection.resync();
    if (tick === 90) clients.shift().connection.close();
    const shared = new Set(step(tick, tick % 2 ? clients : clients.toReversed()));
    if (tick < 20 || tick >= 50 && tick < 60 || tick >= 85) assert.equal(shared.size, 1, `at tick ${tick}`);
  }
});

/** The packets of each client that joins a world whose statistics cost too much to hand over. */
function joinersOfWideWorld(joinTicks, onTick = () => {}) {
  const Wide = t.tuple(range(60).map(() => t.int())), sender = new SnapshotSender(Wide), clients = [];
  for (const tick of range(joinTicks.at(-1) + 1000)) {
    const state = range(60).map((field) => noise(tick, field) >> field % 10);
    if (joinTicks.includes(tick)) {
      clients.push({
        connection: sender.connect({ ordered: true }),
        receiver: new SnapshotReceiver(Wide),
        packets: [],
      });
    }
    onTick(tick, clients);
    sender.capture(state, tick);
    for (const { connection, receiver, packets } of clients) {
      packets[tick] = connection.encode();
      assert.ok(receiver.receive(packets[tick]), receiver.refusal);
      assert.deepEqual(receiver.state, state);
    }
  }
  return clients.map(({ packets }) => packets);
}

test("late joiners who cannot afford a handover regroup, for at most 15% more bytes", () => {
  const [, ...joiners] = joinersOfWideWorld([0, 100, 130, 200]), [alone] = joinersOfWideWorld([100]);
  const bytesOf = (packets) => packets.slice(100, 1100).reduce((sum, { length }) => sum + length, 0);
  const streamsAt = (tick) => new Set(joiners.map((packets) => packets[tick])).size;
  assert.deepEqual([streamsAt(250), streamsAt(260)], [3, 1]);
  assert.ok(bytesOf(joiners[0]) <= 1.15 * bytesOf(alone));
});

test("a resync changes no packet's size for a client that regroups", () => {
  const sizesOf = ([, , packets]) => packets.map(({ length }) => length);
  const resynced = joinersOfWideWorld([0, 1, 400], (tick, clients) => tick === 420 && clients[1].connection.resync());
  assert.deepEqual(sizesOf(resynced).slice(0, 1000), sizesOf(joinersOfWideWorld([0, 1, 400])).slice(0, 1000));
});

test("clients that skip, resync, leave and join at random never disturb the others", () => {
  const { join, step } = room(), clients = range(8).map(join);
  for (const tick of range(400)) {
    const chosen = noise(tick, 1) % 100;
    if (chosen < 8) clients[chosen].connection.resync();
    else if (chosen < 16) clients[chosen - 8].connection.close(), clients[chosen - 8] = join();
    step(tick, clients.filter((_, i) => i < 3 || (i < 6 ? tick % 2 : noise(tick, i) > 50)));
  }
});

test("a joiner is never handed over to a stream that has ended, whenever another client runs ahead and leaves", () => {
  const Dots = t.map(t.int(), t.object({ x: t.int(), y: t.int() }));
  const dotsAt = (tick) => mapOf(range(20), (id) => ({ x: tick * id, y: (tick * tick * 7919 + id * 31) % 1000 }));
  for (const leavesAt of range(10, 604)) {
    const sender = new SnapshotSender(Dots);
    const join = () => ({ connection: sender.connect({ ordered: true }), receiver: new SnapshotReceiver(Dots) });
    const [leaver, stayer, joiner] = [join(), join(), join()];
    for (const tick of range(620)) {
      sender.capture(dotsAt(tick));
      const clients = [tick >= 600 && joiner, stayer, tick <= leavesAt && leaver, tick === leavesAt && leaver];
      for (const { connection, receiver } of clients.filter(Boolean)) {
        assert.ok(receiver.receive(connection.encode()), `${receiver.refusal} at tick ${tick}`);
        if (tick >= 600) assertShows(receiver, tick, dotsAt);
      }
      if (tick === leavesAt) leaver.connection.close();
    }
  }
});

test("a handover that did not fit a buffer is not sent once a later packet has gone in its place", () => {
  for (const doublesAt of range(8, 700)) {
    const sender = new SnapshotSender(World), elder = sender.connect({ ordered: true });
    const joiner = sender.connect({ ordered: true }), receiver = new SnapshotReceiver(World);
    for (const tick of range(710)) {
      sender.capture(worldAt(tick % 2));
      elder.encode();
      if (tick < 600) continue;
      assert.ok(receiver.receive(joiner.encode(new Uint8Array(tick === 600 ? 1000 : 48))), receiver.refusal);
      if (tick === doublesAt) assert.ok(receiver.receive(joiner.encode()), receiver.refusal);
      assert.deepEqual(receiver.state, worldAt(tick % 2));
    }
  }
});
