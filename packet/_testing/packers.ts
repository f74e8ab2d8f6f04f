import assert from "node:assert/strict";

export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
export const unhex = (text) => Uint8Array.from(text.match(/\w\w/g) ?? [], (pair) => parseInt(pair, 16));

export const point = {
  pack: (writer, { x, y, z }) => [x, y, z].forEach((part) => writer.writeFloat32(part)),
  unpack: (reader) => ({ x: reader.readFloat32(), y: reader.readFloat32(), z: reader.readFloat32() }),
};

export const percent = {
  pack: (writer, value) => writer.writeBounded(value, 0, 100),
  unpack: (reader) => reader.readBounded(0, 100),
};

export const counter = {
  pack: (writer, value) => writer.writeVarInt(value),
  unpack: (reader) => reader.readVarInt(),
  write: (writer, old, value) => (writer.writeVarInt(value - old), value !== old),
  read: (reader, old) => old + reader.readVarInt(),
  initial: () => 0,
};

/** Writes nothing and always reads `value`, to put any value in front of a guard. */
export const always = (value) => ({ pack() {}, unpack: () => value });

export function assertRefused(outcome, reason, bitOffset?, path = []) {
  assert.deepEqual([outcome.ok, outcome.reason, outcome.path], [false, reason, path]);
  if (bitOffset !== undefined) assert.equal(outcome.bitOffset, bitOffset);
}
