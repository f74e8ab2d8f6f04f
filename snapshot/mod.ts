/**
 * Replicates a changing game world over any link. {@link SnapshotSender} captures your state once a tick, predicts each
 * number from its past, and codes the error into a packet for each client. {@link SnapshotReceiver} rebuilds the state,
 * and refuses any packet that would put it out of sync, whatever the network loses, doubles or reorders.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
 *
 * const World = t.object({ players: t.map(t.int(), t.vec2({ step: 0.01 })) });
 * const sender = new SnapshotSender(World);
 * const connection = sender.connect();
 * const receiver = new SnapshotReceiver(World);
 *
 * for (let x = 0; x <= 10; x++) {
 *   sender.capture({ players: new Map([[1, { x, y: 0 }]]) });
 *   receiver.receive(connection.encode());
 *   connection.acknowledge(receiver.ack());
 * }
 * assert.deepEqual(receiver.state.players.get(1), { x: 10, y: 0 });
 * ```
 *
 * @module
 */
export type { Connection, ConnectOptions } from "./connection.ts";
export type { Messages, SnapshotOptions } from "./options.ts";
export type * from "./paths.ts";
export { SnapshotReceiver } from "./receiver.ts";
export { isLasting, type Mismatch, type Refusal } from "./refusal.ts";
export { type BroadcastOptions, type CaptureOptions, SnapshotSender } from "./sender.ts";
export type { MapRule, SecretRule, View } from "./view.ts";
