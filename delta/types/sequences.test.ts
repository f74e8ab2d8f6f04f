import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { match } from "../_collections/match.ts";
import { below, seeded } from "../_testing/random.ts";
import { assertRefused, send, sendWhole } from "../_testing/trip.ts";
import * as t from "../mod.ts";

const runs = { seed: 1, numRuns: 300 };
const Numbers = t.array(t.int());
const random = seeded(7);
const listOf = (length, make) => Array.from({ length }, (_, i) => make(i));

/** The bytes of a delta that is known to arrive intact. */
function cost(type, old, value) {
  send(type, old, value);
  return t.encodeDelta(type, old, value).length;
}

test("match() finds a longest common subsequence", () => {
  const short = fc.array(fc.nat(3), { maxLength: 12 });
  fc.assert(
    fc.property(short, short, (a, b) => {
      let lengths = Array(b.length + 1).fill(0);
      for (const item of a) {
        lengths = b.reduce(
          (row, other, j) => [...row, item === other ? lengths[j] + 1 : Math.max(row[j], lengths[j + 1])],
          [0],
        );
      }
      const pairs = [...match(a, b).entries()].filter(([, at]) => at >= 0);
      assert.equal(pairs.length, lengths.at(-1));
      pairs.forEach(([i, at], n) => assert.ok(a[at] === b[i] && (!n || at > pairs[n - 1][1])));
    }),
    runs,
  );
});

test("any list arrives from any other", () => {
  assert.deepEqual(send(Numbers, [1, 2], [3, 2]), [3, 2]);
  assert.deepEqual(send(Numbers, [1, 2, 3], [2, 3]), [2, 3]);
  const list = fc.array(fc.constantFrom(0, 1, 1e6, 2e6, 3e6), { maxLength: 40, size: "max" });
  fc.assert(fc.property(list, list, (old, value) => assert.deepEqual(send(Numbers, old, value), value)), runs);
});

test("an insert, removal or edit anywhere costs about its own size", () => {
  const lists = [
    [Numbers, listOf(1000, (i) => i), -5],
    [Numbers, listOf(1000, () => below(random, 1e6)), 7],
    [t.array(t.bool()), listOf(1000, () => random() < 0.5), true],
    [t.array(t.string()), listOf(1000, (i) => `item ${i}`), "new"],
    [t.array(t.object({ id: t.int() })), listOf(1000, (id) => ({ id })), { id: -1 }],
  ];
  for (const [type, old, item] of lists) {
    for (const at of [0, 500, 999]) {
      assert.ok(cost(type, old, old.toSpliced(at, 0, item)) < 16);
      assert.ok(cost(type, old, old.toSpliced(at, 1)) < 16);
      assert.ok(cost(type, old, old.with(at, item)) < 16);
    }
    assert.ok(cost(type, old, [...old.slice(1), item]) < 20);
    assert.ok(cost(type, old, old.toSpliced(900, 50).with(500, item).toSpliced(10, 0, item)) < 32);
  }
});

test("a changed element travels as a delta, also beside an insert", () => {
  const type = t.array(t.object({ text: t.string(), hits: t.int() }));
  const old = listOf(50, (i) => ({ text: `${i} `.repeat(100), hits: 1e9 }));
  assert.ok(cost(type, old, [{ text: "", hits: 0 }, ...old.with(30, { ...old[30], hits: 1e9 + 1 })]) < 10);
});

test("numbers that all moved a little stay in their places", () => {
  const old = listOf(1000, () => 1e6 + below(random, 20));
  assert.ok(cost(Numbers, old, old.map((number) => number + 1)) <= 1000 * 4 / 8 + 2);
});

test("one chance match does not shift a list of moving things", () => {
  const type = t.array(t.vec3({ step: 1, layout: "array" }));
  const old = listOf(1000, () => listOf(3, () => below(random, 1e9)));
  assert.ok(cost(type, old, old.map(([x, y, z]) => [x + 1, y, z]).with(10, old[11])) < 1200);
});

test("unrelated sequences come out at most a few bytes above the whole value", () => {
  const word = () => `w${below(random, 50)}`;
  const makers = [
    [Numbers, () => listOf(100_000, () => below(random, 1e6))],
    [t.array(t.bool()), () => listOf(10_000, () => random() < 0.5)],
    [t.array(t.string()), () => listOf(10_000, word)],
    [t.string(), () => listOf(30_000, word).join("")],
    [t.bytes(), () => Uint8Array.from(listOf(100_000, () => below(random, 256)))],
    [t.typedArray(Float32Array), () => Float32Array.from(listOf(10_000, () => random() - 0.5))],
  ];
  for (const [type, make] of makers) {
    const value = make();
    assert.ok(cost(type, make(), value) <= type.sizeInBits(value) / 8 + 2);
  }
});

