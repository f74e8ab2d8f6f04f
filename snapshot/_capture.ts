import { type ChoiceShape, isPlainObject, type MapShape, type TypedArrayShape } from "@tickpack/delta/shape";
import { type EntityKey, mergeInto, retain } from "./_arrays.ts";
import { reject, REJECTED } from "./_coder.ts";
import { Entity, Family } from "./_entity.ts";
import { type Blobs, Frame } from "./_frame.ts";
import { type Branch, childLayout, CHUNK, type Layout, type Schema } from "./_layout.ts";
import { countJoined, countLeft } from "./_list_match.ts";
import { RowSource } from "./_row_source.ts";
import { Store } from "./_store.ts";

/** After this many searches that find nothing, a list's elements have changed and not moved. */
const FUTILE_SEARCHES = 2;
/** A value that repeats its parts can be endless, so its type checks the size once it adds this many entities. */
const MANY_BIRTHS = 1 << 18;

/**
 * The world as it was last captured. A capture first walks the game's state and only notes what changed. It touches
 * the entities once all of the state is known to fit, so one that fails leaves no trace.
 */
export class Capture {
  declare readonly schema: Schema;
  declare readonly root: Entity;
  /** Counts attempts, from 1. */
  serial = 0;
  /** The serial of the last success. */
  current = 0;
  frame: Frame = new Frame();
  #next = new Frame();
  readonly #retired: Frame[] = [];
  readonly #stores: Store[];
  readonly #changed: Entity[] = [];
  #changedCount = 0;
  readonly #edits: (() => void)[] = [];
  /** The branch values of the entities being visited, as a recursive type reuses its layout's working space. */
  readonly #stack: unknown[] = [];
  #top = 0;
  /** Pairs: a list's element and the source that it had. The next capture matches by it, so a failure puts it back. */
  readonly #replaced: unknown[] = [];
  #replacedEnd = 0;
  #births = 0;
  #depth = 0;
  #rowSource: RowSource | undefined;

  constructor(schema: Schema) {
    this.schema = schema;
    this.root = new Entity(0, schema.root);
    this.#stores = schema.layouts.map((layout) => new Store(layout));
  }

  /** Throws the type's own error if `state` does not fit it. */
  take(state: unknown): void {
    this.serial++;
    this.#changedCount = this.#top = this.#depth = 0;
    this.#replacedEnd = this.#births = 0;
    this.#rowSource = undefined;
    this.#next.clear();
    try {
      this.#visit(this.root, state, this.root.layout.row.gather);
    } catch (error) {
      this.#edits.length = 0;
      for (let i = 0; i < this.#replacedEnd; i += 2) (this.#replaced[i] as Entity).source = this.#replaced[i + 1];
      // The fast walk knows no paths. The type's own walk finds the same fault and names it.
      if (this.#rowSource) (this.#rowSource as RowSource).explain();
      this.schema.type.snap(state);
      throw error === REJECTED ? new TypeError("Cannot capture the state: it does not fit its type") : error;
    }
    this.#apply();
  }

  /** Where the entity stands in `frame`. */
  frameRowOf(entity: Entity): number {
    return entity.framedAt === this.current ? entity.frameRow : this.#bringToFrame(entity);
  }

  #bringToFrame(entity: Entity): number {
    const { frame } = this, { layout, row } = entity;
    const at = entity.frameRow = frame.addRow(layout);
    this.#stores[layout.id].copyCodes(row, frame.codes, at);
    frame.setBlobs(layout, at, entity.blobs);
    entity.framedAt = this.current;
    return at;
  }

  #apply(): void {
    const frame = this.#next, { serial } = this, changed = this.#changed;
    for (let i = 0, count = this.#changedCount; i < count; i++) {
      const entity = changed[i];
      entity.treeAt = serial;
      if (entity.stagedRow < 0) continue;
      entity.frameRow = entity.stagedRow;
      entity.ownAt = entity.framedAt = serial;
      if (entity.layout.blobs.length > 0) entity.blobs = frame.blobsAt(entity.layout, entity.frameRow);
    }
    while (this.#edits.length) this.#edits.pop()!();
    this.current = serial;
    this.#next = this.frame.users ? this.#exchange(this.frame) : this.frame;
    this.frame = frame;
  }

  #exchange(busy: Frame): Frame {
    const retired = this.#retired;
    const free = retired.findIndex((frame) => !frame.users);
    const frame = retired[free] ?? new Frame();
    retired[free < 0 ? retired.length : free] = busy;
    return frame;
  }

