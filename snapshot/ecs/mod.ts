/**
 * Entities as columns, laid out as bitECS does: `Position.x[id]`. The bytes are those of a `Map` of objects.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
 * import { fromColumns, intoColumns } from "@tickpack/snapshot/ecs";
 *
 * const Units = t.map(t.int(), t.object({ health: t.int() }));
 * const sender = new SnapshotSender(Units), receiver = new SnapshotReceiver(Units);
 * const health = new Int32Array(4);
 * intoColumns(receiver, "", { health });
 *
 * sender.capture(fromColumns(Units, { health: Int32Array.of(0, 80, 0, 35) }, () => [1, 3]));
 * receiver.receive(sender.connect().encode());
 * assert.deepEqual([...health], [0, 80, 0, 35]);
 * ```
 *
 * @module
 */
export type { ColumnOptions } from "./_column_writer.ts";
export type { Column, Columns } from "./columns.ts";
export { fromColumns, type IdOptions } from "./from_columns.ts";
export { type ColumnSink, intoColumns } from "./into_columns.ts";
