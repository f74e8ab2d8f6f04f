import type { Connection } from "@tickpack/snapshot";
import {
  ACK,
  ACK_BYTES,
  ANSWER,
  frame,
  NUMBER_BYTES,
  NUMBER_MASK,
  numberAt,
  packNumber,
  RELIABLE,
} from "../_frames.ts";
import type { Bytes } from "../transport.ts";
import type { Link } from "./link.ts";
import type { TokenBucket } from "./token_bucket.ts";

/** Takes a client's acks, and gives the game each of its reliable packets once and in order. */
export class LossyLink implements Link {
  readonly overhead = 1 + NUMBER_BYTES;
  readonly #connection: Connection;
  readonly #packets: TokenBucket;
  readonly #deliver: (packet: Uint8Array) => void;
  /** The number of the next reliable packet for the game. */
  #expected = 0;
  /** A client repeats until a receipt reaches it, so one is due only when it has just done so. */
  #owesReceipt = false;

  constructor(connection: Connection, packets: TokenBucket, deliver: (packet: Uint8Array) => void) {
    this.#connection = connection;
    this.#packets = packets;
    this.#deliver = deliver;
  }

  receive(bytes: Uint8Array): void {
    if (bytes[0] === RELIABLE) this.#receiveReliable(bytes, 1);
    if (bytes[0] !== ACK) return;
    this.#connection.acknowledge(bytes.subarray(1, 1 + ACK_BYTES));
    this.#receiveReliable(bytes, 1 + ACK_BYTES);
  }

  next(): Bytes {
    const snapshot = this.#connection.encode() as Bytes;
    if (!this.#owesReceipt) return snapshot;
    this.#owesReceipt = false;
    return frame(ANSWER, packNumber(this.#expected), snapshot);
  }

  #receiveReliable(bytes: Uint8Array, offset: number): void {
    let number = numberAt(bytes, offset);
    for (offset += NUMBER_BYTES; offset + NUMBER_BYTES <= bytes.length; number = number + 1 & NUMBER_MASK) {
      const start = offset + NUMBER_BYTES;
      offset = start + numberAt(bytes, offset);
      if (offset > bytes.length) return;
      this.#owesReceipt = true;
      if (number !== this.#expected) continue;
      // One datagram can hold hundreds. Those above the rate come again.
      if (!this.#packets.take()) return;
      this.#expected = number + 1 & NUMBER_MASK;
      this.#deliver(bytes.subarray(start, offset));
    }
  }
}
