import { checkOptions } from "@tickpack/bitstream/options";
import { checkCallback } from "../_model/callbacks.ts";
import { inboxOf } from "../_receive/inbox.ts";
import type { CollectionPathOf, MemberAt } from "../paths.ts";
import type { SnapshotReceiver } from "../receiver.ts";
import { ColumnSet } from "./_column_set.ts";
import { type ColumnOptions, ColumnWriter } from "./_column_writer.ts";
import type { Columns } from "./columns.ts";

const CALLBACKS = ["allocate", "index", "onSpawn", "onDespawn", "onError"] as const;

/** The entities that a receiver keeps in columns. */
export interface ColumnSink<Key> {
  /** The id in the columns of each entity that has spawned, by the server's id. */
  readonly ids: ReadonlyMap<Key, number>;
  /** The server's ids of the entities whose latest values the columns cannot hold. Each packet tries them again. */
  readonly waiting: Key[];
}

/**
 * Makes a receiver write the entities of a map into columns, and make no objects for them. That map stays empty in
 * `receiver.state`. Entities that are there already move at once.
 */
export function intoColumns<T, Path extends CollectionPathOf<T>>(
  receiver: SnapshotReceiver<T>,
  path: Path,
  columns: Columns<MemberAt<T, Path, 1>>,
  options: ColumnOptions<MemberAt<T, Path, 0>> = {},
): ColumnSink<MemberAt<T, Path, 0>> {
  const { display, protocol: { schema } } = inboxOf(receiver),
    start = `Cannot receive ${JSON.stringify(path)} into columns`;
  const table = schema.tables[0].layout.fields.find((field) => field.path === path)?.tables[0];
  if (!table?.map) {
    throw new TypeError(`${start}: only a map that the world always has exactly once has one entity for each id`);
  }
  const members = display.tables.find((members) => members.field && members.table!.path === path)!;
  if (members.sink) throw new Error(`${start}: the receiver does that already`);
  checkOptions(options, CALLBACKS, "intoColumns");
  for (const name of CALLBACKS) checkCallback(options[name] ?? Object, name);

  const writer = new ColumnWriter(new ColumnSet(table.layout.type, columns, path), options as ColumnOptions<unknown>);
  display.observers.push(writer);
  members.sink = writer;
  for (const node of members.byKey.values()) {
    members.delete(node);
    node.object = undefined;
    if (node.value) writer.write(node, node.value);
  }
  members.settle();
  writer.notify();
  return {
    ids: writer.ids,
    get waiting() {
      return Array.from(writer.waiting.keys(), ({ key }) => key);
    },
  } as never;
}
