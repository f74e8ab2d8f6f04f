// The first byte of a message, which tells what it holds. docs/sockets.md has the layouts.
import { type ByteSource, toBytes } from "@tickpack/bitstream";
import type { Bytes } from "./transport.ts";

/** In both directions: one of the game's own packets. No snapshot starts with this byte or the next. */
export const PACKET = 0;
/** From the server: a snapshot that answers a resync request, or on a lossy link one with a receipt for inputs. */
export const ANSWER = 1;
/** From the client on a lossy link. */
export const ACK = 1, RELIABLE = 2;
/** From the client on an ordered link. */
export const RESYNC = 3, DESCRIBE = 4;

export const ACK_BYTES = 8;
/** Reliable packets are numbered in two bytes, which wrap around. Each has its length in two more. */
export const NUMBER_BYTES = 2, NUMBER_MASK = 0xffff;

export function frame(kind: number, ...parts: ArrayLike<number>[]): Bytes {
  const bytes = new Uint8Array(parts.reduce((length, part) => length + part.length, 1));
  bytes[0] = kind;
  let offset = 1;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

export function packNumber(number: number): number[] {
  return [number & 255, number >> 8 & 255];
}

export function numberAt(bytes: Uint8Array, offset: number): number {
  return bytes[offset] | bytes[offset + 1] << 8;
}

/** The bytes of a packet that the game wants to send. A datagram that is too large would vanish without an error. */
export function checkPacket(packet: ByteSource, maxBytes: number): Uint8Array {
  const bytes = toBytes(packet);
  if (!bytes) throw new TypeError(`Cannot send a value of type ${typeof packet}: expected bytes, such as a Uint8Array`);
  if (bytes.length > maxBytes) {
    throw new RangeError(`Cannot send a packet of ${bytes.length} bytes: this transport has room for ${maxBytes}`);
  }
  return bytes;
}
