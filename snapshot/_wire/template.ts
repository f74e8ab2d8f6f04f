import type { Table } from "../_model/table.ts";
import { valueOfKey } from "../_model/keys.ts";
import type { Collection, Value } from "../_model/value.ts";

/** What the item at `index` of a new collection is coded against: its like in the template, or else `before` it. */
export function templateOfItem(
  template: Collection | undefined,
  count: number,
  index: number,
  before: Value | undefined,
): Value | undefined {
  return template?.items.length === count ? template.items[index] : before ?? template?.items[0];
}

/** What a spawn is coded against: the one before it, or for the first the table's youngest entity, if it has any. */
export interface SpawnTemplate {
  key: Value | undefined;
  value: Value | undefined;
}

export function firstTemplateOf({ entries, layout: { map } }: Table): SpawnTemplate {
  const youngest = entries.length ? entries[entries.length - 1] : undefined;
  return { key: youngest && valueOfKey(map!, youngest.key), value: youngest?.value };
}
