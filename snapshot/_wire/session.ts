// A session tells one connection's messages from another's, as ticks and generations start anew with a server.
import type { Decoder } from "../_entropy/decoder.ts";
import type { Encoder } from "../_entropy/encoder.ts";

/** A session has 24 raw bits, which is more than move in one step. */
const HALF_BITS = 12, HALF_MASK = (1 << HALF_BITS) - 1;

/** It is random, as nothing else need differ between two runs of a server. */
export function newSession(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0] >>> 32 - 2 * HALF_BITS;
}

export function writeSession(encoder: Encoder, session: number): void {
  encoder.bits(session & HALF_MASK, HALF_BITS);
  encoder.bits(session >> HALF_BITS, HALF_BITS);
}

export function readSession(decoder: Decoder): number {
  return decoder.bits(HALF_BITS) | decoder.bits(HALF_BITS) << HALF_BITS;
}
