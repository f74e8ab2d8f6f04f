import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import fc from "fast-check";
import { allowlist, defineLink, definePacket } from "./mod.ts";

const runs = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) };
const number = fc.double({ min: -100, max: 100, noNaN: true });

// Each is a type and its values.
const { kind: kinds } = fc.letrec((tie) => ({
  kind: fc.oneof({ maxDepth: 3 }, tie("leaf"), tie("container")),
  leaf: fc.constantFrom(
    [t.bool(), fc.boolean()],
    [t.int(), fc.integer()],
    [t.int({ min: 0, max: 100 }), fc.nat(100)],
    [t.float({ step: 0.01 }), number],
    [t.float64(), fc.double()],
    [t.vec3({ step: 0.1 }), fc.record({ x: number, y: number, z: number })],
    [t.string(), fc.string({ unit: "binary" })],
    [t.any(), fc.jsonValue({ maxDepth: 2 })],
  ),
  container: fc.tuple(fc.nat(3), tie("kind"), tie("kind")).map(([choice, [a, as], [b, bs]]) =>
    [
      [t.object({ a, b }), fc.record({ a: as, b: bs })],
      [t.array(a), fc.array(as, { maxLength: 4 })],
      [t.nullable(t.object({ a })), fc.option(fc.record({ a: as }))],
      [t.map(t.int(), a), fc.array(fc.tuple(fc.nat(6), as), { maxLength: 4 }).map((entries) => new Map(entries))],
    ][choice]
  ),
}));

const exchanges = fc.tuple(kinds, fc.boolean(), fc.boolean(), fc.constantFrom(1, 2)).chain((
  [[type, values], checksum, isDelta, version],
) =>
  fc.tuple(values, values, values).map(([old, value, other]) => {
    const versions = { 1: t.object({ value: type }), 2: t.object({ value: type, tags: t.array(t.int()) }) };
    const packet = definePacket({ versions, upgrades: { 1: (v1) => ({ ...v1, tags: [] }) }, checksum });
    const link = defineLink({ it: { id: 1, packet: packet.guard({ tags: allowlist([]) }) } });
    const wrap = (value) => ({ value, tags: [1] });
    const bytes = link.encode("it", wrap(value), { version, baseline: isDelta ? wrap(old) : undefined });
    const inspect = (bytes, baseline = old) =>
      link.inspect(bytes, { baselines: { it: versions[version].snap(wrap(baseline)) } });
    return { type, checksum, isDelta, old, value, other, bytes, inspect };
  })
);

test("any packet arrives, and is refused if it is cut or has bytes added", () => {
  fc.assert(
    fc.property(exchanges, fc.uint8Array({ minLength: 1 }), ({ type, value, bytes, inspect }, extra) => {
      assert.deepEqual(inspect(bytes).value, { value: type.snap(value), tags: [] });
      for (let length = 0; length < bytes.length; length++) assert.equal(inspect(bytes.slice(0, length)).ok, false);
      assert.equal(inspect(Uint8Array.of(...bytes, ...extra)).ok, false);
      assert.equal(inspect(Uint8Array.of(...bytes, 0)).ok, false);
    }),
    runs,
  );
});

test("a delta is refused against any other baseline", () => {
  fc.assert(
    fc.property(exchanges.filter(({ isDelta }) => isDelta), ({ type, old, other, bytes, inspect }) => {
      assert.equal(inspect(bytes, other).reason, type.equals(old, other) ? undefined : "wrong-baseline");
    }),
    runs,
  );
});

test("damaged bytes give a quiet refusal or a valid value", () => {
  const flips = fc.array(fc.nat(), { minLength: 10, maxLength: 10 });
  fc.assert(
    fc.property(exchanges, flips, fc.uint8Array(), ({ type, checksum, isDelta, bytes, inspect }, flips, junk) => {
      const flipped = flips.map((n) =>
        bytes.map((byte, i) => i === (n >> 3) % bytes.length ? byte ^ 1 << n % 8 : byte)
      );
      for (const input of [...flipped, junk, Uint8Array.of(...bytes.slice(0, isDelta ? 7 : 2), ...junk)]) {
        const outcome = inspect(input);
        if (outcome.ok) {
          assert.ok(!checksum);
          assert.ok(type.equals(outcome.value.value, type.snap(outcome.value.value)));
        } else {
          assert.notEqual(outcome.reason, "threw", outcome.message);
          assert.ok(outcome.bitOffset <= input.length * 8);
        }
      }
    }),
    runs,
  );
});
