import assert from "node:assert/strict";
import { test } from "node:test";
import { hex, readerOf, written } from "./_testing/bytes.ts";
import { BitReader, BitWriter } from "./mod.ts";

// Method, value, further arguments, bytes.
const GOLDEN = [
  ["Bits", 0, [0], ""],
  ["Bits", 5, [3], "05"],
  ["Bits", 0x1234, [13], "3412"],
  ["Bits", 2 ** 31, [32], "00000080"],
  ["Bits", 2 ** 32 - 1, [32], "ffffffff"],
  ["Bool", true, [], "01"],
  ["Signed", -1, [1], "01"],
  ["Signed", -3, [4], "0d"],
  ["Signed", -(2 ** 31), [32], "00000080"],
  ["Signed", 2 ** 31 - 1, [32], "ffffff7f"],
  ["Bounded", 7, [7, 7], ""],
  ["Bounded", -2, [-5, 5], "03"],
  ["Bounded", 16777215, [0, 16777215], "ffffff"],
  ["Bounded", 2 ** 31 - 1, [-(2 ** 31), 2 ** 31 - 1], "ffffffff"],
  ["Bounded", 1798761600123, [1798761600000, 1798761600255], "7b"],
  ["VarUint", 0, [], "00"],
  ["VarUint", 127, [], "7f"],
  ["VarUint", 128, [], "8001"],
  ["VarUint", 2 ** 28 - 1, [], "ffffff7f"],
  ["VarUint", 2 ** 32 - 1, [], "ffffffff0f"],
  ["VarInt", -1, [], "01"],
  ["VarInt", 64, [], "8001"],
  ["VarInt", -(2 ** 31), [], "ffffffff0f"],
  ["BigUint64", 0xf102030405060708n, [], "08070605040302f1"],
  ["BigInt64", -2n, [], "feffffffffffffff"],
  ["Float16", 1.5, [], "003e"],
  ["Float16", -0, [], "0080"],
  ["Float16", NaN, [], "007e"],
  ["Float16", -Infinity, [], "00fc"],
  ["Float32", 1, [], "0000803f"],
  ["Float32", -0, [], "00000080"],
  ["Float32", NaN, [], "0000c07f"],
  ["Float32", Infinity, [], "0000807f"],
  ["Float64", 0.1, [], "9a9999999999b93f"],
  ["Float64", -0, [], "0000000000000080"],
  ["Float64", NaN, [], "000000000000f87f"],
  ["Float64", -Infinity, [], "000000000000f0ff"],
  ["String", "", [], "00"],
  ["String", "hi", [], "026869"],
  ["String", "a\u{1F600}", [], "0561f09f9880"],
  ["String", "\ufeffa", [], "04efbbbf61"],
];

test("every value has its golden bytes, both ways", () => {
  for (const [kind, value, rest, bytes] of GOLDEN) {
    assert.equal(hex(written((writer) => writer[`write${kind}`](value, ...rest))), bytes, `${kind} ${value}`);
    const reader = readerOf(bytes);
    assert.equal(reader[`read${kind}`](...rest), value);
    reader.expectEnd();
  }
});

test("a dirty buffer gives the same bytes, and nothing around it changes", () => {
  for (const [kind, value, rest, bytes] of GOLDEN) {
    for (let spare = 0; spare < 7; spare++) {
      const memory = new Uint8Array(24).fill(0xff);
      const size = bytes.length / 2 + spare;
      const writer = new BitWriter(new DataView(memory.buffer, 4, size));
      writer[`write${kind}`](value, ...rest);
      assert.equal(hex(writer.finish()), bytes);
      assert.equal(writer.finish().buffer, memory.buffer);
      assert.ok([...memory.subarray(0, 4), ...memory.subarray(4 + size)].every((byte) => byte === 0xff));
    }
  }
});

test("a value that outruns the caller's buffer is refused whole", () => {
  for (const [kind, value, rest, bytes] of GOLDEN.filter((row) => row[3])) {
    const writer = new BitWriter(new Uint8Array(bytes.length / 2));
    writer.writeBits(0xab, 8);
    assert.throws(() => writer[`write${kind}`](value, ...rest), /RangeError: Expected a buffer of/);
    assert.equal(hex(writer.finish()), "ab");
  }
  const writer = new BitWriter(new Uint8Array(50));
  assert.throws(() => writer.writeBytes(new Uint8Array(51)), RangeError);
  assert.throws(() => writer.writeString("x".repeat(50)), RangeError);
  assert.equal(writer.bitLength, 0);
});

