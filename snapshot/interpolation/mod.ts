/**
 * The world between its packets, and a clock that tells which moment to draw.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
 * import { Interpolator } from "@tickpack/snapshot/interpolation";
 *
 * const World = t.object({ ball: t.vec2({ step: 0.01 }) });
 * const sender = new SnapshotSender(World), receiver = new SnapshotReceiver(World);
 * const connection = sender.connect({ ordered: true }), interpolator = new Interpolator(receiver);
 * for (const x of [0, 4]) {
 *   sender.capture({ ball: { x, y: 1 } });
 *   receiver.receive(connection.encode());
 * }
 * assert.deepEqual(interpolator.sample(0.25).ball, { x: 1, y: 1 });
 * ```
 *
 * @module
 */
export { Interpolator, type InterpolatorOptions } from "./interpolator.ts";
export type { BlendOptions } from "./options.ts";
export { Rewind } from "./rewind.ts";
export { RenderClock, type RenderClockOptions } from "./render_clock.ts";
