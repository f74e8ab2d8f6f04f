/**
 * Records a match into a file that holds its own type, and plays it from any tick.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { Recorder, Replay } from "@tickpack/snapshot/replay";
 *
 * const recorder = new Recorder(t.object({ score: t.int() }));
 * const file = [...recorder.record({ score: 3 }), ...recorder.record({ score: 5 }), ...recorder.finish()];
 * assert.deepEqual(new Replay(Uint8Array.from(file)).seek(1), { score: 5 });
 * ```
 *
 * @module
 */
export { Recorder, type RecorderOptions } from "./recorder.ts";
export { type RecordedPacket, Replay, type ReplayOptions, type TickRange } from "./replay.ts";
export { ReplayError, type ReplayErrorReason } from "./replay_error.ts";
