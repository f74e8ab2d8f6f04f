import type { BitReader, BitWriter } from "@tickpack/bitstream";
import type { Context } from "../_core/context.ts";
import { match } from "./match.ts";
import { commonEnds, readSplices, type Splice, splicesAround, writeSplices } from "./splices.ts";

/** About the bytes that a splice takes, besides what it inserts. */
const SPLICE_BYTES = 4;

/** The splices that turn `old` into `bytes`, or undefined if they look no smaller than `bytes`. */
export function editsBetween(old: Uint8Array, bytes: Uint8Array): Splice[] | undefined {
  const [head, tail] = commonEnds(old.length, bytes.length, (i, j) => old[i] === bytes[j]);
  const middle = old.subarray(head, old.length - tail);
  const matches = match(middle, bytes.subarray(head, bytes.length - tail));
  const splices = splicesAround(matches, middle.length, head, SPLICE_BYTES);
  const size = splices.reduce((size, { inserted }) => size + inserted + SPLICE_BYTES, 0);
  return size < bytes.length ? splices : undefined;
}

/** Writes 1 and the edits that turn `old` into `bytes` if they are worthwhile, and otherwise 0. */
export function writeEdits(writer: BitWriter, old: Uint8Array, bytes: Uint8Array, context: Context): boolean {
  const splices = editsBetween(old, bytes);
  writer.writeBool(!!splices);
  if (splices) writeSplices(writer, splices, context, (from, to) => writer.writeBytes(bytes.subarray(from, to)));
  return !!splices;
}

/** Reads the edits that follow a 1. */
export function readEdits(reader: BitReader, old: Uint8Array, maxLength: number, context: Context): Uint8Array {
  const pieces: Uint8Array[] = [];
  const keep = (from: number, to: number) => pieces.push(old.subarray(from, to));
  readSplices(reader, old.length, maxLength, context, keep, (count) => pieces.push(reader.readBytes(count)));
  const bytes = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
  return bytes;
}
