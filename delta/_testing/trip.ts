import assert from "node:assert/strict";
import { BitReader, BitWriter } from "@tickpack/bitstream";
import * as t from "../mod.ts";

export const hex = (bytes: Uint8Array): string => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export function bytesOf(write: (writer: BitWriter) => void): Uint8Array {
  const writer = new BitWriter();
  write(writer);
  return writer.finish();
}

export const packed = <T>(type: t.Type<T>, value: T): Uint8Array => bytesOf((writer) => type.pack(writer, value));

/** What arrives when the value is sent whole. */
export function sendWhole<T>(type: t.Type<T>, value: T): T {
  const reader = new BitReader(packed(type, value));
  const result = type.unpack(reader);
  reader.expectEnd();
  return result;
}

/** What arrives when the sender holds `old` raw and the receiver holds it decoded. It must be what arrives whole. */
export function send<T>(type: t.Type<T>, old: T, value: T): T {
  const result = t.decodeDelta(type, sendWhole(type, old), t.encodeDelta(type, old, value));
  assert.deepEqual(result, sendWhole(type, value));
  return result;
}

/** Asserts that every way in refuses the value with this message, and leaves the writer as it was. */
export function assertRefused(type: t.AnyType, value: unknown, message: RegExp): void {
  const writer = new BitWriter();
  writer.writeBits(5, 3);
  const expected = { name: "PackError", message };
  assert.throws(() => type.pack(writer, value), expected);
  assert.throws(() => type.write(writer, type.initial(), value), expected);
  assert.throws(() => type.snap(value), expected);
  assert.throws(() => type.equals(type.initial(), value), expected);
  assert.equal(writer.bitLength, 3);
  assert.equal(hex(writer.finish()), "05");
}
