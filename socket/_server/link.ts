import type { Bytes } from "../transport.ts";

/** What the server does for one client that depends on whether the transport is ordered. */
export interface Link {
  /** The most bytes that `next` puts before a snapshot. */
  readonly overhead: number;
  /** Takes a message from the client that is not a plain packet of the game's. Junk is ignored. */
  receive(bytes: Uint8Array): void;
  /** The message with the last capture. */
  next(): Bytes;
}
