import type { Layout } from "../_model/layout.ts";
import type { Display } from "../_receive/display.ts";
import { Members, Node } from "../_receive/node.ts";
import { hasCreate, isOutdated } from "../_receive/painter.ts";

/** By layout, objects that `create` has made and that no entity has. */
export type Spares = Map<Layout, unknown[]>;

/**
 * Makes a display show its entities in plain objects from now on. Those that `create` has made for it, as for an
 * initial world, go to the spares, from whose end another display takes them in the same order.
 */
export function handOver(display: Display, spares: Spares): void {
  const { painter } = display;
  painter.usesCreate = false;

  function visit(node: Node, isEntity: boolean): void {
    const { value, object, parts } = node;
    if (!value || isOutdated(value)) return;
    if (isEntity && hasCreate(value.layout)) {
      if (!spares.get(value.layout)?.push(object)) spares.set(value.layout, [object]);
      node.object = {};
    }
    node.children.forEach((child, index) => {
      if (child instanceof Members) visitMembers(child);
      else if (child instanceof Node && value.layout.fields[index].shape.kind !== "converted") {
        visit(child, isEntity);
        parts[index] = child.object;
      }
    });
    painter.fill(node, value);
  }

  function visitMembers(members: Members): void {
    for (const node of members.list) visit(node, true);
    if (members.list.length) members.fillList();
    for (const node of members.byKey.values()) {
      const before = node.object;
      visit(node, !!members.field);
      if (node.object !== before) members.put(node, before);
    }
    members.settle();
  }

  for (const members of display.tables) if (!members.sink) visitMembers(members);
  for (const objects of spares.values()) objects.reverse();
}
