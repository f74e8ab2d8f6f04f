import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { pair } from "./_testing/pair.ts";
import { LINKS, mapOf, play, range, refusalOf, World, worldAt } from "./_testing/world.ts";
import { SnapshotReceiver, SnapshotSender } from "./mod.ts";

const level = () => worldAt(0, 500);

test("a receiver starts with a copy of the initial world", () => {
  const initial = level(), { state, tick } = new SnapshotReceiver(World, { initial });
  assert.deepEqual([state, tick], [initial, -1]);
  state.players.get(0).position.x = 99;
  assert.deepEqual(initial, level());
});

test("an initial world that does not fit the type is refused with its path", () => {
  for (const End of [SnapshotSender, SnapshotReceiver]) {
    assert.throws(() => new End(World, { initial: { ...level(), round: NaN } }), /round/);
  }
});

for (const [name, options] of LINKS) {
  test(`an untouched level costs almost nothing to join, early or late, on ${name}`, () => {
    const { send, sender } = pair(World, options, { initial: level() });
    assert.ok(send(level()).length < 32);
    range(10).forEach(() => sender.capture(level()));
    const receiver = new SnapshotReceiver(World, { initial: level() }), packet = sender.connect(options).encode();
    assert.ok(packet.length < 32 && receiver.receive(packet));
    assert.deepEqual(receiver.state, level());
  });

  test(`entities of the initial world change, leave and return on ${name}, also across a resync`, () => {
    const link = pair(World, options, { initial: worldAt(0) }),
      at = (tick) => worldAt([0, 9, 40, 0, 0, 40, 9][tick % 7]);
    for (const tick of range(42)) {
      if (tick % 3 === 0) link.connection.resync();
      play(link, [tick], at);
    }
  });

  test(`the game may go on to change the initial world's objects on ${name}`, () => {
    const initial = worldAt(0), link = pair(World, options, { initial });
    for (const tick of range(6)) {
      initial.players.get(1).health++, initial.players.get(2).name += "!", initial.players.delete(0);
      if (tick === 3) link.connection.resync();
      play(link, [tick], () => initial);
    }
  });

  test(`another initial world is refused with that reason on ${name}`, () => {
    const edits = [
      (world) => world.round++,
      ({ players }) => players.get(1).position.y += 0.25,
      ({ players }) => players.get(1).name += "!",
      ({ players }) => players.delete(2),
      ({ players }) => players.set(9, players.get(2)).delete(2),
      ({ players }) => players.clear(),
    ];
    for (const edit of edits) {
      const { encode, connection } = pair(World, options, { initial: worldAt(0) }), initial = worldAt(0);
      edit(initial);
      const receiver = new SnapshotReceiver(World, { initial });
      for (const tick of range(4)) {
        assert.equal(refusalOf(receiver, encode(worldAt(tick))), "initial-world");
        connection.acknowledge(receiver.ack());
      }
    }
  });

  test(`initial worlds that differ only in nesting or in large numbers are told apart on ${name}`, () => {
    const Tree = t.map(t.int(), t.lazy(() => Tree)), tree = (...entries) => new Map(entries);
    const cases = [
      [Tree, tree([1, tree()], [2, tree()]), tree([2, tree([1, tree()])])],
      [t.array(t.array(t.int())), [[1], []], [[], [1]]],
      [t.int(), -1, 2 ** 32 - 1],
      [t.int(), 2 ** 32, 2 ** 33],
      [t.float64(), 0, -0],
    ];
    for (const [type, initial, other] of cases) {
      const packet = pair(type, options, { initial }).encode(initial);
      assert.equal(refusalOf(new SnapshotReceiver(type, { initial: other }), packet), "initial-world");
    }
  });

  test(`insertion order and noise below the step make no other initial world on ${name}`, () => {
    const type = t.map(t.string(), t.object({ x: t.float({ step: 1 }), tags: t.set(t.string()), any: t.any() }));
    const build = (keys, x) => mapOf(keys, () => ({ x, tags: new Set(keys), any: mapOf(keys, String) }));
    const { encode } = pair(type, options, { initial: build(["a", "b", "c"], 1.1) });
    const receiver = new SnapshotReceiver(type, { initial: build(["c", "a", "b"], 0.9) });
    assert.ok(receiver.receive(encode(build(["b", "d"], 2))), receiver.refusal);
    assert.deepEqual(receiver.state, build(["b", "d"], 2));
  });

  test(`a view hides entities of the initial world on ${name}`, () => {
    const view = { players: { visible: (_, id) => id === 1 } };
    const { send, receiver } = pair(World, { ...options, view }, { initial: worldAt(0) });
    send(worldAt(0));
    assert.deepEqual([...receiver.state.players.keys()], [1]);
  });
}
