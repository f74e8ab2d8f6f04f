import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { allowlist, defineLink, definePacket } from "./mod.ts";

const versions = { 1: t.object({ x: t.int(), y: t.int() }) };
const point = { x: 1, y: 2 };

test("every call refuses a misspelt option", () => {
  const packet = definePacket({ versions }), link = defineLink({ point: { id: 1, packet } });
  const bytes = packet.encode(point), typo = { baselnie: point };
  const calls = [
    () => definePacket({ versions, ...typo }),
    () => defineLink({ point: { id: 1, packet, ...typo } }),
    () => allowlist([1], typo),
    () => packet.encode(point, typo),
    () => packet.decode(bytes, typo),
    () => packet.inspect(bytes, typo),
    () => packet.apply(bytes, Object, Object, typo),
    () => link.encode("point", point, typo),
    () => link.decode(bytes, typo),
    () => link.inspect(bytes, typo),
    () => link.dispatch(bytes, {}, typo),
  ];
  for (const call of calls) assert.throws(call, { name: "TypeError", message: /baselnie/ });
  assert.deepEqual([point].map(packet.encode).map(packet.decode), [point]);
});

test("a getter may use the packet that encodes it", () => {
  const packet = definePacket({ versions, checksum: true });
  const intruding = {
    x: 1,
    get y() {
      return packet.decode(packet.encode({ x: 70, y: 2 })).y;
    },
  };
  assert.deepEqual(packet.encode(intruding, { baseline: intruding }), packet.encode(point, { baseline: point }));
  assert.deepEqual(packet.encode(intruding, { into: new Uint8Array(32) }), packet.encode(point));
});
