import { encodeDelta, type Type } from "@tickpack/delta";
import { Capture } from "./_capture.ts";
import { START } from "./_coder.ts";
import { type Schema, schemaOf } from "./_layout.ts";
import { initialChanges, Mirror } from "./_mirror.ts";

export const VERSION = 1;

/** A packet whose first coded byte is this is one of the kinds below. Any other is a delta. */
export const MARK = 0xff;
export const ORDERED_KEY = 0, LOSSY_KEY = 1, HANDOVER = 2, KIND_BITS = 2;

/** A sealed packet ends in two bytes of check. On a lossy link the link byte is a third. */
export const SEAL_LENGTH = 2;

/** How many packets of a lossy link can wait for their ack. */
export const WINDOW = 16;
export const GENERATION_BITS = 6, GENERATIONS = 64;

/** It has no factor in common with `MARK`. */
const ROTATION = 97;

/** What both ends hold before the first packet. */
export class Origin {
  readonly schema: Schema;
  readonly world: Capture;
  readonly worldHash: number;

  constructor(type: Type<unknown>, initial: unknown = type.initial()) {
    this.schema = schemaOf(type);
    this.world = new Capture(this.schema);
    this.world.take(initial);
    // Not `pack`, which may follow the order of a map's insertions.
    this.worldHash = hashOfWorld(this) >>> 0;
  }

  newMirror(): Mirror {
    const mirror = new Mirror(this.schema);
    return mirror.start(initialChanges(this.world, mirror.root));
  }
}

export function mix(hash: number, value: number): number {
  hash = Math.imul(hash ^ value, 0x9e3779b1);
  return hash ^ hash >>> 15;
}

/** The hash of a sealed packet's coded part. */
export function hashOfPacket(packet: Uint8Array): number {
  return hashBytes(1, packet, START, packet.length - SEAL_LENGTH);
}

/** Sets a packet's check, so that `unseal` gives `id`. An ordered link then overwrites the link byte. */
export function seal(packet: Uint8Array, id = 0): number {
  const hash = hashOfPacket(packet), check = hash ^ id;
  packet[1] = check;
  packet[packet.length - 2] = check >> 8;
  packet[packet.length - 1] = check >> 16;
  return hash;
}

/** The id that a packet with this hash was sealed with, or noise if it is damaged. */
export function unseal(packet: Uint8Array, hash: number): number {
  return (hash ^ (packet[1] | packet[packet.length - 2] << 8 | packet[packet.length - 1] << 16)) & 0xffffff;
}

/**
 * Rotates the first coded byte of an ordered delta by the number of commits before it, or back by minus that. After 255
 * lost packets the link byte is as it was, and in a steady world the rest would be too, like a harmless duplicate.
 */
export function rotate(packet: Uint8Array, commits: number): void {
  packet[START] = (packet[START] + (commits % MARK + MARK) * ROTATION) % MARK;
}

/** The name of the baseline that follows `id` when a packet with this hash is committed. */
export function nextId(id: number, hash: number): number {
  return mix(mix(id, hash), 1) & 0xffffff;
}

function hashBytes(hash: number, bytes: Uint8Array, from = 0, to: number = bytes.length): number {
  for (let i = from; i < to; i++) hash = mix(hash, bytes[i]);
  return mix(hash, to);
}

function hashOfWorld({ schema, world }: Origin): number {
  const { tracks, rows, frame } = initialChanges(world, new Mirror(schema).root);
  const text = new TextEncoder();
  let hash = 0;
  tracks.forEach(({ key, layout, group }, i) => {
    for (let step = group; step; step = step.owner.group) hash = mix(hash, step.branch.column);
    hash = hashBytes(hash, text.encode(`${key}`));
    for (const code of frame.codes.subarray(rows[i], rows[i] + layout.width)) {
      hash = mix(mix(hash, code), Math.floor(code / 2 ** 32));
    }
    frame.blobsAt(layout, rows[i]).forEach((value, blob) => {
      const { type } = layout.blobs[blob];
      hash = hashBytes(hash, encodeDelta(type, type.initial(), value));
    });
  });
  return hash;
}
