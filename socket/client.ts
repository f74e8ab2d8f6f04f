import { type ByteSource, toBytes } from "@tickpack/bitstream";
import { isLasting, type Refusal, type SnapshotReceiver } from "@tickpack/snapshot";
import { checkHandlers } from "./_checks.ts";
import { Repeater } from "./_client/repeater.ts";
import {
  ACK,
  ANSWER,
  checkPacket,
  DESCRIBE,
  frame,
  NUMBER_BYTES,
  NUMBER_MASK,
  numberAt,
  PACKET,
  RELIABLE,
  RESYNC,
} from "./_frames.ts";
import { checkTransport, maxBytesOf, type Transport } from "./transport.ts";

/** What a {@link SocketClient} tells the game. */
export interface ClientOptions {
  /** The receiver has applied this snapshot. */
  onSnapshot?(packet: Uint8Array): void;
  /** The server has sent one of the game's own packets. */
  onPacket?(packet: Uint8Array): void;
  /** Snapshots are refused for a reason that only the game can mend. It hears once. The default is `console.error`. */
  onRefusal?(refusal: Refusal): void;
  /** Either side has closed the socket. */
  onClose?(): void;
}

/** The part of a `SnapshotReceiver` that a client uses. */
export type Receiver = Pick<SnapshotReceiver<unknown>, "receive" | "ack" | "refusal" | "needsResync">;

const OPTIONS = ["onSnapshot", "onPacket", "onRefusal", "onClose"];

const MISMATCH = "This transport is lossy, but the server's is ordered. Give both ends the same `ordered`";

/** A transport that reconnects by itself can lose a request or its answer. */
const ASK_AGAIN_MS = 5000;

/** Feeds a receiver from a socket, answers the server, and carries the game's own packets. */
export class SocketClient {
  readonly #transport: Transport;
  readonly #receiver: Receiver;
  readonly #options: ClientOptions;
  readonly #repeater = new Repeater();
  /** When the resync request that is still unanswered was sent. */
  #askedAt = -Infinity;
  #reported: Refusal | undefined;
  #isClosed = false;

  /** Starts to listen. The socket need not be open yet. */
  constructor(transport: Transport, receiver: Receiver, options: ClientOptions = {}) {
    this.#transport = checkTransport(transport, "new SocketClient");
    if (typeof receiver?.ack !== "function") {
      throw new TypeError("Cannot call new SocketClient: expected a SnapshotReceiver after the transport");
    }
    this.#receiver = receiver;
    this.#options = checkHandlers(options, OPTIONS, "new SocketClient");
    transport.listen?.((data) => this.receive(data), () => this.close());
  }

  /** Whether either side has closed the socket. Sending then does nothing. */
  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Sends one of the game's own packets, for one more byte. A lossy link may lose, double or reorder it. */
  send(packet: ByteSource): void {
    this.#send(PACKET, checkPacket(packet, maxBytesOf(this.#transport) - 1));
  }

  /** Sends a packet that arrives once, and in order with the others sent this way, on any transport. */
  sendReliably(packet: ByteSource): void {
    if (this.#transport.ordered) return this.send(packet);
    const room = Math.min(maxBytesOf(this.#transport) - 1, NUMBER_MASK);
    const bytes = checkPacket(packet, room - 2 * NUMBER_BYTES);
    if (this.#repeater.isFull) return this.close();
    this.#repeater.add(bytes);
    this.#send(RELIABLE, ...this.#repeater.parts(room));
  }

  /** Takes a message from the server, if the transport has no `listen`. Anything but bytes is ignored. */
  receive(data: unknown): void {
    const bytes = toBytes(data);
    if (this.#isClosed || !bytes) return;
    if (bytes[0] === PACKET) this.#options.onPacket?.(bytes.subarray(1));
    else if (bytes[0] !== ANSWER) this.#receiveSnapshot(bytes);
    else if (bytes.length > 1) this.#receiveSnapshot(this.#openAnswer(bytes));
    else if (!this.#transport.ordered) console.error(MISMATCH);
  }

  /** Closes the socket. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#transport.close?.();
    this.#options.onClose?.();
  }

  /** Notes what the server has answered, and gives the snapshot that follows. */
  #openAnswer(bytes: Uint8Array): Uint8Array {
    if (this.#transport.ordered) {
      this.#askedAt = -Infinity;
      return bytes.subarray(1);
    }
    if (bytes.length > NUMBER_BYTES) this.#repeater.confirm(numberAt(bytes, 1));
    return bytes.subarray(1 + NUMBER_BYTES);
  }

  #receiveSnapshot(packet: Uint8Array): void {
    const isApplied = this.#receiver.receive(packet);
    if (!this.#transport.ordered) this.#acknowledge();
    else if (!isApplied) this.#askForResync();
    if (!isApplied) return this.#report(this.#receiver.refusal!);
    this.#reported = undefined;
    this.#askedAt = -Infinity;
    this.#options.onSnapshot?.(packet);
  }

  /** Reliable packets ride along, so they are repeated on every tick with no timer. */
  #acknowledge(): void {
    const ack = this.#receiver.ack(), room = maxBytesOf(this.#transport) - 1;
    const parts = this.#repeater.parts(room - ack.length);
    this.#send(ACK, ack, ...parts);
    if (parts.length) return;
    // The oldest may be too large to fit beside an ack.
    const alone = this.#repeater.parts(room);
    if (alone.length) this.#send(RELIABLE, ...alone);
  }

  #askForResync(): void {
    const receiver = this.#receiver, needsDescription = receiver.refusal === "description", now = performance.now();
    if (!needsDescription && !receiver.needsResync || now < this.#askedAt + ASK_AGAIN_MS) return;
    this.#askedAt = now;
    if (needsDescription) this.#send(DESCRIBE, receiver.ack());
    else this.#send(RESYNC);
  }

  #report(refusal: Refusal): void {
    if (!isLasting(refusal) || refusal === "gap" || refusal === this.#reported) return;
    this.#reported = refusal;
    if (this.#options.onRefusal) this.#options.onRefusal(refusal);
    else console.error(`The server's snapshots are refused (${refusal}). The client may be out of date`);
  }

  #send(kind: number, ...parts: ArrayLike<number>[]): void {
    if (!this.#isClosed) this.#transport.send(frame(kind, ...parts));
  }
}
