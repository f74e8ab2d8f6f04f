import type { ByteSource } from "@tickpack/bitstream";
import type { Connection, Messages } from "@tickpack/snapshot";

/**
 * Why a client is gone.
 *
 * | Reason | Cause |
 * | --- | --- |
 * | `closed` | Either side closed the socket |
 * | `too-large`, `too-fast` | It broke `maxPacketBytes` or `maxPacketsPerSecond` on an ordered transport |
 * | `timeout` | It did not read, or on a lossy transport did not answer |
 * | `error` | Its socket threw, or too many one-shot messages waited for it |
 */
export type CloseReason = "closed" | "too-large" | "too-fast" | "timeout" | "error";

/** What a server tells the game of one client. */
export interface ClientHandlers {
  /** The client has sent one of the game's own packets. It may hold anything. */
  onPacket?(packet: Uint8Array): void;
  /** The client is gone, and its connection is freed. It is called once. */
  onClose?(reason: CloseReason, error?: unknown): void;
}

/** A server's handle on one client. */
export interface RemoteClient<M extends Messages = Messages> {
  /** For one-shot messages, and to change the budget in `maxBytes`. The server encodes, acknowledges and closes it. */
  readonly connection: Connection<M>;
  /** Whether the client is gone. `send` then does nothing, and `connection.send` throws. */
  readonly isClosed: boolean;
  /** Sends one of the game's own packets at once, for one more byte. A lossy link may lose, double or reorder it. */
  send(packet: ByteSource): void;
  /** Takes a message from the client, if the transport has no `listen`. Junk is ignored. */
  receive(data: unknown): void;
  /** Closes the socket and frees the connection. */
  close(): void;
}
