import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { pair } from "./_testing/pair.ts";
import { assertShows, LINKS, mapOf, noise, play, range, World, worldAt } from "./_testing/world.ts";
import { SnapshotReceiver, SnapshotSender } from "./mod.ts";

/** Sends values in turn over both kinds of link: as the world itself, and as a field of an entity. */
function assertArrive(type, values, expected = values) {
  for (const [, options] of LINKS) {
    const bare = pair(type, options), nested = pair(t.map(t.int(), t.object({ field: type, next: t.int() })), options);
    values.forEach((value, next) => {
      bare.send(value), bare.ack();
      assert.deepEqual(bare.receiver.state, expected[next]);
      nested.send(new Map([[1, { field: value, next }]])), nested.ack();
      assert.deepEqual(nested.receiver.state.get(1), { field: expected[next], next });
    });
  }
}

test("numbers arrive on their grid", () => {
  assertArrive(t.float({ min: -1, max: 1, bits: 8 }), [0, 1, -1, 0]);
  assertArrive(t.float({ step: 0.1 }), [0.3, 0.1 + 0.2], [0.3, 0.3]);
  assertArrive(t.float({ step: 1 }), [0.5, 1.5, -0.5, -1.5], [0, 2, 0, -2]);
  assertArrive(t.float({ step: 1 }), [0, 0.4, 0.8, 1.2, 1.6], [0, 0, 1, 1, 2]);
  assertArrive(t.float({ min: 0, max: 16777215, step: 1 }), [16777215, 0, 16777215]);
});

test("large integers and special floats arrive exactly", () => {
  const { MAX_SAFE_INTEGER: max } = Number;
  assertArrive(t.int(), [2 ** 31, 2 ** 32 - 1, -(2 ** 31), 2 ** 31 - 1, 1.7e12, 1.7e12 + 16, max, -max, max, 0]);
  for (const type of [t.float32(), t.float64()]) {
    assertArrive(type, [NaN, NaN, 0, 0, 0, -0, -0, 0, Infinity, -Infinity]);
  }
});

test("small additions never drift", () => {
  const { send, receiver } = pair(t.float({ step: 0.01 }));
  for (let i = 0, value = 0; i < 3000; i++, value += 0.0004) {
    send(value);
    assert.ok(Math.abs(receiver.state - value) <= 0.005 + 1e-12);
  }
});

test("quaternions near a tie arrive as their type snaps them", () => {
  const type = t.quaternion({ step: 0.001 }), near = (i, lane) => 0.5 + (noise(i, lane) - 500) * 2e-6;
  const values = range(100).map((i) => ({ x: near(i, 0), y: -near(i, 1), z: near(i, 2), w: -near(i, 3) }));
  assertArrive(type, values, values.map(type.snap));
  assertArrive(type, [{ x: 0, y: 0, z: 0, w: 1 }]);
});

test("a negated quaternion, NaN again and a map's order are no change", () => {
  const type = t.map(t.int(), t.object({ q: t.quaternion({ step: 0.001, layout: "array" }), f: t.float64() }));
  const at = (ids, sign) => mapOf(ids, () => ({ q: [0.1, 0.7, -0.1, 0.7].map((part) => part * sign), f: NaN }));
  const [still, shuffled] = [pair(type), pair(type)];
  assert.deepEqual(shuffled.send(at([1, 2, 3], -1)), still.send(at([1, 2, 3], 1)));
  assert.deepEqual(shuffled.send(at([2, 3, 1], -1)), still.send(at([1, 2, 3], 1)));
});

test("text arrives as TextEncoder gives it", () => {
  const long = "x".repeat(500);
  assertArrive(t.string(), ["😀", "hi \ud83d", long + "\ud83d"], ["😀", "hi \ufffd", long + "\ufffd"]);
});

test("special keys survive and change no prototype", () => {
  const keyed = (value) => Object.fromEntries([["__proto__", value], ["constructor", value]]);
  assertArrive(t.record(t.object({ a: t.int() })), [keyed({ a: 1 }), {}, keyed({ a: 2 })]);
  assertArrive(t.object(keyed(t.object({ a: t.int() }))), [keyed({ a: 1 }), keyed({ a: 2 })]);
  assertArrive(t.map(t.string(), t.int()), [new Map(Object.entries(keyed(1))), new Map()]);
  assert.equal({}.a, undefined);
});

