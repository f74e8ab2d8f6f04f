import type { Bytes, Transport } from "../transport.ts";

/** What a WebSocket and a data channel have in common. */
export interface EventSocket {
  /** A number on a WebSocket, and a word on a data channel. */
  readonly readyState: number | string;
  /** How many bytes wait to leave. */
  readonly bufferedAmount?: number;
  /** How binary messages arrive. */
  binaryType?: string;
  /** Sends a message. */
  send(data: Bytes): unknown;
  /** Closes the socket. */
  close(): unknown;
  /** Listens for an event. The sockets of `Bun.serve` lack it. */
  addEventListener?(type: "open" | "message" | "close" | "error", listener: (event: object) => void): unknown;
}

/** The parts of a transport that are the same for both. */
export function eventTransport(socket: EventSocket, caller: string): Required<Omit<Transport, "ordered" | "maxBytes">> {
  if (typeof socket?.send !== "function" || socket.readyState === undefined) {
    throw new TypeError(`Cannot call ${caller}: expected a socket with send and readyState`);
  }
  const isConnecting = () => socket.readyState === 0 || socket.readyState === "connecting";
  const isOpen = () => socket.readyState === 1 || socket.readyState === "open";
  // A socket throws if it is given anything before it opens.
  const early: Bytes[] = [];
  const sendEarly = () => early.splice(0).forEach((bytes) => socket.send(bytes));
  return {
    send(bytes) {
      if (isConnecting()) early.push(bytes);
      if (!isOpen()) return;
      if (early.length) sendEarly();
      socket.send(bytes);
    },
    bufferedBytes: () => isOpen() ? socket.bufferedAmount ?? 0 : Infinity,
    listen(onMessage, onClose) {
      // A Blob can only be read later. Any other setting serves, and the game's own listeners may rely on it.
      if (socket.binaryType === "blob") socket.binaryType = "arraybuffer";
      socket.addEventListener?.("open", () => isOpen() && sendEarly());
      socket.addEventListener?.("message", (event) => onMessage((event as { data: unknown }).data));
      socket.addEventListener?.("close", onClose);
      // Without a listener, one bad frame from a client would crash a server that uses `ws`.
      socket.addEventListener?.("error", () => isOpen() || onClose());
      if (!isConnecting() && !isOpen()) queueMicrotask(onClose);
    },
    close: () => void socket.close(),
  };
}
