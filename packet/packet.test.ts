import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { assertRefused, counter, hex, percent, point, unhex } from "./_testing/packers.ts";
import { definePacket } from "./mod.ts";

const Point = definePacket({ versions: { 1: point } });
const POINT = "01" + "0000803f" + "00000040" + "00004040";
const fail = () => assert.fail("boom");

test("a point is 13 bytes, the version first", () => {
  assert.equal(hex(Point.encode({ x: 1, y: 2, z: 3 })), POINT);
  assert.deepEqual(Point.decode(unhex(POINT)), { x: 1, y: 2, z: 3 });
});

test("decode() takes a buffer or any view, and works as a bare callback", () => {
  const { buffer } = unhex(`ffffffff${POINT}ffff`);
  const inputs = [buffer.slice(4, 17), new DataView(buffer, 4, 13), Buffer.from(buffer, 4, 13)];
  assert.deepEqual(inputs.map(Point.decode), Array(3).fill({ x: 1, y: 2, z: 3 }));
});

test("encode() fills a caller's dirty buffer and nothing around it", () => {
  const memory = new Uint8Array(21).fill(0xff);
  const bytes = Point.encode({ x: 1, y: 2, z: 3 }, { into: memory.subarray(4, 17) });
  assert.equal(bytes.buffer, memory.buffer);
  Point.encode({ x: 9, y: 9, z: 9 });
  assert.equal(hex(memory), `ffffffff${POINT}ffffffff`);
  assert.throws(() => Point.encode({ x: 1, y: 2, z: 3 }, { into: new Uint8Array(12) }), RangeError);
});

test("a packet is not changed by later ones, by a failed one, or by one encoded within it", () => {
  const first = Point.encode({ x: 1, y: 2, z: 3 });
  assert.throws(() => Point.encode({ x: 4, y: 5 }), RangeError);
  const Outer = definePacket({
    versions: { 7: { pack: (writer, value) => writer.writeBytes(Point.encode(value)), unpack: fail } },
  });
  assert.equal(hex(Outer.encode({ x: 1, y: 2, z: 3 })), "07" + POINT);
  assert.equal(hex(first), POINT);
});

test("old versions upgrade step by step, and unknown ones are skipped", () => {
  const Chain = definePacket({
    versions: { 255: point, 2: percent, 10: counter },
    upgrades: { 2: (n) => n * 10, 10: (x) => ({ x, y: 0, z: 0 }) },
  });
  assert.equal(Chain.encode({ x: 1, y: 2, z: 3 })[0], 255);
  assert.equal(hex(Chain.encode(5, { version: 2 })), "0205");
  assert.deepEqual(Chain.inspect(unhex("0205")), {
    ok: true,
    value: { x: 50, y: 0, z: 0 },
    sent: 5,
    version: 2,
    skippedEntries: 0,
    bitOffset: 15,
  });
  assert.deepEqual(Chain.decode(Chain.encode(5, { version: 10 })), { x: 5, y: 0, z: 0 });
  assertRefused(Chain.inspect(unhex("0305")), "unknown-version", 0);
  for (const version of [3, "length"]) assert.throws(() => Chain.encode(5, { version }), /the packet has 2, 10, 255/);
});

test("a bad definition fails when it is built", () => {
  const rows = [
    [{}, /at least one version/],
    [{ versions: { 0: point } }, /version 0 is not/],
    [{ versions: { 256: point } }, /version 256 is not/],
    [{ versions: { 1.5: point } }, /version 1.5 is not/],
    [{ versions: { 1: {} } }, /must be a packer/],
    [{ versions: { 1: point, 3: point } }, /upgrades\[1\] must be a function from version 1 to version 3/],
    [{ versions: { 1: point, 2: point }, upgrades: { 2: fail } }, /upgrades\[2\] is never used/],
    [{ versions: { 1: point }, maxBytes: NaN }, /maxBytes is NaN/],
    [{ versions: { 1: point }, check: fail }, /check is not one of/],
  ];
  for (const [definition, message] of rows) assert.throws(() => definePacket(definition), message);
});

test("what is not bytes is refused quietly", () => {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const detached = new ArrayBuffer(13);
  structuredClone(detached, { transfer: [detached] });
  const posers = [proxy, detached, Object.create(Uint8Array.prototype), new Proxy(unhex(POINT), {})];
  for (const input of [undefined, null, POINT, 13, Symbol("s"), [...unhex(POINT)], {}, ...posers]) {
    assert.equal(Point.decode(input), undefined);
    assertRefused(Point.inspect(input), "not-bytes", 0);
  }
});

test("each fault has its reason and offset, and is counted", () => {
  const Percent = definePacket({ versions: { 1: percent }, maxBytes: 3 });
  assertRefused(Percent.inspect(unhex("")), "too-short", 0);
  assertRefused(Percent.inspect(unhex("01")), "too-short", 8);
  assertRefused(Percent.inspect(unhex("0165")), "out-of-range", 8);
  assertRefused(Percent.inspect(unhex("0181")), "leftover", 15);
  assertRefused(Percent.inspect(unhex("010100")), "leftover", 15);
  assert.equal(Percent.decode(unhex("01010000")), undefined);
  assert.equal(Percent.decode(unhex("0164")), 100);
  assert.equal(Percent.counters.accepted, 1);
  assert.deepEqual(Percent.counters.refused, { "too-short": 2, "out-of-range": 1, leftover: 2, "over-limit": 1 });
  assertRefused(Percent.counters.lastRefusal, "over-limit", 0);
});

