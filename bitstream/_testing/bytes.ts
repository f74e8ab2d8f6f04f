import { BitReader, BitWriter } from "../mod.ts";

export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
export const unhex = (text) => Uint8Array.from(text.match(/\w\w/g) ?? [], (pair) => parseInt(pair, 16));
export const readerOf = (text) => new BitReader(unhex(text));

export function written(write, writer = new BitWriter()) {
  write(writer);
  return writer.finish();
}