test("keys that are one key on the wire are refused", () => {
  const { sender } = pair(t.map(t.string(), t.int()));
  assert.throws(() => sender.capture(new Map([["\ud83d", 1], ["\ud83e", 2]])), t.PackError);
  sender.capture(new Map([["\ud83d", 1]]));
  assert.throws(() => sender.capture(new Map([["\ufffd", 1], ["\ud83e", 2]])), t.PackError);
});

test("each field of a wide type changes alone", () => {
  for (const width of [33, 64, 65]) {
    const fields = (make) => Object.fromEntries(range(width).map((i) => [`f${i}`, make(i)]));
    assertArrive(t.object(fields(() => t.int())), range(width).map((changed) => fields((i) => +(i === changed))));
  }
});

test("lists and typed arrays can be edited, grow and shrink", () => {
  const lists = [[1, 2], [3, 2], [1, 2, 3], [2, 3], [], range(40), range(17, 5), range(16), [0]];
  assertArrive(t.array(t.int()), lists);
  assertArrive(t.typedArray(Int16Array), lists.map((list) => Int16Array.from(list)));
});

test("a change in place arrives, and one after the capture does not", () => {
  for (const [, options] of LINKS) {
    const type = t.object({ lists: t.array(t.array(t.int())), set: t.set(t.int()), bytes: t.bytes(), any: t.any() });
    const { sender, connection, receiver, ack } = pair(type, options);
    const state = { lists: [[1]], set: new Set([1]), bytes: Uint8Array.of(1), any: { deep: [1] } };
    for (const value of [2, 3, 4]) {
      const captured = structuredClone(state);
      sender.capture(state);
      state.lists[0].push(value), state.set.add(value), state.bytes[0] = value, state.any.deep.push(value);
      assert.ok(receiver.receive(connection.encode()));
      assert.deepEqual(receiver.state, captured);
      ack();
    }
  }
});

test("one object under two parents reaches early and late clients alike", () => {
  const Child = t.object({ hp: t.int() }), type = t.map(t.int(), t.object({ pets: t.array(Child) }));
  const child = { hp: 0 }, state = mapOf([1, 2], () => ({ pets: [child, child] }));
  const sender = new SnapshotSender(type), clients = [];
  for (; child.hp < 30; child.hp++) {
    if (child.hp % 7 === 0) clients.push([sender.connect({ ordered: child.hp % 2 === 0 }), new SnapshotReceiver(type)]);
    if (child.hp === 20) state.delete(1);
    sender.capture(state);
    for (const [connection, receiver] of clients) {
      assert.ok(receiver.receive(connection.encode()));
      connection.acknowledge(receiver.ack());
      assert.deepEqual(receiver.state, state);
    }
  }
});

test("class instances are read, and properties outside the type are ignored", () => {
  class Ship {
    unsent = () => {};
    get x() {
      return 5;
    }
  }
  assertArrive(t.object({ x: t.int() }), [new Ship()], [{ x: 5 }]);
});

test("capture reads the game's state once, however many connections there are", () => {
  const readsWith = (count) => {
    let reads = 0;
    const sender = new SnapshotSender(t.object({ x: t.int() }));
    const connections = range(count).map((i) => sender.connect({ ordered: i % 2 === 0 }));
    sender.capture(Object.defineProperty({}, "x", { get: () => ++reads }));
    for (const connection of connections) connection.encode();
    return reads;
  };
  assert.equal(readsWith(10), readsWith(1));
});

