import type { Connection } from "@tickpack/snapshot";
import { ACK, ACK_BYTES, ANSWER, DESCRIBE, frame, RESYNC } from "../_frames.ts";
import type { Bytes } from "../transport.ts";
import type { Link } from "./link.ts";
import { TokenBucket } from "./token_bucket.ts";

/** A resync costs the server a whole world, so a client that asks more often has to wait. */
const RESYNCS_PER_SECOND = 1;

/** Answers a client's requests to start over. */
export class OrderedLink implements Link {
  readonly overhead = 1;
  readonly #connection: Connection;
  readonly #send: (bytes: Bytes) => void;
  readonly #resyncs = new TokenBucket(RESYNCS_PER_SECOND);
  /** What to do for the request that waits. */
  #answer: (() => void) | undefined;
  #hasWarned = false;

  constructor(connection: Connection, send: (bytes: Bytes) => void) {
    this.#connection = connection;
    this.#send = send;
  }

  receive(bytes: Uint8Array): void {
    if (bytes[0] === ACK) return this.#warn();
    if (bytes[0] === RESYNC && bytes.length === 1) this.#answer = () => this.#connection.resync();
    if (bytes[0] !== DESCRIBE || bytes.length !== 1 + ACK_BYTES) return;
    // This ack asks for the description of the sender's types. It is copied, as a socket may reuse its buffer.
    const ack = new Uint8Array(bytes.subarray(1));
    this.#answer = () => this.#connection.acknowledge(ack);
  }

  next(): Bytes {
    if (!this.#answer || !this.#resyncs.take()) return this.#connection.encode() as Bytes;
    this.#answer();
    this.#answer = undefined;
    return frame(ANSWER, this.#connection.encode());
  }

  /** An empty answer tells a client that it takes the transport for lossy, and the server does not. */
  #warn(): void {
    if (this.#hasWarned) return;
    this.#hasWarned = true;
    this.#send(frame(ANSWER));
  }
}
