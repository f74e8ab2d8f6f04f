import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, counter, hex, percent, unhex } from "./_testing/packers.ts";
import { defineLink, definePacket } from "./mod.ts";

function setUp() {
  const Health = definePacket({ versions: { 1: percent } }).guard((health) => health > 0);
  const Score = definePacket({ versions: { 1: percent, 2: counter }, upgrades: { 1: (n) => n * 10 } });
  return { Health, link: defineLink({ health: { id: 0, packet: Health }, score: { id: 200, packet: Score } }) };
}

test("a message is its kind's id and then its packet", () => {
  const { link } = setUp();
  assert.equal(hex(link.encode("health", 100)), "000164");
  assert.equal(hex(link.encode("score", 5, { version: 1 })), "c80105");
  assert.deepEqual(link.decode(unhex("000164")), { kind: "health", value: 100 });
  const { kind, value, version } = link.inspect(unhex("c80105"));
  assert.deepEqual([kind, value, version], ["score", 50, 1]);
  assert.throws(() => link.encode("chat", 1), /the link has health, score/);
});

test("dispatch() calls one handler, and none for a refused message", () => {
  const { link, Health } = setUp();
  class Game {
    seen = [];
    health(value) {
      this.seen.push(value);
    }
  }
  const game = new Game();
  const inputs = [link.encode("health", 7), link.encode("health", 0), link.encode("score", 1), unhex("0901"), "x"];
  assert.deepEqual(inputs.map((input) => link.dispatch(input, game)), [true, false, false, false, false]);
  assert.deepEqual(game.seen, [7]);
  assert.deepEqual(link.counters.refused, { "failed-check": 1, "unknown-kind": 2, "not-bytes": 1 });
  assert.deepEqual([Health.counters.accepted, Health.counters.refused], [1, { "failed-check": 1 }]);
});

test("offsets count from the start of the message", () => {
  const { link } = setUp();
  assertRefused(link.inspect(unhex("00")), "too-short", 8);
  assertRefused(link.inspect(unhex("0002")), "unknown-version", 8);
  assertRefused(link.inspect(unhex("00017f")), "out-of-range", 16);
});

test("each kind has its own baseline", () => {
  const { link } = setUp();
  const delta = link.encode("score", 12, { baseline: 10 });
  assert.deepEqual(link.decode(delta, { baselines: { score: 10 } }), { kind: "score", value: 12 });
  assertRefused(link.inspect(delta, { baselines: { health: 10 } }), "no-baseline", 24);
});

test("a checksum covers the kind", () => {
  const packet = definePacket({ versions: { 1: percent }, checksum: true });
  const link = defineLink({ heal: { id: 1, packet }, hurt: { id: 3, packet } });
  const bytes = link.encode("heal", 5);
  assert.deepEqual(link.decode(bytes), { kind: "heal", value: 5 });
  bytes[0] = 3;
  assertRefused(link.inspect(bytes), "bad-checksum");
});

test("a kind may have the name of an inherited property", () => {
  const packet = definePacket({ versions: { 1: counter } });
  for (const kind of ["constructor", "__proto__"]) {
    const link = defineLink({ [kind]: { id: 1, packet } });
    const seen = [];
    assert.equal(link.dispatch(link.encode(kind, 4), {}), false);
    assert.equal(link.dispatch(link.encode(kind, 5), { [kind]: (value) => seen.push(value) }), true);
    assert.deepEqual(seen, [5]);
    assertRefused(link.inspect(link.encode(kind, 5, { baseline: 1 }), { baselines: {} }), "no-baseline");
  }
});

test("a bad link fails when it is built", () => {
  const packet = definePacket({ versions: { 1: percent } });
  assert.throws(() => defineLink({ a: { id: 1, packet }, b: { id: 1, packet } }), /kind b: id 1 belongs to a/);
  assert.throws(() => defineLink({ a: { id: 256, packet } }), /id 256 is not/);
  assert.throws(() => defineLink({ a: packet }), /give it \{ id, packet \}/);
});
