import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, send } from "../_testing/trip.ts";
import * as t from "../mod.ts";

/** As in three.js, where a mesh gives its quaternion a listener that replaces a method. */
class Turn {
  _angle = 0;
  get angle() {
    return this._angle;
  }
  set angle(angle) {
    this._angle = angle;
    this._onChange();
  }
  _onChange() {}
}

const watched = (angle, _onChange = () => {}) => Object.assign(new Turn(), { _angle: angle, _onChange });

const Pattern = t.custom({
  initial: () => /a/,
  pack: (writer, pattern) => writer.writeString(pattern.source),
  unpack: (reader) => new RegExp(reader.readString()),
});

test("an instance's own version of a method is no field, whether or not the sample has one", () => {
  for (const sample of [new Turn(), watched(0)]) {
    const type = t.auto(sample);
    assert.deepEqual(send(type, new Turn(), watched(2)), Object.assign(new Turn(), { _angle: 2 }));
    const listener = () => {}, into = watched(0, listener);
    t.decodeDelta(type, sample, t.encodeDelta(type, sample, watched(3)), into);
    assert.deepEqual([into.angle, into._onChange], [3, listener]);
  }
});

test("a function that the copy would lack is refused", () => {
  assert.throws(() => t.auto(Object.assign(new Turn(), { spin() {} })), /without functions.*packers.* at spin/);
  assert.throws(() => t.auto({ toString() {} }), /without functions/);
});

test("packers serve a class and its subclasses at any depth, and the nearest one wins", () => {
  const turnOf = (max, Class) => t.object({ angle: t.int({ min: 0, max }) }, { create: () => new Class() });
  class Spin extends Turn {}
  class Twist extends Spin {
    static [t.PACKER] = turnOf(15, Twist);
  }
  const packers = new Map([[Turn, turnOf(3, Turn)]]);
  const bitsOf = (value, options) => t.auto({ value }, options).sizeInBits({ value });
  assert.deepEqual([new Turn(), new Spin(), new Twist()].map((value) => bitsOf(value, { packers })), [2, 2, 4]);
  assert.equal(bitsOf(new Twist(), { packers: [[Twist, turnOf(1, Twist)]] }), 1);

  const sample = ["text", { deep: [/b/] }, /c/];
  for (const packer of [Pattern, { initial: Pattern.initial, pack: Pattern.pack, unpack: Pattern.unpack }]) {
    assert.deepEqual(send(t.auto(sample, { packers: [[RegExp, packer]] }), [], sample), sample);
    assert.deepEqual(send(t.autoFrom([sample], { packers: [[RegExp, packer]] }), sample, sample), sample);
  }
});

test("packers that are no pairs of a class and a packer are refused", () => {
  for (const packers of [{ RegExp: Pattern }, [RegExp, Pattern], [["RegExp", Pattern]], [[RegExp, t.string]], 1]) {
    assert.throws(() => t.auto(1, { packers }), { name: "TypeError", message: /pairs of a class and its type/ });
  }
});

test("each step that an error advises works", () => {
  const packers = [[RegExp, Pattern]];
  assertRefused(t.any(), /a/, /custom\(\), which auto\(\) takes as packers/);
  assert.throws(() => t.auto(/a/), /the option packers/);
  assert.deepEqual(t.auto(/a/, { packers }).snap(/b/), /b/);

  for (const sample of [{ x: 1 }, { x: "" }]) {
    for (const x of [null, undefined, true, NaN, Infinity, 1e300, [NaN]]) {
      assertRefused(t.auto(sample, { step: 0.5 }), { x }, /autoFrom/);
      assert.equal(String(t.autoFrom([sample, { x }], { step: 0.5 }).snap({ x }).x), String(x));
    }
  }

  for (const value of [() => {}, Symbol()]) {
    for (const sample of [{ x: 1 }, { x: "" }, { x: null }]) assertRefused(t.auto(sample), { x: value }, /Replace it/);
    assertRefused(t.auto({ x: 1 }), { x: 1, extra: value }, /remove the field/);
  }
});
