import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { hex, readerOf } from "./_testing/bytes.ts";
import { BitReader, DecodeError } from "./mod.ts";

test("bad bytes are refused with a reason and an offset", () => {
  const rows = [
    ["", (r) => r.readBool(), "too-short", 0],
    ["ff", (r) => [r.readBits(3), r.readBits(6)], "too-short", 3],
    ["ff", (r) => r.skip(2 ** 32), "too-short", 0],
    ["00000000000000", (r) => r.readFloat64(), "too-short", 32],
    ["ff", (r) => [r.skip(1), r.readBounded(0, 100)], "out-of-range", 1],
    ["ffffffffff", (r) => r.readVarUint(), "malformed", 0],
    ["ffffffff10", (r) => r.readVarInt(), "malformed", 0],
    ["8000", (r) => r.readVarUint(), "malformed", 0],
    ["80", (r) => r.readVarUint(), "too-short", 8],
    ["ffffffff07", (r) => r.readString(), "too-short", 40],
    ["", (r) => r.readBytes(2147483647), "too-short", 0],
    ["0261", (r) => r.readString(), "too-short", 16],
    ["0261ff", (r) => r.readString(), "malformed", 0],
    ["02c080", (r) => r.readString(), "malformed", 0],
    ["03eda0bd", (r) => r.readString(), "malformed", 0],
    ["02f09f", (r) => r.readString(), "malformed", 0],
    ["81", (r) => [r.skip(1), r.align()], "malformed", 1],
    ["81", (r) => [r.skip(1), r.expectEnd()], "leftover", 1],
    ["0100", (r) => [r.skip(8), r.expectEnd()], "leftover", 8],
  ];
  for (const [bytes, read, reason, bitOffset] of rows) {
    assert.throws(() => read(readerOf(bytes)), { name: "DecodeError", reason, bitOffset, path: [] }, bytes);
  }
});

test("a refused string does not disturb the next one", () => {
  assert.throws(() => readerOf("02f09f").readString(), DecodeError);
  assert.equal(readerOf("02c3a9").readString(), "é");
});

test("what is not bytes is refused", () => {
  for (const input of [undefined, null, "01", 1, [1], { length: 1 }, { [Symbol.toStringTag]: "ArrayBuffer" }]) {
    assert.throws(() => new BitReader(input), { reason: "not-bytes" });
  }
});

test("a bad argument is the caller's error, not a DecodeError", () => {
  const reader = readerOf("0000000000000000");
  for (const count of [-1, 1.5, NaN, undefined]) {
    for (const method of ["readBits", "peekBits", "readSigned", "readBytes", "skip"]) {
      assert.throws(() => reader[method](count), RangeError);
    }
  }
  assert.throws(() => reader.readBits(33), RangeError);
  assert.equal(reader.position, 0);
});

test("only a view's own bytes are read", () => {
  const memory = new Uint8Array(16).fill(0xff);
  memory.set([1, 2, 3, 4, 5, 6, 7, 8], 4);
  const { buffer } = memory;
  const shared = new SharedArrayBuffer(8);
  new Uint8Array(shared).set(memory.subarray(4, 12));
  const views = [Buffer.from(buffer, 4, 8), new DataView(buffer, 4, 8), new Int32Array(buffer, 4, 2)];
  for (const source of [...views, buffer.slice(4, 12), shared]) {
    const reader = new BitReader(source);
    assert.equal(hex(reader.readBytes(7)), "01020304050607");
    assert.equal(reader.peekBits(32), 8);
    assert.throws(() => reader.readBits(9), DecodeError);
  }
});

test("readBytes() copies, also from a Buffer", () => {
  for (const size of [4, 400]) {
    const source = Buffer.alloc(size, 1);
    const copy = new BitReader(source).readBytes(size);
    source.fill(2);
    assert.deepEqual(copy, new Uint8Array(size).fill(1));
  }
});

test("reset() starts on new bytes", () => {
  const reader = readerOf("ff");
  reader.skip(5);
  assert.deepEqual([reader.position, reader.bitsLeft], [5, 3]);
  reader.reset(Uint8Array.of(2, 1));
  assert.equal(reader.readBits(16), 258);
});
