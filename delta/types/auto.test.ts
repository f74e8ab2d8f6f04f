import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertRefused, send } from "../_testing/trip.ts";
import * as t from "../mod.ts";

const runs = { seed: 1, numRuns: 200 };

test("any() carries and diffs any plain data", () => {
  const data = fc.anything({ withBigInt: true, withDate: true, withTypedArray: true, maxDepth: 3 });
  const type = t.any();
  fc.assert(fc.property(data, data, (old, value) => type.equals(send(type, old, value), value)), runs);
  const value = {
    list: [undefined, null, -0, NaN, 0.1, 2n ** 70n, "text"],
    missing: undefined,
    map: new Map([[1, new Set(["a", 1])], ["1", new Date(1e12)], [{ key: 1 }, BigUint64Array.of(2n ** 64n - 1n)]]),
    arrays: [Uint8Array.of(1), Float32Array.of(0.1), BigInt64Array.of(-1n)],
  };
  assert.deepEqual(send(type, { list: [1] }, value), value);
  assert.ok(t.encodeDelta(type, value, { ...value, list: value.list.with(4, 5) }).length < 6);
});

test("any() refuses what it could not give back", () => {
  for (const value of [() => {}, Symbol(), new (class Thing {})(), /a/]) {
    assertRefused(t.any(), [value], /\[0\]: .*plain data/);
  }
});

test("auto() is lossless, and a sample of 0 does not bind a number to be whole", () => {
  const type = t.auto({ x: 0, name: "", alive: true, id: 0n, seen: new Date(0), tags: new Set(["a"]) });
  for (const x of [0.5, 0.1, -0, NaN, 2 ** 60]) {
    const value = { x, name: "Ada", alive: false, id: 5n, seen: new Date(9), tags: new Set(["b"]) };
    assert.deepEqual(send(type, type.initial(), value), value);
  }
  assert.equal(t.auto(0).sizeInBits(1e9 + 1, 1e9), 5);
});

test("a step rounds fractions and leaves integers exact, with small differences for both", () => {
  const number = fc.oneof(
    fc.maxSafeInteger(),
    fc.integer({ min: -9, max: 9 }),
    fc.double({ min: -9, max: 9, noNaN: true }),
  );
  fc.assert(
    fc.property(fc.constantFrom(0.01, 0.3, 1, 2), number, number, (step, old, value) => {
      const error = Math.abs(send(t.auto(0, { step }), old, value) - value);
      return error <= (Number.isInteger(value) ? 0 : step * 0.500001);
    }),
    { ...runs, numRuns: 1000 },
  );
  const type = t.auto(0, { step: 0.01 });
  assert.deepEqual([[101, 100], [100.01, 100], [100, 99.99]].map((pair) => type.sizeInBits(...pair)), [5, 6, 4]);
});

test("a derived type's deltas are within a quarter of a hand-written type's", () => {
  const at = (tick) => ({
    x: Math.sin(tick / 30) * 5,
    y: tick * 0.03,
    ammo: 500 - (tick >> 2),
    aim: [tick * 0.02, 0, 1],
  });
  const step = 0.01;
  const byHand = t.object({
    x: t.float({ step }),
    y: t.float({ step }),
    ammo: t.int(),
    aim: t.vec3({ step, layout: "array" }),
  });
  const total = (type) =>
    Array.from({ length: 300 }, (_, i) => type.sizeInBits(at(i + 1), at(i))).reduce((a, b) => a + b);
  assert.ok(total(t.auto(at(0), { step })) <= 1.25 * total(byHand));
});

test("what the sample cannot tell is dynamic", () => {
  const type = t.auto({ list: [], target: null, bag: {}, map: new Map(), mixed: [1, "a"] });
  const value = { list: [{ a: 1 }, "b"], target: [1], bag: { any: 2n }, map: new Map([["k", null]]), mixed: [true] };
  assert.deepEqual(send(type, type.initial(), value), value);
});

test("all the elements of a sample shape their type, and a short list may change its length", () => {
  const type = t.auto({ items: [{ a: 1 }, { a: null, b: "x" }], path: [1, 2] });
  const value = { items: [{ a: null }, { a: 0.5, b: "y" }], path: [1, 2, 3.5] };
  assert.deepEqual(send(type, type.initial(), value), value);
});

test("a key that the sample lacked is refused, never dropped", () => {
  const type = t.auto({ inner: { a: null } });
  assertRefused(type, { inner: { a: 1, b: 2 } }, /inner\.b: .*Add it to the sample/);
  assertRefused(type, { inner: new Map([["a", 1]]) }, /inner: expected a plain object/);
});

test("samples with their keys in another order give the same type", () => {
  assert.equal(t.auto({ a: 1, b: "" }).fingerprint, t.auto({ b: "", a: 1 }).fingerprint);
});

test("an instance arrives as its class, unless its state is out of reach", () => {
  class Ship {
    fuel = 3;
    get empty() {
      return !this.fuel;
    }
  }
  const type = t.auto([new Ship()]);
  assert.equal(send(type, [], [Object.assign(new Ship(), { fuel: 0 })])[0].empty, true);
  assert.throws(() => t.auto({ pattern: /a/ }), /PACKER/);
  assert.throws(() => t.auto({ run() {} }), /without functions/);
});

test("a class's own packer is found at any depth", () => {
  class Colour {
    static [t.PACKER] = {
      initial: () => new Colour(0),
      pack: (writer, colour) => writer.writeBits(colour.#index, 3),
      unpack: (reader) => new Colour(reader.readBits(3)),
    };
    #index;
    constructor(index) {
      this.#index = index;
    }
    index = () => this.#index;
  }
  class Spot {
    static [t.PACKER] = t.vec2({ step: 1, create: () => new Spot() });
    x = 1.2;
    y = 0;
  }
  assert.equal(t.auto(new Colour(1)).sizeInBits(new Colour(5)), 3);
  const make = (index) => ({ teams: new Map([["red", [new Colour(index), new Spot(), "other"]]]) });
  const type = t.auto(make(1));
  const received = t.decodeDelta(type, type.initial(), t.encodeDelta(type, type.initial(), make(6)));
  const [colour, spot, other] = received.teams.get("red");
  assert.deepEqual([colour.index(), spot.x, spot instanceof Spot, other], [6, 1, true, "other"]);
});

test("auto() finds a class deep in a list of mixed kinds", () => {
  class Tile {
    static [t.PACKER] = t.object({ height: t.int() }, { create: () => new Tile() });
    height = 3;
  }
  for (const sample of [["spawn", { tile: new Tile() }], [[new Tile()], 2]]) {
    const type = t.auto(sample);
    assert.deepEqual(t.decodeDelta(type, [], t.encodeDelta(type, [], sample)), sample);
  }
});

test("auto() says where a sample has what it cannot carry", () => {
  class Inventory extends Map {
    capacity = 10;
  }
  assert.throws(() => t.auto({ player: { items: [{ use() {} }] } }), /functions or symbols.* at player\.items\.use/);
  assert.throws(() => t.auto({ bag: new Inventory() }), /without properties of its own.* at bag/);
  assert.throws(() => t.auto(Object.assign([1], { total: 1 })), /without properties of its own/);
});
