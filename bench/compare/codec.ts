import type { Trace } from "../traces/trace.ts";

/** Prepares a trace for one way of sending it, and returns a function that opens a new link. */
export type Codec = (trace: Trace) => () => Link;

/** A sender and its receiver. Ticks go through it in order. */
export interface Link {
  encode(tick: number): Uint8Array;
  decode(packet: Uint8Array): void;
  /** Throws unless the receiver holds what it should after this tick. */
  verify(tick: number): void;
}

/** Sends a whole trace, verifies each tick, and returns the packets. */
export function play(link: Link, { frames }: Trace): Uint8Array[] {
  return frames.map((_, tick) => {
    const packet = link.encode(tick);
    link.decode(packet);
    link.verify(tick);
    return packet;
  });
}

export function meanSize(packets: readonly Uint8Array[]): number {
  return packets.reduce((sum, { length }) => sum + length, 0) / packets.length;
}
