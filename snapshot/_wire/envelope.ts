// The bytes before a packet's coded body. They tell its kind, and prove that it is whole and belongs where it arrives.
import { crc32, int32At } from "@tickpack/bitstream/crc32";
import { mix } from "../_model/mix.ts";
import type { Origin } from "../_model/origin.ts";

/** A first byte below this is a kind of packet, of which 1 is an older format's. Any other starts a delta's check. */
export const FIRST_DELTA = 8;
export const KEY = 2, HANDOVER = 3, MESSAGES = 4, DESCRIPTION = 5;

/** The bytes of the check that starts a delta. */
export const ORDERED_CHECK = 2, LOSSY_CHECK = 3;
/** A packet with a kind goes on with three bytes of check. */
export const AFTER_KIND = 4;
/** A key packet then has the type's fingerprint, the origin's hash, and a byte for the link. */
export const KEY_BODY = 13;

/** How many values the first byte of a delta can have. */
const DELTA_BYTES = 256 - FIRST_DELTA;
/** How many values each check can have. */
const ORDERED_CHECKS = DELTA_BYTES << 8, LOSSY_CHECKS = DELTA_BYTES << 16;

/** How many packets of a lossy link can wait for their ack. Each takes the slot `seq % WINDOW`. */
const WINDOW = 24;
/** A link counts its restarts, so that a receiver can tell a new start from a late copy of an old one. */
export const GENERATIONS = 128;

/** The bit for a packet's slot in the window. */
export function windowBitOf(seq: number): number {
  return 1 << seq % WINDOW;
}

/** Only a connection's first start has generation 0, so that a receiver can tell a reconnect from a resync. */
export function nextGeneration(generation: number): number {
  return generation % (GENERATIONS - 1) + 1;
}

/** What a key packet says in its envelope. */
export interface KeyHeader {
  fingerprint: number;
  originHash: number;
  isLossy: boolean;
  generation: number;
}

/** Fills in the envelope of a key packet, and returns its hash. */
export function sealKey(packet: Uint8Array, origin: Origin, isLossy: boolean, generation: number): number {
  setInt32(packet, AFTER_KIND, origin.protocol.fingerprint);
  setInt32(packet, AFTER_KIND + 4, origin.hash);
  packet[KEY_BODY - 1] = generation + (isLossy ? 0 : GENERATIONS);
  return sealKind(packet, KEY, 0);
}

export function keyHeaderOf(packet: Uint8Array): KeyHeader {
  const link = packet[KEY_BODY - 1];
  return {
    fingerprint: int32At(packet, AFTER_KIND) >>> 0,
    originHash: int32At(packet, AFTER_KIND + 4),
    isLossy: link < GENERATIONS,
    generation: link % GENERATIONS,
  };
}

/** Sets a packet's kind and its check, which goes on from `chain`. Returns its hash. */
export function sealKind(packet: Uint8Array, kind: number, chain: number): number {
  const hash = crc32(packet, AFTER_KIND, packet.length, chain);
  setInt32(packet, 0, kind | hash << 8);
  return hash;
}

/** The hash of a packet with a kind, or undefined if its check is wrong. */
export function unsealKind(packet: Uint8Array, chain: number): number | undefined {
  const hash = crc32(packet, AFTER_KIND, packet.length, chain);
  return packet.length > AFTER_KIND && (int32At(packet, 0) ^ hash << 8) >> 8 === 0 ? hash : undefined;
}

/** Whether a key packet or a wrapped one is whole, but for its first byte. */
export function hasDamagedKind(packet: Uint8Array): boolean {
  return [0, MESSAGES, DESCRIPTION].some((chain) => unsealKind(packet, chain) !== undefined);
}

/** The hash of an ordered delta goes on from that of the packet before, so it stands for all packets so far. */
export function chainOf(packet: Uint8Array, chain: number): number {
  return crc32(packet, ORDERED_CHECK, packet.length, chain);
}

/** The first two bytes of the ordered delta with this hash, the first of them lowest. */
export function orderedCheckOf(hash: number): number {
  const check = (hash >>> 0) % ORDERED_CHECKS;
  return FIRST_DELTA + (check >> 8) | (check & 255) << 8;
}

export function sealOrdered(packet: Uint8Array, hash: number): void {
  const check = orderedCheckOf(hash);
  packet[0] = check;
  packet[1] = check >> 8;
}

export function hashOfLossy(packet: Uint8Array): number {
  return crc32(packet, LOSSY_CHECK, packet.length);
}

/** The check of a lossy delta is the sum of its hash and the id of its baseline. */
export function sealLossy(packet: Uint8Array, hash: number, baselineId: number): void {
  const check = ((hash >>> 0) + baselineId) % LOSSY_CHECKS;
  packet[0] = FIRST_DELTA + (check >> 16);
  packet[1] = check;
  packet[2] = check >> 8;
}

/** The id of the baseline that a lossy delta names, or noise if it is damaged. */
export function unsealLossy(packet: Uint8Array, hash: number): number {
  const check = packet[0] - FIRST_DELTA << 16 | packet[2] << 8 | packet[1];
  return (check + 2 * LOSSY_CHECKS - (hash >>> 0) % LOSSY_CHECKS) % LOSSY_CHECKS;
}

/** The id of the baseline that follows when a packet with this hash is committed. The first is the generation. */
export function nextBaselineId(id: number, hash: number): number {
  return (mix(mix(id, hash), 1) >>> 0) % LOSSY_CHECKS;
}

export function setInt32(bytes: Uint8Array, at: number, value: number): void {
  for (let i = 0; i < 4; i++) bytes[at + i] = value >> i * 8;
}
