import assert from "node:assert/strict";
import { test } from "node:test";
import { BitReader, BitWriter } from "@tickpack/bitstream";
import { assertRefused, hex, packed, send, sendWhole } from "../_testing/trip.ts";
import * as t from "../mod.ts";

const wide = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}`, make(i)]));

test("an unchanged value of any size costs one bit", () => {
  const World = t.object({ ...wide(40, () => t.string()), all: t.map(t.int(), t.array(t.float64())) });
  const make = () => ({ ...wide(40, String), all: new Map([[1, [NaN, 2]], [2, []]]) });
  const writer = new BitWriter();
  assert.equal(World.write(writer, make(), make()), false);
  assert.equal(writer.bitLength, 1);
});

test("each field of a wide object changes independently", () => {
  for (const count of [15, 16, 17, 33, 64, 65, 200]) {
    const Wide = t.object(wide(count, (i) => i % 7 === 6 ? t.optional(t.int()) : t.int()));
    const old = wide(count, (i) => i);
    for (const key in old) assert.deepEqual(send(Wide, old, { ...old, [key]: -1 }), { ...old, [key]: -1 });
  }
});

test("a composite has one changed bit for all its numbers", () => {
  const [Plain, Composite] = [false, true].map((composite) => t.object(wide(8, () => t.int()), { composite }));
  const [old, value] = [wide(8, () => 0), wide(8, () => 2)];
  assert.deepEqual(send(Composite, old, { ...old, f3: 1 }), { ...old, f3: 1 });
  assert.equal(Composite.sizeInBits(value, old), 1 + 8 * 5);
  assert.equal(Plain.sizeInBits(value, old), 1 + 8 + 8 * 4);
  assert.equal(Composite.sizeInBits({ ...old }, old), 1);
});

test("fields may have any name, and no prototype changes", () => {
  const names = ["__proto__", "constructor", "toString", '"];throw 1;//', "\u2028", "`${x}`", "0", ""];
  const build = (make) => Object.fromEntries(names.map((name) => [name, make()]));
  for (
    const [type, part] of [[t.int(), 3], [t.vec2({ step: 1 }), { x: 1, y: 2 }], [t.optional(t.object({ a: t.int() })), {
      a: 1,
    }]]
  ) {
    const Odd = t.object(build(() => type));
    const value = build(() => part);
    assert.deepEqual(send(Odd, Odd.initial(), value), value);
    assert.deepEqual(t.decodeDelta(Odd, Odd.initial(), t.encodeDelta(Odd, Odd.initial(), value), {}), value);
  }
  assert.deepEqual(sendWhole(t.object(build(() => t.optional(t.int()))), {}), {});
  assert.deepEqual([({}).a, ({}).x], [undefined, undefined]);
});

test("an error names the path, the value and the remedy", () => {
  const World = t.object({ players: t.map(t.int(), t.object({ health: t.int({ min: 0, max: 100 }) })) });
  const value = { players: new Map([[1, { health: 5 }], [3, { health: 140 }]]) };
  const message = /^Cannot pack players\[3\]\.health: expected an integer from 0 to 100, got 140\. Change the value or/;
  assertRefused(World, value, message);
  const old = { players: new Map([[3, { health: 1 }]]) };
  assert.throws(() => t.encodeDelta(World, old, value), { message, path: ["players", 3, "health"] });
  assert.throws(() => t.encodeDelta(World, value, old), /players\[3\]\.health: in the old value, .* got 140/);
  for (const wrong of [null, undefined, 5, []]) assertRefused(World, wrong, /expected an object/);
  assertRefused(World, {}, /players: expected a Map, got undefined/);
});

test("a DecodeError has the path of the field", () => {
  const make = (health) => t.object({ list: t.array(t.object({ health })) });
  const [old, value] = [[100, 100], [100, 101]].map((all) => ({ list: all.map((health) => ({ health })) }));
  const bytes = t.encodeDelta(make(t.int()), old, value);
  assert.throws(() => t.decodeDelta(make(t.int({ min: 0, max: 100 })), old, bytes), { path: ["list", 1, "health"] });
});

test("an object is built as the user's class, through its setters", () => {
  class Body {
    #mass = 0;
    get mass() {
      return this.#mass;
    }
    set mass(mass) {
      this.#mass = mass;
    }
  }
  const type = t.object({ mass: t.int() }, { create: () => new Body() });
  const body = send(type, type.initial(), Object.assign(new Body(), { mass: 7 }));
  assert.ok(body instanceof Body);
  assert.equal(body.mass, 7);
});

test("read() fills an existing object and keeps its parts", () => {
  const Player = t.object({
    position: t.vec2({ step: 1 }),
    target: t.optional(t.int()),
    pets: t.map(t.int(), t.object({ age: t.int() })),
  });
  const old = { position: { x: 0, y: 0 }, target: 1, pets: new Map([[1, { age: 1 }], [2, { age: 2 }]]) };
  const value = { position: { x: 1, y: 0 }, pets: new Map([[1, { age: 5 }]]) };
  const into = { ...Player.snap(old), sprite: "kept" };
  Object.defineProperty(into, "position", { writable: false });
  const [position, pet] = [into.position, into.pets.get(1)];
  assert.equal(Player.read(new BitReader(t.encodeDelta(Player, old, value)), old, into), into);
  assert.deepEqual(into, { ...value, sprite: "kept" });
  assert.ok(into.position === position && into.pets.get(1) === pet);
  assert.equal(old.pets.get(1).age, 1);
});

test("optional() leaves no key, and nullable() keeps null apart from undefined", () => {
  const type = t.object({ a: t.optional(t.nullable(t.int())), b: t.secret(t.string()) });
  const values = [{}, { a: null }, { a: 0 }, { a: 1, b: "" }];
  for (const old of values) for (const value of values) assert.deepEqual(send(type, old, value), value);
  assert.deepEqual(sendWhole(type, { a: undefined }), {});
  assertRefused(t.optional(t.int()), null, /got null/);
});

test("tuple() has a fixed length, and flags() a bit for each name", () => {
  const Pair = t.tuple([t.string(), t.optional(t.int())]);
  assert.deepEqual(send(Pair, ["a", 1], ["b", undefined]), ["b", undefined]);
  for (const wrong of [["a"], ["a", 1, 2], { 0: "a", length: 2 }]) assertRefused(Pair, wrong, /an array of 2/);
  assert.equal(hex(packed(t.flags(["a", "b", "c"]), { a: true, b: false, c: true })), "05");
});

test("a union sends a delta within a variant, and the whole of another", () => {
  const Shape = t.union("kind", { circle: t.object({ r: t.int() }), box: t.object({ w: t.int(), h: t.int() }) });
  const box = { kind: "box", w: 1e6, h: 1e6 };
  assert.deepEqual(send(Shape, Shape.initial(), box), box);
  assert.equal(Shape.sizeInBits({ ...box, h: 1e6 + 1 }, box), 7);
  assertRefused(Shape, { kind: "line" }, /Cannot pack kind: expected one of "circle", "box", got "line"/);
});

test("the fingerprint follows the wire format and nothing else", () => {
  const makers = [
    () => t.object({ a: t.int(), b: t.int() }),
    () => t.object({ b: t.int(), a: t.int() }),
    () => t.object({ a: t.int(), b: t.int() }, { composite: true }),
    () => t.object({ a: t.int(), b: t.int({ min: 0 }) }),
    () => t.float({ step: 0.1 }),
    () => t.float({ step: 0.2 }),
    () => t.float({ min: 0, max: 1, bits: 8 }),
    () => t.float({ min: 0, max: 2, bits: 8 }),
    () => t.vec2({ step: 0.1 }),
    () => t.enum(["1"]),
    () => t.enum([1]),
    () => t.optional(t.int()),
    () => t.nullable(t.int()),
    () => t.secret(t.int()),
    () => t.any(),
    () => t.any({ step: 1 }),
    () => t.withModel(t.int(), t.train(t.int(), [900, 0])),
    () => t.int(),
    () => t.object({ a: t.withMaxSize(t.int(), 9), b: t.int() }),
    () => t.set(t.string()),
    () => t.map(t.string(), t.literal(null)),
    () => t.record(t.literal(null)),
    () => t.auto(new Set([1])),
    () => t.auto(new Set([1, NaN])),
  ];
  assert.equal(new Set(makers.map((make) => make().fingerprint)).size, makers.length);
  for (const make of makers) assert.equal(make().fingerprint, make().fingerprint);
  assert.equal(t.string({ maxLength: 5 }).fingerprint, t.string().fingerprint);
});

test("a delta fits a caller's buffer of exactly its size, whatever was tried on the way", () => {
  const type = t.object({ ...wide(70, () => t.int()), list: t.array(t.int()) });
  const old = { ...wide(70, () => 0), list: Array.from({ length: 50 }, (_, i) => 1e9 + i) };
  for (const value of [{ ...old, list: [...old.list] }, { ...old, list: Array(50).fill(0) }]) {
    const bytes = t.encodeDelta(type, old, value);
    const writer = new BitWriter(new Uint8Array(bytes.length).fill(0xff));
    type.write(writer, old, value);
    assert.deepEqual(writer.finish(), bytes);
    const short = new BitWriter(new Uint8Array(bytes.length - 1));
    assert.throws(() => type.write(short, old, value), RangeError);
    assert.equal(short.bitLength, 0);
  }
});

test("a trained model makes its type's deltas smaller, and leaves other fields alone", () => {
  const times = Array.from({ length: 50 }, (_, i) => i * 33);
  const Clock = t.withModel(t.int(), t.train(t.int(), times));
  assert.ok(Clock.sizeInBits(66, 33) < t.int().sizeInBits(66, 33));
  const type = t.object({ time: Clock, after: t.optional(t.int()) });
  assert.deepEqual(send(type, { time: 0, after: 1 }, { time: 33, after: -1e12 }), { time: 33, after: -1e12 });
});
