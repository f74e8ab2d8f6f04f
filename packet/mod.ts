/**
 * Versioned packets that a receiver can take from anyone. A packet is a version byte and a value, written by a type
 * from `@tickpack/delta` or by a packer of your own. Old senders stay readable, and a bad packet decodes to undefined.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { definePacket } from "@tickpack/packet";
 *
 * const Point = definePacket({ versions: { 1: t.object({ x: t.float32(), y: t.float32(), z: t.float32() }) } });
 * const bytes = Point.encode({ x: 1, y: 2, z: 3 });
 * assert.equal(bytes.length, 13);
 * assert.deepEqual(Point.decode(bytes), { x: 1, y: 2, z: 3 });
 * assert.equal(Point.decode(bytes.subarray(0, 12)), undefined);
 * ```
 *
 * @module
 */
export { allowlist, type AllowlistOptions } from "./allowlist.ts";
export type { Allowlist, Guard } from "./guard.ts";
export { defineLink, type Link, type Message } from "./link.ts";
export type { Accepted, Counters, Refusal, RefusalReason } from "./outcome.ts";
export { type DecodeOptions, definePacket, type EncodeOptions, type Packet, type PacketDefinition } from "./packet.ts";
export type { Value, Versions } from "./versions.ts";
