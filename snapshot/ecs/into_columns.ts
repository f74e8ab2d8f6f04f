import { ColumnWriter } from "./_column_writer.ts";
import { mapsNamed } from "./_layout.ts";
import { checkCallback } from "./_outbox.ts";
import { inboxOf, watch } from "./_watch.ts";
import type { Columns } from "./columns.ts";
import type { CollectionPathOf, MemberAt } from "./paths.ts";
import type { SnapshotReceiver } from "./receiver.ts";

/** How a game learns of the entities in its columns. The callbacks run once the packet is applied. */
export interface ColumnOptions<Key> {
  /** Gives the id under which a new entity is stored. The default is the server's. It may grow the columns. */
  allocate?(serverId: Key): number;
  /** Hears of a new entity, once its values are in the columns. */
  onSpawn?(id: number, serverId: Key): void;
  /** Hears that an id is free again. Despawns come before the same packet's spawns. */
  onDespawn?(id: number, serverId: Key): void;
  /** Hears of entities that the columns cannot hold, and of what a callback throws. The default is `console.error`. */
  onError?(error: unknown): void;
}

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
  const inbox = inboxOf(receiver), { display, origin: { schema } } = inbox, [branch] = mapsNamed(schema, path);
  const { id } = branch.layouts[0], start = `Cannot receive ${JSON.stringify(path)} into columns`;
  if (!schema.root.branches.includes(branch)) {
    throw new TypeError(`${start}: only a map that the world always has exactly once has one entity for each id`);
  }
  if (display.bare[id]) throw new Error(`${start}: the receiver does that already`);
  for (const name of ["allocate", "onSpawn", "onDespawn"] as const) checkCallback(options[name] ?? Object, name);

  const writer = new ColumnWriter(display, branch, columns, options as ColumnOptions<unknown>);
  watch(inbox, writer, branch.layouts[0]);
  display.bare[id] = true;
  const { nodes, value: map } = display.root.shelfOf(branch);
  for (const node of nodes.values()) {
    node.value = undefined;
    if (map instanceof Map) map.delete(node.key);
    else Reflect.deleteProperty(map, node.key as string);
  }
  writer.notify();
  return {
    ids: writer.ids,
    get waiting() {
      return writer.waiting;
    },
  } as never;
}
