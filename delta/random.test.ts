import assert from "node:assert/strict";
import { test } from "node:test";
import { BitReader } from "@tickpack/bitstream";
import { damage } from "./_testing/fuzz.ts";
import { randomType, seeded } from "./_testing/random.ts";
import { packed, sendWhole } from "./_testing/trip.ts";
import * as t from "./mod.ts";
import { rowOf } from "./shape.ts";

function forRandomTypes(count, check) {
  for (let seed = 0; seed < count; seed++) {
    const random = seeded(seed);
    try {
      check(randomType(random), random);
    } catch (error) {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    }
  }
}

test("a sender with raw values and a receiver with decoded ones agree, tick after tick", () => {
  forRandomTypes(600, ({ type, value, edit }, random) => {
    let old = type.initial();
    let received = type.initial();
    for (let tick = 0; tick < 8; tick++) {
      const next = tick ? edit(old, random) : value(random);
      const bytes = t.encodeDelta(type, old, next);
      assert.deepEqual(t.encodeDelta(type, received, next), bytes);
      assert.equal(type.equals(old, next), type.sizeInBits(next, old) === 1 && bytes[0] === 0);
      const [before, kept] = [received, type.snap(received)];
      received = t.decodeDelta(type, before, bytes);
      assert.deepEqual(received, type.snap(next));
      assert.deepEqual(received, sendWhole(type, next));
      assert.deepEqual(before, kept);
      assert.equal(type.sizeInBits(received, next), 1);
      old = next;
    }
  });
});

test("reading into the baseline, or into the value before it, gives the same result", () => {
  forRandomTypes(400, ({ type, value, edit }, random) => {
    let old = value(random);
    let [inPlace, current, spare] = [type.snap(old), type.snap(old), type.initial()];
    for (let tick = 0; tick < 6; tick++) {
      const next = edit(old, random);
      const bytes = t.encodeDelta(type, old, next);
      inPlace = type.read(new BitReader(bytes), inPlace, inPlace);
      [current, spare] = [
        t.decodeDelta(type, current, bytes, tick % 2 && spare !== current ? spare : undefined),
        current,
      ];
      assert.deepEqual(inPlace, type.snap(next));
      assert.deepEqual(current, type.snap(next));
      assert.deepEqual(spare, type.snap(old));
      old = next;
    }
  });
});

test("a delta cut at any byte, or with a byte added, is refused and changes nothing", () => {
  forRandomTypes(200, ({ type, value, edit }, random) => {
    const old = type.snap(value(random));
    const bytes = t.encodeDelta(type, old, edit(old, random));
    const into = type.snap(old);
    const cuts = Array.from(bytes.subarray(0, 40), (_, i) => bytes.subarray(0, bytes.length - 1 - i));
    for (const bad of [...cuts, Uint8Array.of(...bytes, 0)]) {
      assert.throws(() => t.decodeDelta(type, into, bad, into), t.DecodeError);
    }
    assert.deepEqual(into, old);
  });
});

test("damaged bytes give a DecodeError, or a value that fits the type", () => {
  forRandomTypes(400, ({ type, value, edit }, random) => {
    const old = type.snap(value(random));
    const next = edit(old, random);
    const [delta, whole] = [t.encodeDelta(type, old, next), packed(type, next)];
    for (let i = 0; i < 30; i++) {
      let result;
      try {
        result = i % 2
          ? t.decodeDelta(type, old, damage(delta, random))
          : type.unpack(new BitReader(damage(whole, random)));
      } catch (error) {
        if (error instanceof t.DecodeError) continue;
        throw error;
      }
      assert.ok(type.equals(type.snap(result), result));
    }
  });
});

test("a row scatters what it gathered", () => {
  forRandomTypes(400, ({ type, value }, random) => {
    const { gather, scatter, numberCount } = rowOf(type);
    const [numbers, others] = [new Float64Array(numberCount), []];
    const snapped = type.snap(value(random));
    assert.ok(gather(snapped, numbers, others));
    assert.deepEqual(scatter(numbers, others), snapped);
    assert.deepEqual(scatter(numbers, others, type.snap(value(random))), snapped);
  });
});
