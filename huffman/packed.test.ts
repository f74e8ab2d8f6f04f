import assert from "node:assert/strict";
import { test } from "node:test";
import { BitReader, BitWriter, DecodeError } from "@tickpack/bitstream";
import fc from "fast-check";
import { bitsOf, FIRST_VALUES, readerOf } from "./_testing/bits.ts";
import * as huffman from "./mod.ts";

const { defaultModel, trainModel } = huffman;
const zeros = (count) => "0".repeat(count);

// Call, value and baseline, bits in stream order.
const GOLDEN = [
  ["Uint", [0], "00"],
  ["Uint", [1], "010"],
  ["Uint", [3], "011 1"],
  ["Uint", [12], "1010 001"],
  ["Uint", [123], "11010 11011000"],
  ["Uint", [153392480], "111111" + zeros(32)],
  ["Int", [-1], "010"],
  ["Int", [2], "100 00"],
  ["BigUint", [0x100000003n], "011 1 010"],
  ["BigInt", [-1n], "010 00"],
  ["IntDelta", [6, 5], "010"],
  ["IntDelta", [2 ** 31 - 1, -(2 ** 31)], "011 0"],
  ["UintDelta", [0, 2 ** 32 - 1], "010"],
  ["BigUintDelta", [2n ** 64n - 1n, 0n], "011 0 00"],
  ["BigIntDelta", [-(2n ** 63n), 2n ** 63n - 1n], "010 00"],
  ["Float32Delta", [1.5, 1.5], "0"],
  ["Float32Delta", [NaN, NaN], "0"],
  ["Float32Delta", [2, 1], `1 ${zeros(30)}10`],
  ["Float32Delta", [-0, 0], `1 ${zeros(31)}1`],
  ["Float64Delta", [NaN, NaN], "0"],
  ["Float64Delta", [-0, 0], `1 ${zeros(63)}1`],
];

test("every call has its golden bits, both ways", () => {
  for (const [call, [value, ...baseline], bits] of GOLDEN) {
    const written = bitsOf((writer) => huffman[`writePacked${call}`](writer, value, ...baseline));
    assert.equal(written, bits.replaceAll(" ", ""), `${call} ${value}`);
    assert.equal(huffman[`readPacked${call}`](readerOf(bits), ...baseline), value);
  }
});

test("each bucket has its size, from its first value to its last", () => {
  const sizes = [2, 3, 4, 5, 7, 8, 10, 13, 15, 17, 21, 24, 27, 30, 33, 38];
  FIRST_VALUES.forEach((first, bucket) => {
    for (const value of [first, (FIRST_VALUES[bucket + 1] ?? 2 ** 32) - 1]) {
      const bits = bitsOf((writer) => defaultModel.write(writer, value));
      assert.deepEqual([defaultModel.sizeInBits(value), bits.length], [sizes[bucket], sizes[bucket]]);
      assert.equal(defaultModel.read(readerOf(bits)), value);
    }
  });
});

const models = fc.array(fc.nat(40).map((shift) => 0xffffffff >>> shift)).map((samples) => trainModel(samples));
const VALUES = {
  Uint: fc.tuple(fc.integer(), fc.nat(31)).map(([value, shift]) => value >>> shift),
  Int: fc.tuple(fc.integer(), fc.nat(31)).map(([value, shift]) => value >> shift),
  BigUint: fc.bigInt(0n, 2n ** 64n - 1n),
  BigInt: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  Float32: fc.float(),
  Float64: fc.double(),
};
const calls = fc.oneof(
  ...Object.entries(VALUES).flatMap(([name, values]) => [
    fc.tuple(fc.constant(`${name}Delta`), values, values),
    ...name.startsWith("Float") ? [] : [fc.tuple(fc.constant(name), values)],
  ]),
);

test("any calls read back under any model, and any cut is refused", () => {
  fc.assert(
    fc.property(models, fc.array(calls, { minLength: 1 }), fc.nat(), (model, calls, cut) => {
      const writer = new BitWriter();
      for (const [call, ...args] of calls) huffman[`writePacked${call}`](writer, ...args, model);
      const bytes = writer.finish();
      const readAll = (reader) => {
        for (const [call, value, ...baseline] of calls) {
          assert.equal(huffman[`readPacked${call}`](reader, ...baseline, model), value);
        }
        reader.expectEnd();
      };
      readAll(new BitReader(bytes));
      assert.throws(() => readAll(new BitReader(bytes.slice(0, cut % bytes.length))), DecodeError);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("random bytes give a DecodeError, or values that have those very bits", () => {
  fc.assert(
    fc.property(models, fc.uint8Array({ maxLength: 40, size: "max" }), (model, bytes) => {
      const [reader, writer] = [new BitReader(bytes), new BitWriter()];
      assert.throws(() => {
        while (true) model.write(writer, model.read(reader));
      }, DecodeError);
      const whole = writer.bitLength >> 3;
      assert.deepEqual(writer.finish().slice(0, whole), bytes.slice(0, whole));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a value above 32 bits in the last bucket is refused, not wrapped", () => {
  assert.throws(() => defaultModel.read(readerOf("1".repeat(38))), { reason: "out-of-range", bitOffset: 0 });
});

test("a value or baseline that does not fit is refused, and the writer is as it was", () => {
  const rows = {
    Uint: [[-1], [2 ** 32], [0.5], [NaN], ["1"], [1n]],
    Int: [[2 ** 31], [undefined]],
    BigUint: [[-1n], [2n ** 64n], [1]],
    BigInt: [[2n ** 63n]],
    UintDelta: [[-1, 0], [0, -1]],
    IntDelta: [[0.5, 0.5], [0]],
    BigUintDelta: [[0n, -1n]],
    BigIntDelta: [[2n ** 63n, 2n ** 63n]],
    Float32Delta: [[1e39, 0], [1e39, Infinity], ["1", 1], [1]],
    Float64Delta: [[null, 0], [undefined, undefined]],
  };
  const writer = new BitWriter();
  for (const [call, argumentLists] of Object.entries(rows)) {
    for (const args of argumentLists) assert.throws(() => huffman[`writePacked${call}`](writer, ...args), RangeError);
  }
  assert.equal(writer.bitLength, 0);
  assert.throws(() => defaultModel.sizeInBits(-1), RangeError);
});

test("a value that outruns the caller's buffer is refused whole", () => {
  for (const [call, ...args] of [["Uint", 2 ** 31], ["BigUint", 2n ** 60n], ["Float32Delta", 1, 0]]) {
    const writer = new BitWriter(new Uint8Array(4));
    assert.throws(() => huffman[`writePacked${call}`](writer, ...args), RangeError);
    assert.equal(writer.bitLength, 0);
  }
});

test("a float32 delta compares what the reader will hold", () => {
  assert.equal(bitsOf((writer) => huffman.writePackedFloat32Delta(writer, 0.1, Math.fround(0.1))), "0");
  assert.equal(huffman.readPackedFloat32Delta(readerOf("0"), 0.1), Math.fround(0.1));
});

test("a refusal runs none of the value's own code", () => {
  assert.throws(() => defaultModel.sizeInBits(Object.create(null)), { name: "RangeError", message: /got object$/ });
});