  #visit(entity: Entity, value: unknown, gather: Layout["row"]["gather"]): boolean {
    const { layout } = entity;
    entity.source = value;
    entity.seenAt = this.serial;
    if (gather(value, layout.numbers, layout.others) !== true) reject();
    return layout.others.length === 0 ? this.#stage(entity, entity.blobs) : this.#visitOthers(entity);
  }

  #visitOthers(entity: Entity): boolean {
    const { branches, others } = entity.layout, changed = this.#stage(entity, blobsOf(entity));
    if (branches.length === 0) return changed;
    const stack = this.#stack, base = this.#top;
    for (const branch of branches) stack[this.#top++] = others[branch.at];
    let inner = false;
    for (const branch of branches) inner = this.#visitBranch(entity, branch, stack[base + branch.index]) || inner;
    this.#top = base;
    if (inner && !changed) (this.#changed[this.#changedCount++] = entity).stagedRow = -1;
    return changed || inner;
  }

  /**
   * Puts the gathered row in the next frame if it has changed. A moving entity lives in the frames alone. It goes to the
   * store once it rests, with its raw numbers, so that an idle one needs no quantizing.
   */
  #stage(entity: Entity, blobs: Blobs): boolean {
    const { layout } = entity, { numbers, width } = layout, isOld = entity.ownAt > 0 && blobs === entity.blobs;
    if (isOld && entity.isCached === true && this.#stores[layout.id].matches(entity.row)) return false;
    const frame = this.#next, at = frame.addRow(layout), { codes } = frame;
    if (!layout.codes.quantize(numbers, codes, at)) reject();
    if (isOld) {
      const isFramed = entity.framedAt === this.current, from = isFramed ? entity.frameRow : entity.row;
      const old = isFramed ? this.frame.codes : this.#stores[layout.id].values;
      let lane = 0;
      while (lane < width && codes[at + lane] === old[from + lane]) lane++;
      if (lane === width) {
        this.#stores[layout.id].keep(entity, codes, at);
        return false;
      }
    }
    if (entity.ownAt === 0 && ++this.#births === MANY_BIRTHS) this.schema.type.snap(this.root.source);
    frame.setBlobs(layout, at, blobs);
    entity.isCached = false;
    entity.stagedRow = at;
    this.#changed[this.#changedCount++] = entity;
    return true;
  }

  #visitBranch(owner: Entity, branch: Branch, value: unknown): boolean {
    const { kind, shape } = branch;
    const option = kind === "choice" ? (shape as ChoiceShape).indexOf(value) : 0;
    if (option < 0) reject();
    if (option === branch.absent && !owner.families[branch.index]) return false;
    const family = owner.families[branch.index] ??= new Family(branch);
    if (kind === "map") return this.#visitMap(family, value);
    if (kind === "list") return this.#visitList(family, value);
    if (kind === "typedArray") return this.#visitChunks(family, value as ArrayLike<number>);

    if (option === branch.absent) return this.#regroup(family, 0);
    const isRecursion = shape.kind === "lazy" && owner !== this.root;
    if (isRecursion && ++this.#depth > shape.maxDepth) reject();
    const old: Entity | undefined = family.members[0];
    const entity = old?.key === option ? old : new Entity(option, childLayout(branch, option));
    const changed = this.#visit(entity, value, entity.layout.row.gather);
    if (isRecursion) this.#depth--;
    return entity === old ? changed : this.#regroup(family, 0, [entity]);
  }

  #visitMap(family: Family, map: unknown): boolean {
    const { branch, order } = family, { record } = branch.shape as MapShape, [layout] = branch.layouts;
    let { gather } = layout.row;
    let count = 0, changed = false;
    family.arrivals = undefined;
    if (map instanceof RowSource) {
      this.#rowSource = map;
      gather = map.gatherer(layout);
      for (const ids = map.ids(); count < ids.length; count++) {
        if (this.#visit(this.#entry(family, ids[count], count), ids[count], gather)) changed = true;
      }
      this.#rowSource = undefined;
    } else if (record && isPlainObject(map)) {
      for (const key of Object.keys(map)) {
        if (this.#visit(this.#entry(family, key, count++), map[key], gather)) changed = true;
      }
    } else if (!record && map instanceof Map) {
      // Unlike an iterator, this allocates nothing for each entry.
      map.forEach((value, key) => {
        if (this.#visit(this.#entry(family, key, count++), value, gather)) changed = true;
      });
    } else reject();
    if (count > branch.maxLength) reject();
    if (order.length > count) order.length = count;
    const added = (family as Family).arrivals && [...family.arrivals!.values()];
    family.arrivals = undefined;
    return this.#regroup(family, count - (added?.length ?? 0), added) || changed;
  }

  /** The entity for the map's entry at `index`. Maps mostly keep their order, which saves the lookup. */
  #entry(family: Family, key: EntityKey, index: number): Entity {
    const { order } = family;
    const isInPlace = index < order.length && order[index].key === key && order[index].ownAt > 0;
    const entity = isInPlace ? order[index] : order[index] = lookUp(family, key);
    // Two keys that are one on the wire.
    if (entity.seenAt === this.serial) reject();
    return entity;
  }

  /** Keys only order the elements. They may have gaps, so one that leaves or joins at an end moves no other. */
  #visitList(family: Family, list: unknown): boolean {
    if (!Array.isArray(list) || list.length > family.branch.maxLength) return reject();
    const { members } = family, layout = family.branch.layouts[0];
    const front = countJoined(members, list);
    let added: Entity[] | undefined;
    let changed = false, next = 0, searches = FUTILE_SEARCHES;
    let key = (members[0]?.key as number ?? 0) - front - 1;
    for (let i = 0; i < list.length; i++) {
      if (searches && i >= front && next < members.length && members[next].source !== list[i]) {
        const skipped = countLeft(members, next, list, i);
        if (!skipped) searches--;
        next += skipped;
      }
      const entity = i >= front && next < members.length ? members[next++] : new Entity(key + 1, layout);
      if (!entity.ownAt) (added ??= []).push(entity);
      else if (entity.source !== list[i]) {
        this.#replaced[this.#replacedEnd++] = entity;
        this.#replaced[this.#replacedEnd++] = entity.source;
      }
      key = entity.key as number;
      if (this.#visit(entity, list[i], layout.row.gather)) changed = true;
    }
    return this.#regroup(family, list.length - (added?.length ?? 0), added) || changed;
  }

  #visitChunks(family: Family, array: ArrayLike<number>): boolean {
    const { of, minLength, maxLength } = family.branch.shape as TypedArrayShape;
    if (!(array instanceof of) || array.length < minLength || array.length > maxLength) reject();
    const { members } = family, layout = family.branch.layouts[0];
    const source = { array, from: 0 };
    let added: Entity[] | undefined;
    let changed = false, count = 0;
    for (; source.from < array.length; source.from += CHUNK, count++) {
      const entity = members[count] ?? new Entity(count, layout);
      if (!entity.ownAt) (added ??= []).push(entity);
      if (this.#visit(entity, source, layout.row.gather)) changed = true;
    }
    return this.#regroup(family, Math.min(count, members.length), added) || changed;
  }

  /** Notes that members which this capture did not see have left. Returns whether any entity came or went. */
  #regroup(family: Family, staying: number, added?: Entity[]): boolean {
    if (!added && staying === family.members.length) return false;
    this.#noteEdit(family, added ?? []);
    return true;
  }

  /** Apart from `#regroup`, whose common path would otherwise pay for this closure. */
  #noteEdit(family: Family, added: Entity[]): void {
    this.#edits.push(() => {
      retain(family.members, (entity) => {
        if (entity.seenAt === this.serial) return true;
        family.byKey?.delete(entity.key);
        this.#release(entity);
        return false;
      });
      for (const entity of added) family.byKey?.set(entity.key, entity);
      mergeInto(family.members, added);
      if (family.byKey) family.members.forEach((entity, rank) => entity.rank = rank);
      family.changedAt = this.serial;
    });
  }

  #release(entity: Entity): void {
    if (entity.row >= 0) this.#stores[entity.layout.id].pool.release(entity.row);
    entity.ownAt = 0;
    entity.source = undefined;
    for (const family of entity.families) for (const child of family?.members ?? []) this.#release(child);
  }
}

function lookUp(family: Family, key: EntityKey): Entity {
  const { byKey, branch } = family;
  let entity = byKey!.get(key) ?? byKey!.get(key = (branch.shape as MapShape).key.snap(key)) ??
    family.arrivals?.get(key);
  if (!entity) (family.arrivals ??= new Map()).set(key, entity = new Entity(key, branch.layouts[0]));
  return entity;
}

/** The entity's blobs as just gathered: the same list if none has changed. */
function blobsOf({ layout: { blobs, constants, others }, blobs: old }: Entity): Blobs {
  for (const { type, at } of constants) if (!type.equals(type.initial(), others[at])) reject();
  let result = old;
  for (let i = 0; i < blobs.length; i++) {
    const { type, at } = blobs[i], value = others[at];
    if (old.length && (typeof value === "string" && value === old[i] || type.equals(old[i], value))) continue;
    if (result === old) result = [...old];
    (result as unknown[])[i] = type.snap(value);
  }
  return result;
}