test("a value that does not fit is refused, and the writer is as it was", () => {
  const calls = {
    writeBits: [[8, 3], [1, 0], [-1, 32], [-1, 31], [2 ** 32, 32], [0.5, 8], [NaN, 8], ["1", 8], [1n, 8], [0, 33], [0]],
    writeBool: [[1], [undefined]],
    writeSigned: [[8, 4], [-9, 4], [0, 0], [2 ** 31, 32]],
    writeBounded: [[11, 0, 10], [-1, 0, 10], [0, 1, 0], [0, 0, 2 ** 32], [1, 0.5, 2], [2 ** 53, 2 ** 53, 2 ** 53]],
    writeVarUint: [[-1], [2 ** 32], [null]],
    writeVarInt: [[2 ** 31], [1.5]],
    writeBigUint64: [[-1n], [2n ** 64n], [1]],
    writeBigInt64: [[2n ** 63n], [1]],
    writeFloat16: [[65520], [-1e6], ["1"]],
    writeFloat32: [[3.4028235677973366e38], [undefined]],
    writeFloat64: [[null], [1n]],
    writeBytes: [[[1, 2]], ["ab"]],
    writeString: [[1], [Symbol("s")]],
    rewind: [[4], [-1]],
    patchBit: [[3, true], [-1, true]],
    reset: [[null], [16]],
  };
  const writer = new BitWriter();
  writer.writeBits(5, 3);
  for (const [method, argumentLists] of Object.entries(calls)) {
    for (const args of argumentLists) {
      assert.throws(() => writer[method](...args), RangeError, method);
      assert.deepEqual([writer.bitLength, hex(writer.finish())], [3, "05"]);
    }
  }
  assert.throws(() => writer.writeBits(8, 3), { message: "Expected an integer from 0 to 7, got number 8" });
});

test("26 to 32 bits are exact at every bit offset", () => {
  for (let count = 26; count <= 32; count++) {
    for (let offset = 0; offset < 8; offset++) {
      for (const value of [2 ** count - 1, 2 ** (count - 1) + 1]) {
        for (const writer of [new BitWriter(), new BitWriter(new Uint8Array(16))]) {
          writer.writeBits(0, offset);
          writer.writeBits(value, count);
          writer.writeBits(2, 2);
          const reader = new BitReader(writer.finish());
          assert.deepEqual([offset, count, 2].map((bits) => reader.readBits(bits)), [0, value, 2]);
        }
      }
    }
  }
});

test("the writer grows in the middle of a 64-bit value", () => {
  for (let before = 50 * 8; before < 140 * 8; before += 3) {
    const writer = new BitWriter();
    for (let i = 0; i < before; i++) writer.writeBool(true);
    writer.writeBigUint64(0x8123456789abcdefn);
    const reader = new BitReader(writer.finish());
    for (let i = 0; i < before; i++) assert.ok(reader.readBool());
    assert.equal(reader.readBigUint64(), 0x8123456789abcdefn);
  }
});

test("a lone surrogate becomes U+FFFD at any length, and the next value is intact", () => {
  for (const length of [0, 3, 12, 32, 200, 20000]) {
    const writer = new BitWriter();
    writer.writeString("h".repeat(length) + "\ud83d");
    writer.writeVarUint(300);
    const reader = new BitReader(writer.finish());
    assert.deepEqual([reader.readString(), reader.readVarUint()], ["h".repeat(length) + "\ufffd", 300]);
  }
});

test("every NaN is written as the same bits", () => {
  const odd = readerOf("010000000000f8ff").readFloat64();
  assert.equal(hex(written((writer) => writer.writeFloat64(odd))), "000000000000f87f");
  assert.equal(hex(written((writer) => writer.writeFloat32(odd))), "0000c07f");
});

test("float16 keeps every value, and rounds to the nearest with ties to even", () => {
  const bitsOf = (value) => new BitReader(written((writer) => writer.writeFloat16(value))).readBits(16);
  const valueOf = (bits) => new BitReader(Uint8Array.of(bits, bits >> 8)).readFloat16();
  assert.deepEqual([1, 0x400, 0x3c00, 0x7bff].map(valueOf), [1 / 16777216, 1 / 16384, 1, 65504]);
  for (let bits = 0; bits < 0x7bff; bits++) {
    const middle = (valueOf(bits) + valueOf(bits + 1)) / 2;
    assert.equal(bitsOf(valueOf(bits)), bits);
    assert.equal(bitsOf(-valueOf(bits)), bits | 0x8000);
    assert.equal(bitsOf(middle), bits + (bits & 1));
    assert.equal(bitsOf(middle * (1 - 1e-15)), bits);
    assert.equal(bitsOf(middle * (1 + 1e-15)), bits + 1);
  }
  assert.equal(bitsOf(65519.99), 0x7bff);
});

test("finish() gives bytes that later writes never change", () => {
  for (const size of [1, 100]) {
    const writer = new BitWriter();
    writer.writeBytes(new Uint8Array(size).fill(7));
    const bytes = writer.finish();
    writer.reset();
    writer.writeBytes(new Uint8Array(size));
    assert.deepEqual(bytes, new Uint8Array(size).fill(7));
    assert.equal(bytes.buffer.byteLength, size);
  }
});

test("reset() keeps the caller's buffer until it is given another", () => {
  const [first, second] = [new Uint8Array(1), new Uint8Array(1)];
  const writer = new BitWriter(first);
  writer.writeBits(1, 8);
  writer.reset();
  writer.writeBits(2, 8);
  writer.reset(second);
  writer.writeBits(3, 8);
  assert.deepEqual([first[0], second[0]], [2, 3]);
});

test("a refusal runs none of the value's own code", () => {
  assert.throws(() => new BitWriter().writeBits(Object.create(null), 3), {
    name: "RangeError",
    message: /got object$/,
  });
});
