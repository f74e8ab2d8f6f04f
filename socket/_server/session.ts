import { type ByteSource, toBytes } from "@tickpack/bitstream";
import type { Connection } from "@tickpack/snapshot";
import { checkPacket, frame, PACKET } from "../_frames.ts";
import type { Limits } from "../limits.ts";
import type { ClientHandlers, CloseReason, RemoteClient } from "../remote_client.ts";
import { type Bytes, maxBytesOf, type Transport } from "../transport.ts";
import type { Link } from "./link.ts";
import { LossyLink } from "./lossy_link.ts";
import { OrderedLink } from "./ordered_link.ts";
import { TokenBucket } from "./token_bucket.ts";

/** One client, from `accept` until it closes. It keeps the client within the server's limits. */
export class Session implements RemoteClient {
  readonly connection: Connection;
  isClosed = false;
  readonly #transport: Transport;
  readonly #limits: Required<Limits>;
  readonly #handlers: ClientHandlers;
  readonly #packets: TokenBucket;
  readonly #link: Link;
  /** Since when the client has owed a sign of life. A server that sends nothing is owed none. */
  #waitingSince: number | undefined;

  constructor(transport: Transport, connection: Connection, limits: Required<Limits>, handlers: ClientHandlers) {
    this.connection = connection;
    this.#transport = transport;
    this.#limits = limits;
    this.#handlers = handlers;
    this.#packets = new TokenBucket(limits.maxPacketsPerSecond);
    this.#link = transport.ordered
      ? new OrderedLink(connection, (bytes) => this.#send(bytes))
      : new LossyLink(connection, new TokenBucket(limits.maxPacketsPerSecond), (packet) => this.#deliver(packet));
  }

  send(packet: ByteSource): void {
    this.#send(frame(PACKET, checkPacket(packet, maxBytesOf(this.#transport) - 1)));
  }

  receive(data: unknown): void {
    if (this.isClosed) return;
    if (!this.#packets.take()) return this.#refuse("too-fast");
    const bytes = toBytes(data);
    if (!bytes) return;
    if (bytes.length - 1 > this.#limits.maxPacketBytes) return this.#refuse("too-large");
    if (!this.#transport.ordered) this.#waitingSince = undefined;
    if (bytes[0] === PACKET) this.#deliver(bytes.subarray(1));
    else this.#link.receive(bytes);
  }

  close(): void {
    this.#end("closed");
  }

  /** Sends the last capture, unless the client is behind. An ordered packet cannot be dropped once it is encoded. */
  flush(now: number): void {
    const transport = this.#transport, { maxBufferedBytes, timeout } = this.#limits;
    const isFull = (transport.bufferedBytes?.() ?? 0) > maxBufferedBytes;
    if (transport.ordered && !isFull) this.#waitingSince = undefined;
    else if (now - (this.#waitingSince ??= now) > timeout) return this.#end("timeout");
    if (isFull) return;
    try {
      this.#send(this.#encode());
    } catch (error) {
      // That is how a connection says that its messages have overflowed. Any other error is a fault of the game's.
      if (!(error instanceof RangeError)) throw error;
      this.#end("error", error);
    }
  }

  /** The game's budget holds wherever it is below the transport's limit, which can change at any time. */
  #encode(): Bytes {
    const { connection } = this, budget = connection.maxBytes;
    const room = maxBytesOf(this.#transport) - this.#link.overhead;
    if (room >= (budget ?? Infinity)) return this.#link.next();
    connection.maxBytes = room;
    try {
      return this.#link.next();
    } finally {
      if (connection.maxBytes === room) connection.maxBytes = budget;
    }
  }

  #send(bytes: Bytes): void {
    try {
      if (!this.isClosed) this.#transport.send(bytes);
    } catch (error) {
      this.#end("error", error);
    }
  }

  #deliver(packet: Uint8Array): void {
    if (!this.isClosed) this.#handlers.onPacket?.(packet);
  }

  /** A lossy link may drop any message. An ordered one promises not to, so it has to end. */
  #refuse(reason: CloseReason): void {
    if (this.#transport.ordered) this.#end(reason);
  }

  #end(reason: CloseReason, error?: unknown): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.connection.close();
    try {
      this.#transport.close?.();
    } finally {
      this.#handlers.onClose?.(reason, error);
    }
  }
}
