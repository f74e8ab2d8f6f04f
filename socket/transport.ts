/** Bytes over a plain `ArrayBuffer`, as the `send` of a socket wants them. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

/** What tickpack needs of a socket. Both ends must agree on `ordered`. */
export interface Transport {
  /** Whether every message arrives, once and in order. */
  readonly ordered: boolean;
  /** Sends one message. Other clients may get the same array, so do not change it. */
  send(bytes: Bytes): void;
  /** The largest message, read before each one. The default is 1,100, or no limit if it is ordered. */
  readonly maxBytes?: number | undefined;
  /** How many bytes wait to leave, or `Infinity` while nothing can. */
  bufferedBytes?(): number;
  /** Starts to report what the socket does. Without it, call the client's `receive` and `close` yourself. */
  listen?(onMessage: (data: unknown) => void, onClose: () => void): void;
  /** Closes the socket. */
  close?(): void;
}

/** A datagram of this size crosses nearly any path whole, with the headers of QUIC or WebRTC. */
const DATAGRAM_BYTES = 1100;

export function maxBytesOf({ maxBytes, ordered }: Transport): number {
  return maxBytes ?? (ordered ? Infinity : DATAGRAM_BYTES);
}

export function checkTransport(transport: Transport, caller: string): Transport {
  if (typeof transport?.ordered === "boolean" && typeof transport.send === "function" && !("readyState" in transport)) {
    return transport;
  }
  throw new TypeError(
    `Cannot call ${caller}: expected a transport, such as fromWebSocket(socket) or { ordered, send }`,
  );
}
