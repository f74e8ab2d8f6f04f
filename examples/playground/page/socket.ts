/// <reference lib="dom" />
// A socket that comes back by itself, and says what is wrong meanwhile.
import { FULL } from "../protocol.ts";

/** In milliseconds: the silence that is worth a notice, the one that ends a socket, and the time between checks. */
const QUIET = 1000, DEAD = 6000, CHECK = 500;

interface Handlers {
  onOpen(): void;
  onPacket(bytes: Uint8Array): void;
  /** Gets "" when all is well. */
  onNotice(text: string): void;
}

/** Returns a function that sends. */
export function keepConnected({ onOpen, onPacket, onNotice }: Handlers): (bytes: Uint8Array) => void {
  let socket: WebSocket, heardAt: number, isFull = false;

  function open(): void {
    heardAt = performance.now();
    socket = new WebSocket(`ws://${location.host}`);
    socket.binaryType = "arraybuffer";
    socket.onopen = onOpen;
    socket.onclose = ({ code }) => isFull = code === FULL;
    socket.onmessage = ({ data }) => {
      heardAt = performance.now();
      isFull = false;
      onNotice("");
      onPacket(new Uint8Array(data));
    };
  }

  open();
  setInterval(() => {
    const silence = performance.now() - heardAt, isOver = socket.readyState >= WebSocket.CLOSING || silence > DEAD;
    if (isOver || silence > QUIET) {
      onNotice(isFull ? "Sorry, the pond is full. Waiting for a place…" : "The server does not answer. Reconnecting…");
    }
    if (!isOver) return;
    socket.close();
    open();
  }, CHECK);
  addEventListener("pagehide", () => socket.close());
  return (bytes) => socket.readyState === WebSocket.OPEN && socket.send(bytes);
}