test("a snapped baseline sees a change that was made in place", () => {
  const type = t.array(Numbers), state = [[1]];
  const old = type.snap(state);
  state[0].push(2);
  assert.deepEqual(send(type, old, state), [[1, 2]]);
});

test("elements of no bits, and holes, are not lost or made up", () => {
  assert.deepEqual(send(t.array(t.object({})), [{}], [{}, {}, {}]), [{}, {}, {}]);
  assertRefused(Numbers, Object.assign([], { 0: 1, 2: 3 }), /Cannot pack \[1\]/);
});

test("any text arrives, and a lone surrogate as U+FFFD", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "b", "é", "è", "😀", "😁", "\ufeff", "\0"),
    maxLength: 60,
    size: "max",
  });
  fc.assert(fc.property(text, text, text, (a, b, c) => send(t.string(), a + b + a, a + c + a) === a + c + a), runs);
  const type = t.object({ text: t.string(), after: t.optional(t.int()) });
  for (const start of ["hi ", "hi ".repeat(100)]) {
    assert.deepEqual(send(type, { text: start }, { text: start + "\ud83d", after: 7 }), {
      text: start + "\ufffd",
      after: 7,
    });
  }
  assert.ok(t.string().equals("\ud83d", "\ufffd"));
});

test("edits to a long string or to bytes cost about their own size", () => {
  const old = listOf(2000, () => below(random, 1000)).join(" ");
  const value = "Hello" + old.slice(0, 4000) + "😀" + old.slice(4010);
  assert.ok(cost(t.string(), old, value) < 24);
  assert.ok(cost(t.bytes(), ...[old, value].map((text) => new TextEncoder().encode(text))) < 24);
});

test("a string that stands in the message or its baseline travels as an index", () => {
  const long = "a rather long name for a kind of monster";
  const Names = t.array(t.string());
  assert.ok(Names.sizeInBits(Array(20).fill(long)) < Names.sizeInBits([long]) + 40);
  const World = t.object({ kinds: t.map(t.int(), t.string()), boss: t.string() });
  const old = { kinds: new Map([[2, long], [1, "rat"]]), boss: "" };
  assert.equal(cost(World, old, { ...old, boss: long }), 1);
  // Nothing is remembered from one message to the next.
  assert.ok(cost(World, World.initial(), { kinds: new Map(), boss: long }) > long.length);
});

test("typed arrays are exact by default, and may change their length", () => {
  const classes = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
  for (const of of [...classes, Float32Array, Float64Array]) {
    const values = [[], [0, -1, 2 ** 31, 0.1], [0, -1, 2 ** 31, NaN, -0, 300], listOf(400, (i) => i)].map((all) =>
      of.from(all)
    );
    for (const old of values) for (const value of values) assert.deepEqual(send(t.typedArray(of), old, value), value);
  }
  assertRefused(t.typedArray(Int16Array), new Int8Array(1), /Int16Array/);
});

test("52 weights take a byte each, and one that changes takes little", () => {
  const Face = t.typedArray(Float32Array, { length: 52, element: t.float({ min: 0, max: 1, bits: 8 }) });
  assert.equal(Face.sizeInBits(Face.initial()), 52 * 8);
  assert.ok(cost(Face, Face.initial(), Face.initial().fill(0.01, 20, 21)) <= 4);
  assertRefused(Face, new Float32Array(51), /a length of 52, got 51/);
  assertRefused(Face, new Float32Array(52).fill(2, 7), /Cannot pack \[7\]: .* got 2/);
});

test("rounding to a float32 moves no decoded element out of its range or to another code", () => {
  const Ends = t.typedArray(Float32Array, { element: t.float({ min: -0.1, max: 0.1, bits: 8 }) });
  const ends = sendWhole(Ends, Float32Array.of(-0.09999, 0.09999));
  assert.deepEqual(send(Ends, ends, ends.toReversed()), Float32Array.of(0.1, -0.1));
  const Fine = t.typedArray(Float32Array, { element: t.float({ step: 0.003 }) });
  const floats = fc.float32Array({ min: -1e6, max: 1e6, noNaN: true, minLength: 4 });
  fc.assert(fc.property(floats, floats, (old, value) => Fine.equals(send(Fine, old, value), value)), runs);
});
