// A file leaves out the two bytes of check that start a delta, as its chunks have a better one. In a small world they
// are a third of the stream. A reader works them out again, so that a receiver gets the packets as they were made.
import { concat } from "../_wire/bytes.ts";
import { chainOf, FIRST_DELTA, KEY, MESSAGES, ORDERED_CHECK, sealOrdered, unsealKind } from "../_wire/envelope.ts";
import { unwrap } from "../_wire/slice.ts";

/** A packet as a file holds it. A bare one is a delta without its check. */
export interface StoredPacket {
  bytes: Uint8Array;
  isBare: boolean;
}

export function store(packet: Uint8Array): StoredPacket {
  const isBare = packet[0] >= FIRST_DELTA;
  return { bytes: isBare ? packet.subarray(ORDERED_CHECK) : packet, isBare };
}

/** The packet that was stored, given the hash of all packets up to and including it. */
export function restore({ bytes, isBare }: StoredPacket, hash: number): Uint8Array {
  if (!isBare) return bytes;
  const packet = concat([[0, 0], bytes]);
  sealOrdered(packet, hash);
  return packet;
}

/** The hash of all packets since the keyframe, from that of those before this one. */
export function hashAfter(stored: StoredPacket, chain: number): number {
  const packet = restore(stored, 0), snapshot = packet[0] === MESSAGES ? unwrap(packet).inner : packet;
  return snapshot[0] === KEY ? unsealKind(snapshot, 0) ?? 0 : chainOf(snapshot, chain);
}
