// These bytes are the wire format of docs/wire-format-delta.md. A change to them breaks every deployed peer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BitReader } from "@tickpack/bitstream";
import { bytesOf, hex, packed } from "./_testing/trip.ts";
import * as t from "./mod.ts";

// Type, old value, new value, the new value whole, the delta, the fingerprint.
const GOLDEN = [
  [t.int(), 1000, 1003, "c74e00", "13", 0xba2fb4a9],
  [t.int(), 0, 1798773354123, "ff4aa686f15109", "ff954c0de3a312", 0xba2fb4a9],
  [t.int({ min: 0, max: 100 }), 100, 73, "49", "8702", 0xd51cc979],
  [t.float({ step: 0.01 }), 1.5, 1.47, "cb18", "03", 0x5325b5c3],
  [t.float({ min: -1, max: 1, bits: 8 }), 0, 0.25, "9f", "e703", 0x5295b862],
  [t.float32(), 1, -1.25, "0000a0bf", "ff50b53d5b01", 0xcaf87322],
  [t.float64(), 0.1, 0.2, "9a9999999999c93f", "bda06adb35333333", 0x4299f2f9],
  [t.angle({ turn: 360, step: 1 }), 359, 2, "0200", "13", 0xf0092ae3],
  [t.vec3({ step: 0.5, layout: "array" }), [0, 0, 0], [1, 0, -2], "810c", "0319", 0xf3374889],
  [t.quaternion({ bits: 10, layout: "array" }), [0, 0, 0, 1], [0.8, 0, 0.6, 0], "fc07fb7f", "f11fecff01", 0x39a179ea],
  [t.direction({ bits: 8, layout: "array" }), [0, 0, 1], [0, 1, 4], "7f98", "1909", 0x69b2b4c0],
  [t.enum(["a", "b", "c"]), "c", "b", "01", "03", 0xb8c94cc8],
  [t.bigint(), 1n, -(2n ** 40n), "da9ffcffffff03", "b5410900000000", 0x3fc2e276],
  [
    t.string(),
    "the quick brown fox",
    "the quick red fox",
    "1174686520717569636b2072656420666f78",
    "0b47895c1919",
    0xe09c2fdc,
  ],
  [t.bytes(), Uint8Array.of(1), Uint8Array.of(2, 3), "161800", "596000", 0x801ddc3a],
  [t.optional(t.int()), undefined, 5, "4b", "4b", 0x72bb205e],
  [
    t.object({ name: t.string(), on: t.bool(), n: t.int() }),
    { name: "a", on: false, n: 1 },
    { name: "b", on: true, n: 1 },
    "2d400c",
    "2b400c",
    0xe0fafe69,
  ],
  [
    t.union("kind", { a: t.object({}), b: t.object({ n: t.int() }) }),
    { kind: "a" },
    { kind: "b", n: 2 },
    "03",
    "05",
    0x23efa4dc,
  ],
  [t.array(t.int()), [100, 200, 300], [200, 301, 400], "64c3b0f5d9c001", "bfceaeb4eb0c", 0xa2426ec1],
  [t.array(t.string()), ["one"], ["two", "one", "two"], "6480eeeecdc09b5b59", "7b19a0bb7b534500", 0xd755830e],
  [
    t.map(t.int(), t.int()),
    new Map([[1, 10], [2, 20]]),
    new Map([[2, 21], [7, 70], [8, 80]]),
    "248cb2b2586a0101",
    "abcb8ba5165019",
    0x8bf25a4b,
  ],
  [t.set(t.string()), new Set(["b"]), new Set(["c", "a"]), "0e08133006", "ab0584091803", 0x6d9ccab2],
  [t.typedArray(Int16Array), Int16Array.of(1, 2, 3), Int16Array.of(1, 4, 3), "24009000700010", "930b", 0x17718bcc],
  [
    t.any(),
    { a: 1 },
    { a: 2, b: [null, 0.5] },
    "c70161631020661c861f546dbb3e02",
    "2f0162c661f841d5b6eba34b",
    0xce051e38,
  ],
  [t.auto({ n: 0 }, { step: 0.1 }), { n: 1 }, { n: 1.2 }, "1b01", "0b", 0x9df4982f],
];

/** The bytes in the middle of a larger, dirty buffer. */
function embedded(text) {
  const bytes = text.match(/../g).map((pair) => parseInt(pair, 16));
  return Uint8Array.of(255, 255, 255, ...bytes, 255).subarray(3, -1);
}

test("values give the golden bytes and fingerprints", () => {
  for (const [type, old, value, ...expected] of GOLDEN) {
    assert.deepEqual([hex(packed(type, value)), hex(t.encodeDelta(type, old, value)), type.fingerprint], expected);
  }
});

test("the golden bytes give the values", () => {
  for (const [type, old, value, whole, delta] of GOLDEN) {
    assert.deepEqual(type.unpack(new BitReader(embedded(whole))), type.snap(value));
    assert.deepEqual(t.decodeDelta(type, type.snap(old), embedded(delta)), type.snap(value));
  }
});

test("the specification's worked example holds bit for bit", () => {
  const type = t.map(t.int(), t.object({ x: t.int(), on: t.bool() }));
  const old = new Map([1, 2, 3].map((id) => [id, { x: 10, on: false }]));
  const bits = "1 0 010 11 010 010".replaceAll(" ", "");
  const expected = bytesOf((writer) => [...bits].forEach((bit) => writer.writeBool(bit === "1")));
  assert.deepEqual(t.encodeDelta(type, old, new Map(old).set(2, { x: 11, on: true })), expected);
});
