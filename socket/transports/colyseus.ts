import type { Bytes, Transport } from "../transport.ts";

/** The `Room` that `@colyseus/sdk` gives a client. */
export interface ColyseusRoomLike {
  /** Sends a message of bytes. */
  sendBytes(type: string | number, bytes: Bytes): unknown;
  /** Listens for a type of message. */
  onMessage(type: never, listener: (data: unknown) => void): unknown;
  /** Listens for the end, which comes once reconnecting has failed. */
  onLeave(listener: () => void): unknown;
  /** Leaves the room. */
  leave(): unknown;
}

/** A server's `Room` from `@colyseus/core`. */
export interface ColyseusServerRoomLike {
  /** The clients that are connected now. */
  readonly clients: {
    get(sessionId: string): {
      readonly ref: object;
      sendBytes(type: string | number, bytes: Bytes): unknown;
      leave(code: number): unknown;
    } | undefined;
  };
}

/** Colyseus's `CloseCode.CONSENTED`. Without a code, the client would try to reconnect. */
const CONSENTED = 4000;

/** A client's ordered transport, over one type of message. It outlasts reconnections. */
export function fromColyseusRoom(room: ColyseusRoomLike, type: string | number): Transport {
  if (typeof room?.sendBytes !== "function" || !isMessageType(type)) {
    throw new TypeError("Cannot call fromColyseusRoom: expected a joined room and a message type");
  }
  let hasLeft = false;
  return {
    ordered: true,
    send: (bytes) => void room.sendBytes(type, bytes),
    listen(onMessage, onClose) {
      room.onMessage(type as never, onMessage);
      room.onLeave(() => {
        hasLeft = true;
        onClose();
      });
    },
    close: () => void (hasLeft || room.leave()),
  };
}

/**
 * A room's ordered transport to one session, which outlasts reconnections. Colyseus tells the room of all its clients
 * at once, so call `receive` from `onMessageBytes`, and `close` from `onLeave`.
 */
export function fromColyseusSession(room: ColyseusServerRoomLike, sessionId: string, type: string | number): Transport {
  if (typeof room?.clients?.get !== "function" || typeof sessionId !== "string" || !isMessageType(type)) {
    throw new TypeError("Cannot call fromColyseusSession: expected a server's room, a session id and a message type");
  }
  // A reconnection brings a new object, and until then there is none.
  const client = () => room.clients.get(sessionId);
  return {
    ordered: true,
    send: (bytes) => void client()?.sendBytes(type, bytes),
    bufferedBytes() {
      const socket: { bufferedAmount?: number } | undefined = client()?.ref;
      return socket ? socket.bufferedAmount ?? 0 : Infinity;
    },
    close: () => void client()?.leave(CONSENTED),
  };
}

function isMessageType(type: unknown): boolean {
  return typeof type === "string" || typeof type === "number";
}
