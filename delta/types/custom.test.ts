import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, send } from "../_testing/trip.ts";
import * as t from "../mod.ts";

const word = {
  initial: () => 0,
  pack: (writer, value) => writer.writeBits(value, 16),
  unpack: (reader) => reader.readBits(16),
};
const rising = {
  ...word,
  write(writer, old, value) {
    writer.writeBits(3, 2);
    return value < old ? t.DECLINE : writer.writeBits(value - old, 4);
  },
  read: (reader, old) => old + (reader.readBits(6) >> 2),
};

test("without write, a change is one bit and the whole value", () => {
  assert.equal(t.custom(word).sizeInBits(5, 5), 1);
  assert.equal(t.custom(word).sizeInBits(6, 5), 17);
  assert.equal(send(t.custom(word), 5, 6), 6);
});

test("write runs only for a changed value", () => {
  const type = t.custom({ ...rising, write: assert.fail, onFallback: assert.fail });
  assert.equal(type.sizeInBits(5, 5), 1);
  assert.equal(t.custom(rising).sizeInBits(6, 5), 8);
});

test("a write that declines or throws is rewound and reported, and the reader follows", () => {
  const fallbacks = [];
  const type = t.tuple([t.custom({ ...rising, onFallback: (fallback) => fallbacks.push(fallback) }), t.string()]);
  for (const value of [52, 40, 900]) assert.deepEqual(send(type, [50, ""], [value, "after"]), [value, "after"]);
  assert.deepEqual(fallbacks.map(({ reason, old, value }) => [reason, old, value]), [["declined", 50, 40], [
    "threw",
    50,
    900,
  ]]);
  assert.ok(fallbacks[1].error instanceof RangeError);
  assert.equal(t.custom(rising).sizeInBits(900, 50), 18);
});

test("the user's equals decides what is a change", () => {
  assert.equal(t.custom({ ...word, equals: (a, b) => a >> 4 === b >> 4 }).sizeInBits(17, 16), 1);
});

test("what a packer throws gets a path, as a PackError or a DecodeError", () => {
  assertRefused(t.object({ size: t.custom(word) }), { size: -1 }, /Cannot pack size: its custom packer threw: .*-1/);
  const Broken = t.object({ size: t.custom({ ...word, unpack: () => null.size }) });
  const bytes = t.encodeDelta(Broken, { size: 0 }, { size: 1 });
  assert.throws(() => t.decodeDelta(Broken, { size: 0 }, bytes), {
    name: "DecodeError",
    reason: "malformed",
    path: ["size"],
  });
});

test("a packer may call the very type that it is part of", () => {
  const Node = t.object({
    before: t.string(),
    inner: t.custom({
      initial: () => null,
      pack(writer, node) {
        writer.writeBool(!!node);
        if (node) t.bytes().pack(writer, t.encodeDelta(Node, Node.initial(), node));
      },
      unpack: (reader) => reader.readBool() ? t.decodeDelta(Node, Node.initial(), t.bytes().unpack(reader)) : null,
    }),
    size: t.int(),
    after: t.string(),
  });
  const value = { before: "a", inner: { before: "b", inner: null, size: 2, after: "b" }, size: 1, after: "a" };
  assert.deepEqual(send(Node, Node.initial(), value), value);
});

test("encodeDelta() and decodeDelta() take a hand-written DeltaPacker, and fill nothing from bad bytes", () => {
  const packer = {
    write: (writer, old, value) => writer.writeBits(value.n - old.n, 8),
    read: (reader, old, into = {}) => Object.assign(into, { n: old.n + reader.readBits(8) }),
  };
  const into = { n: 1 };
  assert.throws(() => t.decodeDelta(packer, into, Uint8Array.of(2, 0), into), { reason: "leftover" });
  assert.equal(t.decodeDelta(packer, into, t.encodeDelta(packer, { n: 1 }, { n: 3 }), into), into);
  assert.equal(into.n, 3);
});

test("id and the presence of a delta enter the fingerprint", () => {
  const packers = [word, { ...word, id: "v2" }, rising];
  assert.equal(new Set(packers.map((packer) => t.custom(packer).fingerprint)).size, 3);
});

test("checkType() passes a sound packer, and says what is wrong with another", () => {
  const check = (changes) => t.checkType(t.custom({ ...rising, ...changes }), [3, 900]);
  check({});
  assert.throws(() => check({ read: (reader, old) => old + reader.readBits(5) }), {
    message: "From initial() to samples[0]: read consumed 7 bits, but write wrote 8",
  });
  assert.throws(() => check({ read: (reader, old) => old + (reader.readBits(7) >> 2) }), /consumed 9 bits/);
  assert.throws(() => check({ read: (reader) => reader.readBits(6) }), /read gave another value/);
  const Mutating = t.custom({
    initial: () => [0],
    pack: (writer, [n]) => writer.writeBits(n, 8),
    unpack: (reader) => [reader.readBits(8)],
    write: (writer, _old, [n]) => writer.writeBits(n, 8),
    read: (reader, old) => old.fill(reader.readBits(8)),
  });
  assert.throws(() => t.checkType(Mutating, [[1]]), /read changed its baseline/);
});
