import type { Transport } from "../transport.ts";
import { type EventSocket, eventTransport } from "./event_socket.ts";

/** A WebSocket of a browser, `ws`, Deno, Bun or Cloudflare Workers. */
export interface WebSocketLike extends EventSocket {
  /** What the sockets of `Bun.serve` have in place of `bufferedAmount`. */
  getBufferedAmount?(): number;
}

/** An ordered transport over a WebSocket, at either end. It takes the binary messages, and leaves text to the game. */
export function fromWebSocket(socket: WebSocketLike): Transport {
  const transport = eventTransport(socket, "fromWebSocket");
  return {
    ...transport,
    ordered: true,
    bufferedBytes: () => socket.getBufferedAmount?.() ?? transport.bufferedBytes(),
  };
}