for (const [link, options] of LINKS) {
  test(`idle entities cost almost nothing on ${link}`, () => {
    const at = (tick) => mapOf(range(901), (id) => ({ x: noise(id), y: id % 300 ? 0 : noise(tick, id) }));
    const packets = play(pair(t.map(t.int(), t.vec2({ step: 1 })), options), range(20), at);
    assert.ok(packets[0].length > 900 && packets.at(-1).length < 40);
  });

  test(`steady motion is predicted in vectors and typed arrays on ${link}`, () => {
    const type = t.object({ points: t.array(t.vec2({ step: 1 })), samples: t.typedArray(Int32Array) });
    const at = (tick) => ({
      points: range(50).map((i) => ({ x: noise(i) * tick, y: noise(i, 1) * tick })),
      samples: Int32Array.from(range(100), (i) => noise(i, 2) * tick),
    });
    assert.ok(play(pair(type, options), range(60), at).at(-1).length < 30);
  });

  test(`the receiver has the sender's own tick on ${link}`, () => {
    const ticks = [5, 6, 9, 40, 70_000, 2 ** 32, 2 ** 32 + 1, 1.7e12, Number.MAX_SAFE_INTEGER];
    play(pair(World, options), ticks, (tick) => worldAt(tick % 1000));
  });

  test(`a connection may skip captures, or encode one twice, on ${link}`, () => {
    const { sender, connection, receiver, ack } = pair(World, options);
    for (const tick of range(100)) {
      sender.capture(worldAt(tick));
      for (let packets = [0, 0, 1, 2][noise(tick) % 4]; packets--; ack()) {
        assert.ok(receiver.receive(connection.encode()));
        assertShows(receiver, tick);
      }
    }
  });

  test(`packets and acks are never overwritten on ${link}`, () => {
    const link = pair(World, options), kept = [];
    for (const tick of range(50)) {
      for (const bytes of [...play(link, [tick]), link.receiver.ack()]) kept.push([bytes, bytes.slice()]);
      assert.ok(kept.at(-1)[0].length <= 8);
    }
    for (const [bytes, copy] of kept) assert.deepEqual(bytes, copy);
  });

  test(`a failed capture leaves later bytes as they would have been on ${link}`, () => {
    const type = t.object({
      world: World,
      log: t.array(t.int()),
      queue: t.array(t.object({ n: t.int() })),
      last: t.int(),
    });
    const jobs = range(200).map((n) => ({ n: noise(n) }));
    const at = (tick) => ({
      world: worldAt(tick >> 1),
      log: range(8, tick).map((n) => noise(n)),
      queue: jobs.slice(tick, tick + 8),
      last: 0,
    });
    const [clean, troubled] = [pair(type, options), pair(type, options)];
    for (const tick of range(60)) {
      const other = at(tick + noise(tick) % 30);
      assert.throws(() => troubled.sender.capture({ ...other, log: [...other.log, NaN] }), t.PackError);
      assert.throws(() => troubled.sender.capture({ ...other, queue: [...other.queue, null] }), t.PackError);
      assert.throws(() => troubled.sender.capture({ ...other, last: "0" }), t.PackError);
      assert.deepEqual(troubled.send(at(tick)), clean.send(at(tick)));
      assertShows(troubled.receiver, tick, at);
      troubled.ack(), clean.ack();
    }
  });

  test(`after a failed capture, encode gives the one before on ${link}`, () => {
    const { sender, connection, receiver } = pair(World, options), bad = worldAt(50);
    sender.capture(worldAt(0));
    bad.players.get(8).health = 101;
    assert.throws(() => sender.capture(bad));
    assert.ok(receiver.receive(connection.encode()));
    assertShows(receiver, 0);
  });

  test(`a capture that a custom type breaks can be tried again on ${link}`, () => {
    let isBroken = false;
    const Byte = t.custom({
      initial: () => 0,
      pack: (writer, value) => isBroken ? assert.fail() : writer.writeBits(value, 8),
      unpack: (reader) => reader.readBits(8),
    });
    const { sender, connection, receiver, ack } = pair(t.object({ world: World, byte: Byte }), options);
    const at = (tick) => ({ world: worldAt(tick), byte: tick + 1 });
    for (const tick of range(20)) {
      isBroken = true;
      assert.throws(() => sender.capture(at(tick)), t.PackError);
      isBroken = false;
      sender.capture(at(tick));
      assert.ok(receiver.receive(connection.encode()));
      assertShows(receiver, tick, at);
      ack();
    }
  });

  test(`encode throws before the first capture and after close on ${link}`, () => {
    const { connection, send, ack } = pair(World, options);
    assert.throws(() => connection.encode(), /capture/);
    send(worldAt(0));
    connection.close(), connection.close(), connection.resync(), ack();
    assert.throws(() => connection.encode(), /closed/);
  });
}

test("a value that does not fit is refused with its path", () => {
  const sender = new SnapshotSender(World), [good] = worldAt(0).players.values();
  const faults = [
    [{ health: 140 }, /players\[4\]\.health.*140/],
    [{ health: 1.5 }, /players\[4\]\.health.*1\.5/],
    [{ health: "7" }, /players\[4\]\.health/],
    [{ health: null }, /players\[4\]\.health/],
    [{ position: { x: NaN, y: 0 } }, /players\[4\]\.position.*NaN/],
    [{ position: { x: 0, y: Infinity } }, /players\[4\]\.position.*Infinity/],
    [{ position: undefined }, /players\[4\]\.position/],
    [{ name: 5 }, /players\[4\]\.name/],
  ];
  for (const _isKnown of [false, true]) {
    for (const [fault, message] of faults) {
      assert.throws(() => sender.capture({ round: 0, players: new Map([[4, { ...good, ...fault }]]) }), message);
    }
    for (const players of [{}, [], null, new Map([["4", good]]), new Map([[4.5, good]]), new Map([[4, null]])]) {
      assert.throws(() => sender.capture({ round: 0, players }), /players/);
    }
    sender.capture({ round: 0, players: new Map([[4, good]]) });
  }
});

