// Messages and descriptions travel as streams of bytes, of which a packet can carry one slice.
import { refuse } from "../_entropy/decoder.ts";
import { ByteReader, concat, varint } from "./bytes.ts";
import { AFTER_KIND, sealKind, unsealKind } from "./envelope.ts";

/**
 * What a record in a stream of messages starts with. A lost record has the number of messages of its tick, which are
 * not repeated, and nor are any earlier ones. A message has `FIRST_KIND` plus the index of its kind.
 */
export const TICK_RECORD = 0, LOST_RECORD = 1, FIRST_KIND = 2;
/** The most bytes of messages that wait for one connection, and so of one message. */
export const MAX_MESSAGE_BYTES = 1 << 20;
export const MAX_DESCRIPTION_BYTES = 1 << 21;
/** The most kinds of message that a description may have. */
export const MAX_KINDS = 1024;
/** The offset in the ack of a receiver that has the whole description, and only lacks the sender's `initial` world. */
export const HAS_DESCRIPTION = 2 * MAX_DESCRIPTION_BYTES;

export interface Slice {
  /** Its place in the stream, or undefined if it follows the slice before. */
  offset: number | undefined;
  bytes: Uint8Array;
  /** The snapshot packet that it comes with. */
  inner: Uint8Array;
}

/** The most that wrapping a slice adds to it. */
export function overheadOf(offset: number | undefined, length: number): number {
  return AFTER_KIND + varint((offset ?? -1) + 1).length + varint(length).length;
}

export function wrap(kind: number, { offset, bytes, inner }: Slice): Uint8Array {
  const packet = concat([
    new Array(AFTER_KIND).fill(0),
    varint((offset ?? -1) + 1),
    varint(bytes.length),
    bytes,
    inner,
  ]);
  sealKind(packet, kind, kind);
  return packet;
}

export function unwrap(packet: Uint8Array): Slice {
  if (unsealKind(packet, packet[0]) === undefined) refuse();
  const reader = new ByteReader(packet, AFTER_KIND), place = reader.varint(), bytes = reader.run();
  if (reader.isOver) refuse();
  return { offset: place ? place - 1 : undefined, bytes, inner: packet.subarray(reader.at) };
}
