/**
 * Joins a snapshot sender or receiver to a socket that the game already has. It picks the kind of link and the size
 * of packets, sends acks, asks for resyncs, spares slow clients, and carries the game's own packets.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
 * import { type RemoteClient, SocketClient, SocketServer } from "@tickpack/socket";
 *
 * const World = t.object({ score: t.int() });
 * const sender = new SnapshotSender(World), receiver = new SnapshotReceiver(World);
 *
 * // In a game, each transport is fromWebSocket(socket) or the like.
 * const server = new SocketServer(sender);
 * const remote: RemoteClient = server.accept({ ordered: true, send: (bytes) => client.receive(bytes) });
 * const client = new SocketClient({ ordered: true, send: (bytes) => remote.receive(bytes) }, receiver);
 *
 * sender.capture({ score: 7 });
 * server.flush();
 * assert.equal(receiver.state.score, 7);
 * ```
 *
 * @module
 */
export { type ClientOptions, type Receiver, SocketClient } from "./client.ts";
export type { Limits } from "./limits.ts";
export type { ClientHandlers, CloseReason, RemoteClient } from "./remote_client.ts";
export { type AcceptOptions, SocketServer } from "./server.ts";
export type { Bytes, Transport } from "./transport.ts";
export {
  type ColyseusRoomLike,
  type ColyseusServerRoomLike,
  fromColyseusRoom,
  fromColyseusSession,
} from "./transports/colyseus.ts";
export { type DataChannelLike, type DataChannelOptions, fromDataChannel } from "./transports/data_channel.ts";
export type { EventSocket } from "./transports/event_socket.ts";
export { fromSocketIo, type SocketIoLike } from "./transports/socket_io.ts";
export { fromWebSocket, type WebSocketLike } from "./transports/web_socket.ts";
export { type DatagramSink, fromWebTransport, type WebTransportLike } from "./transports/web_transport.ts";