test("a tick must be an integer above the last", () => {
  const { sender, send, receiver } = pair(World);
  sender.capture(worldAt(0), 5);
  for (const tick of [5, 4, -1, 6.5, NaN, Infinity, "7", null, 7n]) {
    assert.throws(() => sender.capture(worldAt(1), tick), RangeError);
  }
  send(worldAt(6));
  assertShows(receiver, 6);
});

test("a cyclic value is refused, and the deepest allowed one arrives", () => {
  const Chain = t.object({ next: t.optional(t.lazy(() => Chain)) }), { sender } = pair(Chain);
  const chain = (depth) => depth ? { next: chain(depth - 1) } : {}, loop = {};
  loop.next = loop;
  assert.throws(() => sender.capture(loop), /cyclic/);
  assert.throws(() => sender.capture(chain(257)), /maxDepth/);
  assert.throws(() => pair(t.any()).sender.capture(loop), t.PackError);
  assertArrive(Chain, [chain(256), chain(3), chain(256)]);
});

test("a value that repeats a part at every level is refused by its total size", () => {
  const Tree = t.array(t.lazy(() => Tree));
  let tree = [];
  for (let depth = 0; depth < 60; depth++) tree = [tree, tree];
  assert.throws(() => pair(t.withMaxSize(Tree, 1000)).sender.capture(tree), /size limit/);
});

test("a collection may have its maxLength and no more", () => {
  const limit = { maxLength: 20 };
  const kinds = [
    [t.array(t.int(), limit), range],
    [t.map(t.int(), t.int(), limit), (length, from) => mapOf(range(length, from), Number)],
    [t.set(t.int(), limit), (length, from) => new Set(range(length, from))],
    [t.typedArray(Int16Array, limit), (length, from) => Int16Array.from(range(length, from))],
    [t.string(limit), (length, from = 0) => `${from % 7}`.repeat(length)],
  ];
  for (const [type, make] of kinds) {
    assertArrive(type, [make(20), make(20, 100), make(20, 10)]);
    assert.throws(() => pair(type).sender.capture(make(21)), t.PackError);
  }
});

test("something that is no type is refused when the sender is made", () => {
  for (const type of [undefined, {}, { pack() {}, unpack() {} }]) {
    assert.throws(() => new SnapshotSender(type), TypeError);
  }
});

test("an edit at the ends of a long list, or a large removal, does not resend the rest", () => {
  const edits = [
    (list, make) => (list.unshift(make()), list.pop()),
    (list, make) => (list.unshift(make(), make(), make()), list.pop()),
    (list) => list.unshift(list.pop()),
    (list, make) => (list.splice(0, 200), list.push(make())),
    (list) => list.splice(500, 200),
  ];
  let count = 0;
  const number = () => Math.imul(++count, count * 2654435761) >>> 8;
  for (const [type, make] of [[t.int(), number], [t.object({ n: t.int() }), () => ({ n: number() })]]) {
    for (const edit of edits) {
      const { send, receiver } = pair(t.array(type)), list = range(2000).map(make);
      const whole = send(list).length;
      for (let tick = 0; tick < 3; tick++) {
        edit(list, make);
        assert.ok(send(list).length < whole / 10, String(edit));
        assert.deepEqual(receiver.state, list);
      }
    }
  }
});

test("entities that rest from the start cost little in the packets after it", () => {
  const { send } = pair(t.array(t.int())), list = range(10_000);
  send(list);
  for (let tick = 0; tick < 6; tick++) {
    list[tick]++;
    assert.ok(send(list).length < 100);
  }
});

test("a change in a long typed array writes only its chunk", () => {
  const { send, receiver } = pair(t.typedArray(Uint8Array)), tiles = new Uint8Array(1000);
  send(tiles);
  receiver.state[500] = 7;
  tiles[20] = 1;
  send(tiles);
  assert.deepEqual([receiver.state[20], receiver.state[500]], [1, 7]);
});

test("connect() refuses an option that it does not know", () => {
  assert.throws(() => new SnapshotSender(World).connect({ veiw: {} }), /option "veiw"/);
});

test("connect() refuses an `ordered` that is no boolean, as a text from a setting would always count as true", () => {
  for (const ordered of ["false", 0, null]) {
    assert.throws(() => new SnapshotSender(World).connect({ ordered }), /ordered to be true or false/);
  }
});
