import type { Node, Watcher } from "./_display.ts";
import { type Inbox, inboxes } from "./_inbox.ts";
import type { Layout } from "./_layout.ts";

export function inboxOf(receiver: object): Inbox {
  const inbox = inboxes.get(receiver);
  if (!inbox) throw new TypeError("Expected a SnapshotReceiver, from the same copy of @tickpack/snapshot");
  return inbox;
}

/** Calls `visit` for a node and all in it, owners first. */
export function descend(node: Node, visit: (node: Node) => void): void {
  visit(node);
  for (const shelf of node.shelves) shelf?.nodes.forEach((child) => descend(child, visit));
}

/**
 * Shows a watcher what is there already, as if in one packet, and from then on every packet. A display keeps no
 * numbers, so those of the present entities are read from the game's objects.
 */
export function watch({ display, tick, isPartial }: Inbox, watcher: Watcher, only?: Layout): void {
  const nodes: Node[] = [];
  descend(display.root, (node) => node.layout === (only ?? node.layout) && nodes.push(node));
  if (nodes.some(({ layout }) => display.bare[layout.id])) {
    throw new Error("Cannot follow a receiver that has put entities into columns. Do this before intoColumns");
  }
  for (const node of nodes) {
    const { row, numbers, others } = node.layout;
    if (node.shelf?.branch.kind === "typedArray") numbers.set(node.value as number[]);
    else row.gather(node.value, numbers.fill(0), others);
    watcher.show(node, node.blobs);
  }
  watcher.applied(tick, isPartial);
  display.watchers.push(watcher);
}