test("a packet that the receiver would find too large is refused by the sender", () => {
  assert.equal(definePacket({ versions: { 1: point }, maxBytes: 13 }).encode({ x: 1, y: 2, z: 3 }).length, 13);
  const Small = definePacket({ versions: { 1: point }, maxBytes: 12 });
  assert.throws(() => Small.encode({ x: 1, y: 2, z: 3 }), /Cannot encode 13 bytes.*maxBytes/);
});

test("an error in a packer or an upgrade is a refusal that keeps the error", () => {
  const Broken = definePacket({
    versions: { 1: percent, 2: { pack() {}, unpack: fail } },
    upgrades: { 1: fail },
  });
  for (const [bytes, bitOffset] of [["0101", 15], ["02", 8]]) {
    const outcome = Broken.inspect(unhex(bytes));
    assertRefused(outcome, "threw", bitOffset);
    assert.equal(outcome.cause.message, "boom");
  }
});

test("apply() updates a target that exists, and counts one that does not", () => {
  const Hit = definePacket({ versions: { 1: percent } });
  const targets = new Map([[7, { hits: 0 }]]);
  const hit = (bytes) => Hit.apply(bytes, (id) => targets.get(id), (target) => target.hits++);
  assert.deepEqual([hit(Hit.encode(7)), hit(Hit.encode(8)), hit(null)], [true, false, false]);
  assert.equal(targets.get(7).hits, 1);
  assert.deepEqual([Hit.counters.accepted, Hit.counters.refused], [1, { "missing-target": 1, "not-bytes": 1 }]);
  assert.throws(() => Hit.apply(Hit.encode(7), () => 0, fail), /boom/);
});

test("the checksum is the CRC-32 of gzip, at any length", () => {
  const raw = { pack: (writer, bytes) => writer.writeBytes(bytes), unpack: fail };
  const Raw = definePacket({ versions: { 1: raw }, checksum: true });
  for (let length = 0; length < 300; length += 7) {
    const bytes = Raw.encode(Uint8Array.from({ length }, (_, i) => i * 37));
    assert.equal(hex(bytes.subarray(-4)), hex(gzipSync(bytes.subarray(0, -4)).subarray(-8, -4)));
  }
});

test("a checksum catches every flipped bit, and is never read as part of the value", () => {
  const Checked = definePacket({ versions: { 1: percent }, checksum: true });
  assert.equal(hex(Checked.encode(100)), "0164ff861d12");
  assert.equal(hex(Checked.encode(100, { into: new Uint8Array(20).fill(0xff) })), "0164ff861d12");
  assert.equal(Checked.decode(Checked.encode(100)), 100);
  for (let bit = 0; bit < 48; bit++) {
    const bytes = Checked.encode(100);
    bytes[bit >> 3] ^= 1 << bit % 8;
    assert.equal(Checked.decode(bytes), undefined);
  }
  assert.equal(Checked.counters.refused["bad-checksum"], 40);
  const Empty = definePacket({ versions: { 1: { pack() {}, unpack() {} } }, checksum: true });
  assertRefused(Checked.inspect(Empty.encode()), "too-short", 8);
  assertRefused(Empty.inspect(Checked.encode(0)), "leftover", 8);
});

test("a delta is read against its own baseline and no other", () => {
  const Count = definePacket({ versions: { 3: counter } });
  const delta = Count.encode(1001, { baseline: 1000 });
  assert.equal(hex(delta), "0003" + "71ca5e50" + "02");
  assert.equal(Count.decode(delta, { baseline: 1000 }), 1001);
  assertRefused(Count.inspect(delta), "no-baseline", 16);
  assertRefused(Count.inspect(delta, { baseline: 999 }), "wrong-baseline", 16);
  assertRefused(Count.inspect(delta, { baseline: "1000" }), "wrong-baseline", 16);
  assert.equal(Count.decode(Count.encode(5), { baseline: 999 }), 5);
  assert.equal(Count.decode(Count.encode(5, { baseline: 0 }), { baseline: 0 }), 5);
});

test("a plain packer has no deltas", () => {
  const Percent = definePacket({ versions: { 3: percent } });
  assert.throws(() => Percent.encode(1, { baseline: 0 }), /version 3 has no write and read/);
  assertRefused(Percent.inspect(unhex("00030000000002"), { baseline: 0 }), "malformed", 16);
});

test("an old sender's delta needs the value as it was sent, not as it was upgraded", () => {
  const Old = definePacket({ versions: { 1: counter } });
  const New = definePacket({ versions: { 1: counter, 2: counter }, upgrades: { 1: (metres) => metres * 100 } });
  const { value, sent } = New.inspect(Old.encode(3));
  const delta = Old.encode(4, { baseline: 3 });
  assertRefused(New.inspect(delta, { baseline: value }), "wrong-baseline");
  assert.equal(New.decode(delta, { baseline: sent }), 400);
  assertRefused(Old.inspect(New.encode(4, { baseline: 3 }), { baseline: 3 }), "unknown-version", 8);
});
