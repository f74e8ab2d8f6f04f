import type { Bytes, Transport } from "../transport.ts";

/** A socket of socket.io or socket.io-client. */
export interface SocketIoLike {
  /** Sends an event. */
  emit(event: string, bytes: Bytes): unknown;
  /** Listens for an event. */
  on(event: string, listener: (data: unknown) => void): unknown;
  /** Leaves the namespace. */
  disconnect(): unknown;
  /** On a client, whether it will reconnect by itself. */
  readonly active?: boolean;
  /** Whether it is connected now. */
  readonly connected: boolean;
  /** On a server, the engine.io socket. */
  readonly conn?: object;
}

/** Where engine.io keeps what it cannot write yet. It has no public count. */
type Engine = { writeBuffer?: { data?: { length?: number } }[] };

/** An ordered transport over one event of a socket.io socket, at either end. A client outlasts reconnections. */
export function fromSocketIo(socket: SocketIoLike, event = "t"): Transport {
  if (typeof socket?.emit !== "function" || typeof socket.disconnect !== "function" || typeof event !== "string") {
    throw new TypeError("Cannot call fromSocketIo: expected a socket.io socket, and perhaps the name of an event");
  }
  return {
    ordered: true,
    send: (bytes) => void socket.emit(event, bytes),
    bufferedBytes() {
      const waiting = (socket.conn as Engine | undefined)?.writeBuffer ?? [];
      return waiting.reduce((sum, { data }) => sum + (data?.length ?? 0), 0);
    },
    listen(onMessage, onClose) {
      socket.on(event, onMessage);
      socket.on("disconnect", () => socket.active || onClose());
      if (socket.conn && !socket.connected) queueMicrotask(onClose);
    },
    close: () => void socket.disconnect(),
  };
}
