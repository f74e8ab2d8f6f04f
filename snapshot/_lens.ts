import { isPlainObject } from "@tickpack/delta/shape";
import { type EntityKey, withRoom } from "./_arrays.ts";
import type { Capture } from "./_capture.ts";
import type { Entity, Family } from "./_entity.ts";
import { type Branch, branchesOf, isSecret, layoutsAbove, mapsNamed, type Schema } from "./_layout.ts";
import type { MapRule, SecretRule } from "./view.ts";

type Rule = MapRule<unknown, unknown, unknown> & SecretRule<unknown, unknown>;

/** The visible entities of a family, sorted by key. */
export class Selection {
  entities: Entity[] = [];
  /** Room for `entities`, where a callback picks them. */
  readonly filtered: Entity[] = [];
  readonly priorities: number[] = [];
  count = 0;
  decidedAt = 0;
  /** What `keys` last gave, and the members that they named then. */
  readonly keys: unknown[] = [];
  readonly named: Entity[] = [];
  namedAt = 0;
}

const NOTHING = /* @__PURE__ */ new Selection();

const CALLBACKS = ["visible", "keys", "priority", "reveal"] as const;

/** So that entities with a priority of 0 are late but not starved, and those with Infinity take turns. */
const MIN_PRIORITY = 1 / 1024, MAX_PRIORITY = 2 ** 32;

let ranks: Int32Array = new Int32Array(0);

/** A connection's view. It is decided while the game's objects are known to be as captured, and used later. */
export class Lens {
  /** By a branch's column. */
  readonly rules: (Rule | undefined)[];
  /** By layout: whether a rule applies in it or below it. */
  readonly leadsToRule: boolean[];
  readonly #selections = new WeakMap<Family, Selection>();
  #serial = 0;

  constructor(schema: Schema, view: Record<string, Rule | undefined>) {
    if (!isPlainObject(view)) {
      throw new TypeError("Cannot use the view: it must be a plain object, such as { players: { visible } }");
    }
    const rules = this.rules = schema.columns.map((): Rule | undefined => undefined);
    for (const [name, rule] of Object.entries(view)) {
      for (const branch of branchesRuledBy(schema, name, rule)) rules[branch.column] = rule;
    }
    this.leadsToRule = layoutsAbove(schema, ({ column }) => !!rules[column]);
  }

  /** If a callback throws, what it and those after it would have shown stays hidden. */
  decide({ root, current }: Capture): void {
    this.#serial = current;
    this.#decideIn(root, root.source, undefined);
  }

  /** What is visible of a family in the last capture, or undefined if no rule applies. */
  select(family: Family, serial: number): Selection | undefined {
    const rule = this.rules[family.branch.column];
    if (!rule) return isSecret(family.branch) ? NOTHING : undefined;
    const selection = this.#selections.get(family);
    if (selection?.decidedAt === serial) return selection;
    return rule.visible || rule.keys || rule.reveal ? NOTHING : undefined;
  }

  #decideIn(entity: Entity, owner: unknown, ownerKey: unknown): void {
    for (const family of entity.families) {
      if (!family) continue;
      const { branch } = family, rule = this.rules[branch.column];
      const selection = rule && this.#choose(family, rule, owner, ownerKey);
      if (!branch.layouts.some(({ id }) => this.leadsToRule[id])) continue;
      const entities = selection?.entities ?? family.members;
      for (let i = 0, count = selection?.count ?? entities.length; i < count; i++) {
        const child = entities[i];
        if (branch.kind === "map") this.#decideIn(child, child.source, child.key);
        else if (branch.kind === "list") this.#decideIn(child, child.source, i);
        else this.#decideIn(child, owner, ownerKey);
      }
    }
  }

  #choose(family: Family, rule: Rule, owner: unknown, ownerKey: unknown): Selection {
    let selection = this.#selections.get(family);
    if (!selection) this.#selections.set(family, selection = new Selection());
    const { filtered: entities, priorities } = selection, isMap = family.branch.kind === "map";
    const candidates = isMap && rule.keys ? named(selection, family, rule.keys(owner), this.#serial) : family.members;
    const isPlain = isMap && !rule.visible && !rule.priority;
    let count = isPlain ? candidates.length : 0;
    selection.entities = isPlain ? candidates : entities;
    for (let i = count; i < candidates.length; i++) {
      const entity = candidates[i];
      if (isMap ? rule.visible && !rule.visible(entity.source, entity.key, owner) : !rule.reveal!(owner, ownerKey)) {
        continue;
      }
      if (isMap && rule.priority) {
        const priority = rule.priority(entity.source, entity.key, owner);
        priorities[count] = priority > MIN_PRIORITY ? Math.min(priority, MAX_PRIORITY) : MIN_PRIORITY;
      }
      entities[count++] = entity;
    }
    selection.count = count;
    selection.decidedAt = this.#serial;
    return selection;
  }
}

/** The members that `keys` names, sorted and each once. Most ticks, an index gives the keys that it gave before. */
function named(
  selection: Selection,
  { members, byKey, changedAt }: Family,
  keys: Iterable<unknown>,
  serial: number,
): Entity[] {
  const { keys: old, named } = selection;
  let isSame = selection.namedAt >= changedAt, count = 0;
  selection.namedAt = -1;
  for (const key of keys) {
    if (old[count] !== key) old[count] = key, isSame = false;
    count++;
  }
  if (!isSame || count !== old.length) {
    old.length = count;
    ranks = withRoom(ranks, count);
    for (let i = 0; i < count; i++) ranks[i] = byKey!.get(old[i] as EntityKey)?.rank ?? -1;
    const sorted = ranks.subarray(0, count).sort();
    let length = 0;
    for (let i = 0; i < count; i++) if (sorted[i] > (i ? sorted[i - 1] : -1)) named[length++] = members[sorted[i]];
    named.length = length;
  }
  selection.namedAt = serial;
  return named;
}

function branchesRuledBy(schema: Schema, name: string, rule: Rule | undefined): Branch[] {
  const refuse = (problem: string): never => {
    throw new TypeError(`Cannot use the view's rule for ${JSON.stringify(name)}: ${problem}`);
  };
  if (!isRule(rule)) return refuse("it must be an object, such as { visible: () => true }");
  // A misspelt filter must not show everything.
  for (const key of isPlainObject(rule) ? Object.keys(rule) : []) {
    if (!CALLBACKS.includes(key as keyof Rule)) {
      refuse(`${JSON.stringify(key)} is none of ${CALLBACKS.join(", ")}. Name a nested map by its dotted path`);
    }
  }
  for (const key of CALLBACKS) {
    if (rule[key] !== undefined && typeof rule[key] !== "function") refuse(`${key} must be a function`);
  }
  if (!rule.reveal) return mapsNamed(schema, name);
  const secrets = branchesOf(schema).filter((branch) => branch.name === name && isSecret(branch));
  if (!secrets.length) refuse("it has reveal, but names no t.secret field");
  return rule.visible || rule.keys || rule.priority ? [...secrets, ...mapsNamed(schema, name)] : secrets;
}

/** A plain object, or an instance with a callback. An array or a set has a `keys` method, but not one that is meant. */
function isRule(rule: unknown): rule is Rule {
  if (typeof rule !== "object" || !rule || Symbol.iterator in rule) return false;
  return CALLBACKS.some((key) => key in rule) || isPlainObject(rule);
}
