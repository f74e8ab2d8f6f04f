/**
 * A changing world, replicated over a link: predicted, entropy-coded, and safe against loss.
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
