import { isSameArray } from "../_model/compare.ts";
import type { Field, Layout } from "../_model/layout.ts";
import type { Schema } from "../_model/schema.ts";
import { Collection, type Part, type Value, withParts, zeroOf } from "../_model/value.ts";
import { checkAnswer, isSecret, keysFrom, priorityFrom, type Rule } from "./rules.ts";

/** The priority of each entry of a projected map that a view names, by its key. */
export type Priorities = Map<unknown, number>;

/**
 * Takes out of a value the secrets and the entries of nested maps that a view hides. A result that is as the last one
 * is that very object, and what comes into view gets a new id. So nothing hidden can change a packet.
 */
export class Projector {
  /** The layouts with something to hide somewhere inside, and those of them where a rule decides it. */
  readonly projected: Set<Layout>;
  readonly ruled: Set<Layout>;
  /** Set after a rule has thrown, to hide all that the rules decide. */
  isBlind = false;
  readonly priorities: WeakMap<Collection, Priorities> = new WeakMap();
  readonly #throttled: Set<Layout>;

  constructor(schema: Schema, readonly rules: Map<Field, Rule>, readonly newId: () => number) {
    this.ruled = layoutsReaching(schema, (field) => rules.has(field));
    this.#throttled = layoutsReaching(schema, (field) => rules.has(field) && field.kind === "map");
    this.projected = layoutsReaching(schema, (field) => rules.has(field) || isSecret(field));
  }

  /** Whether a budget may send a value's nested maps bit by bit. */
  throttles({ layout }: Value): boolean {
    return this.#throttled.has(layout);
  }

  /** `owner` and `key` are the game's, for the innermost entity that the value is, or is a part of. */
  project(value: Value, last: Value | undefined, owner: unknown, key: unknown, id?: number): Value {
    let { parts } = value;
    if (this.projected.has(value.layout)) {
      parts = value.layout.fields.map((field, i) => this.#part(field, value.parts[i], last?.parts[i], owner, key));
    }
    if (last && last.codes === value.codes && isSameArray(parts, last.parts)) return last;
    return withParts(value, parts, id ?? last?.id ?? this.newId());
  }

  #part(field: Field, part: Part, last: Part, owner: unknown, key: unknown): Part {
    const isProjected = this.rules.has(field) || isSecret(field) ||
      field.layouts.some((inner) => this.projected.has(inner));
    if (!isProjected) return part;
    if (field.kind === "choice") return this.#option(field, part as Value, last as Value | undefined, owner, key);
    const old = last as Collection | undefined;
    const priorities = field.kind === "map" && this.rules.has(field) ? new Map() : undefined;
    const items = field.kind === "list"
      ? this.#elements(part as Collection, old)
      : this.#entries(field, part as Collection, old?.items ?? [], owner, priorities);
    const collection = old && isSameArray(items, old.items) ? old : new Collection(items);
    if (priorities) this.priorities.set(collection, priorities);
    return collection;
  }

  #option(field: Field, value: Value, last: Value | undefined, owner: unknown, key: unknown): Value {
    const rule = this.rules.get(field), [none] = field.layouts;
    const isHidden = isSecret(field) &&
      (this.isBlind || !rule?.reveal || !checkAnswer(rule.reveal(owner, key), "reveal", field));
    const isNone = isSecret(field) && (isHidden || value.layout === none);
    if (isNone) return last?.layout === none ? last : zeroOf(none, this.newId());
    return this.project(value, last?.layout === value.layout ? last : undefined, owner, key);
  }

  #elements({ items, objects }: Collection, last: Collection | undefined): Value[] {
    const byId = new Map(last?.items.map((item) => [item.id, item]));
    return items.map((item, i) => this.project(item, byId.get(item.id), objects![i], i, item.id));
  }

  /** Entries that stay in view keep their order, and those that come into view are last. */
  #entries(field: Field, map: Collection, olds: Value[], owner: unknown, priorities?: Priorities): Value[] {
    const rule = this.rules.get(field), { items, objects } = map;
    if (rule && this.isBlind) return [];
    const keys = rule?.keys && new Set(keysFrom(rule, owner, field));
    const placeOf = new Map(olds.map((item, place) => [item.key!.name, place]));
    const places: (Value | undefined)[] = olds.map(() => undefined);
    items.forEach((item, i) => {
      const { name } = item.key!, object = objects![i];
      if (keys && !keys.has(name)) return;
      if (rule?.visible && !checkAnswer(rule.visible(object, name, owner), "visible", field)) return;
      if (rule?.priority) priorities!.set(name, priorityFrom(rule, object, name, owner));
      const place = placeOf.get(name) ?? places.length;
      places[place] = this.project(item, olds[place], object, name);
    });
    return places.filter((item) => item !== undefined);
  }
}

/** The layouts that hold such a field, at any depth. Tables do not count as part of what holds them. */
function layoutsReaching({ layouts }: Schema, isWanted: (field: Field) => boolean): Set<Layout> {
  const found = new Set<Layout>();
  const reaches = (field: Field) => isWanted(field) || field.layouts.some((inner) => found.has(inner));
  // Inner layouts mostly come later, so only recursion takes another round.
  for (let size = -1; size < found.size;) {
    size = found.size;
    for (let i = layouts.length; i--;) if (layouts[i].codedFields.some(reaches)) found.add(layouts[i]);
  }
  return found;
}
