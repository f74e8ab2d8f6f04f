import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { BitReader, BitWriter, DecodeError } from "./mod.ts";

const runs = { seed: 1, numRuns: 300 };
const uint32 = fc.integer({ min: 0, max: 2 ** 32 - 1 });
const call = (kind, values) => values.map((value) => ({ kind, value, args: [] }));
const bits = fc.tuple(uint32, fc.nat(32)).map(([n, count]) => ({ kind: "Bits", value: n % 2 ** count, args: [count] }));
const calls = fc.array(
  fc.oneof(
    bits,
    fc.tuple(fc.integer(), fc.nat(31)).map(([n, cut]) => ({ kind: "Signed", value: n >> cut, args: [32 - cut] })),
    fc.tuple(fc.integer(), fc.nat(), fc.nat())
      .map(([value, below, above]) => ({ kind: "Bounded", value, args: [value - below, value + above] })),
    fc.uint8Array({ maxLength: 150, size: "max" }).map((value) => ({ kind: "Bytes", value, args: [value.length] })),
    call("Bool", fc.boolean()),
    call("VarUint", uint32),
    call("VarInt", fc.integer()),
    call("BigInt64", fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)),
    call("Float32", fc.float()),
    call("Float64", fc.double()),
    call("String", fc.string({ maxLength: 50, size: "max" })),
    call("String", fc.string({ unit: "binary" })),
  ),
  { maxLength: 30, size: "max" },
);

test("any calls read back, and any cut is refused", () => {
  fc.assert(
    fc.property(calls, fc.nat(), (calls, cut) => {
      const writer = new BitWriter();
      for (const { kind, value, args } of calls) writer[`write${kind}`](value, ...args);
      const bytes = writer.finish();
      const readAll = (reader) => {
        for (const { kind, value, args } of calls) assert.deepEqual(reader[`read${kind}`](...args), value);
        assert.equal(reader.position, writer.bitLength);
        reader.expectEnd();
      };
      readAll(new BitReader(bytes));
      if (bytes.length) assert.throws(() => readAll(new BitReader(bytes.slice(0, cut % bytes.length))), DecodeError);
    }),
    runs,
  );
});

test("random bytes give values or a DecodeError", () => {
  fc.assert(
    fc.property(calls, fc.uint8Array({ maxLength: 200, size: "max" }), (calls, bytes) => {
      const reader = new BitReader(bytes);
      for (const { kind, value, args } of calls) {
        try {
          assert.equal(typeof reader[`read${kind}`](...args), typeof value);
        } catch (error) {
          assert.ok(error instanceof DecodeError, error);
        }
        assert.ok(reader.bitsLeft >= 0);
      }
    }),
    runs,
  );
});

test("writes, rewinds, patches and alignment agree with a plain list of bits", () => {
  const steps = fc.array(fc.tuple(fc.nat(19), bits, fc.nat()), { maxLength: 120, size: "max" });
  fc.assert(
    fc.property(steps, fc.boolean(), (steps, dirty) => {
      const writer = new BitWriter(dirty ? new Uint8Array(500).fill(0xff) : undefined);
      const list = [];
      for (const [action, { value, args: [count] }, at] of steps) {
        if (action === 0) {
          writer.rewind(list.length = Math.max(0, list.length - at % 70));
        } else if (action === 1 && list.length) {
          writer.patchBit(at % list.length, Boolean(list[at % list.length] = value & 1));
        } else if (action === 2) {
          writer.align();
          while (list.length % 8) list.push(0);
        } else {
          writer.writeBits(value, count);
          for (let i = 0; i < count; i++) list.push(value >>> i & 1);
        }
        assert.equal(writer.bitLength, list.length);
      }
      const expected = new Uint8Array(Math.ceil(list.length / 8));
      list.forEach((bit, i) => expected[i >> 3] |= bit << i % 8);
      assert.deepEqual(writer.finish(), expected);
    }),
    runs,
  );
});
