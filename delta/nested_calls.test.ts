import assert from "node:assert/strict";
import { test } from "node:test";
import { randomType, seeded } from "./_testing/random.ts";
import { packed } from "./_testing/trip.ts";
import * as t from "./mod.ts";
import { codeRowOf } from "./shape.ts";

/** A view of a value that calls `intrude` before each read of a property, at any depth. */
function spied(value, intrude) {
  if (typeof value !== "object" || !value) return value;
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [key, spied(item, intrude)]));
  if (value instanceof Set || value instanceof Date || value instanceof Uint8Array) return value;
  return new Proxy(value, {
    get(target, key) {
      intrude();
      const part = target[key];
      return typeof part === "function" && ArrayBuffer.isView(target) ? part.bind(target) : spied(part, intrude);
    },
  });
}

test("a getter may use the same type while a value is read", () => {
  for (let seed = 0; seed < 100; seed++) {
    const random = seeded(seed), { type, value, edit } = randomType(random, 2);
    const old = value(random), next = edit(old, random), other = value(random);
    const row = codeRowOf(type);
    const intrude = () => {
      t.decodeDelta(type, type.initial(), t.encodeDelta(type, type.initial(), other));
      row.dequantize(row.quantize(other, row.zeros, []) ?? row.zeros, []);
    };
    const [spiedOld, spiedNext] = [old, next].map((each) => spied(each, intrude));
    const bytes = t.encodeDelta(type, old, next);
    assert.deepEqual(t.encodeDelta(type, spiedOld, spiedNext), bytes, `seed ${seed}`);
    assert.deepEqual(packed(type, spiedNext), packed(type, next), `seed ${seed}`);
    assert.deepEqual(type.snap(t.decodeDelta(type, spiedOld, bytes)), type.snap(next), `seed ${seed}`);
    assert.deepEqual(row.quantize(spiedNext, row.zeros, []), row.quantize(next, row.zeros, []), `seed ${seed}`);
  }
});

test("a setter may use the same type while a value is written", () => {
  const type = t.object({ way: t.direction({ bits: 8 }), turn: t.angle({ bits: 8 }), size: t.float64() });
  const value = { way: { x: 0, y: 0.6, z: 0.8 }, turn: 1, size: 0.1 };
  const row = codeRowOf(type);
  const intruding = (target) =>
    new Proxy(target, {
      set(target, key, part) {
        row.dequantize(row.quantize(type.initial(), row.zeros, []) ?? row.zeros, []);
        return Reflect.set(target, key, part);
      },
    });
  const into = intruding({ way: intruding({}) });
  row.dequantize(row.quantize(value, row.zeros, []), [], into);
  assert.deepEqual({ ...into, way: { ...into.way } }, type.snap(value));
});
