import { mergeInto } from "./_arrays.ts";
import type { Capture } from "./_capture.ts";
import { type Entity, NO_BRANCHES } from "./_entity.ts";
import { branchesOf } from "./_layout.ts";
import type { Lens } from "./_lens.ts";
import type { Mirror } from "./_mirror.ts";
import { type Group, REMOVE, SKIP, Track, UPDATE } from "./_track.ts";

/**
 * Works out what is due on a link. A track is due from the packet in which it changes, appears or leaves until the
 * receiver is known to have that packet or a later one that held it. So a packet that leaves an entity out never
 * means that it has gone back to the baseline.
 */
export class Plan {
  declare readonly capture: Capture;
  declare readonly mirror: Mirror;
  declare readonly lens: Lens;
  declare readonly apart: readonly boolean[];
  declare readonly watched: readonly boolean[];
  #seq = 0;
  #plannedAt = 0;
  #tick = 0;
  #elapsed = 0;
  readonly #hasBudget: boolean;
  readonly #holdsWatched: boolean[] = [];

  /**
   * `apart` tells by column which branches a budget sends apart from their owner, and `watched` by layout which
   * entities must be looked into even if nothing in them changed.
   */
  constructor(
    capture: Capture,
    mirror: Mirror,
    lens: Lens,
    apart: readonly boolean[],
    watched: readonly boolean[],
  ) {
    this.capture = capture;
    this.mirror = mirror;
    this.lens = lens;
    this.apart = apart;
    this.watched = watched;
    this.#hasBudget = apart.includes(true);
    for (const { column, layouts } of branchesOf(mirror.schema)) {
      this.#holdsWatched[column] = layouts.some(({ id }) => watched[id]);
    }
  }

  /** Sets `due` in all tracks and groups for packet `seq`. */
  prepare(seq: number, tick: number): void {
    this.#elapsed = this.#seq ? Math.max(1, tick - this.#tick) : 1;
    this.#seq = seq;
    this.#tick = tick;
    this.#follow(this.mirror.root, this.capture.root);
    this.mirror.root.urgency += this.#elapsed;
    this.#plannedAt = this.capture.current;
  }

  /** Returns whether the track changed since the last packet. */
  #follow(track: Track, entity: Entity): boolean {
    const isNew = track.source !== entity;
    let changed = isNew ? this.#link(track, entity) : entity.ownAt > this.#plannedAt;
    track.due = SKIP;
    if (track.groups.length && this.#followBranches(track, entity, isNew)) changed = true;
    if (changed) track.changedAt = this.#seq;
    if (track.changedAt) track.due = UPDATE;
    return changed;
  }

  /** A track of the initial world, or of a copied mirror, may well be right already. Returns whether it is not. */
  #link(track: Track, entity: Entity): boolean {
    const { mirror, capture } = this;
    track.source = entity;
    if (!track.changedAt && track.row >= 0) return !mirror.holds(track, capture.frame, capture.frameRowOf(entity));
    track.bornAt = this.#seq;
    return true;
  }

  /** Makes the track due if anything in it is. Returns whether anything changed that travels with it. */
  #followBranches(track: Track, entity: Entity, isNew: boolean): boolean {
    const { branches, id } = track.layout;
    if (!isNew && !track.changedAt && entity.treeAt <= this.#plannedAt && !this.watched[id]) return false;
    let changed = false;
    for (const branch of branches) {
      const family = entity.families[branch.index];
      if (!family && !track.groups[branch.index]) continue;
      const group = track.groupOf(branch), selection = family && this.lens.select(family, this.capture.current);
      const entities = selection?.entities ?? family?.members ?? NO_BRANCHES;
      const inner = this.#followAll(group, entities, selection?.count ?? entities.length, selection?.priorities);
      changed ||= inner && !this.apart[branch.column];
      if (group.dueCount) track.due = UPDATE;
    }
    return changed;
  }

  /** Walks a group's tracks beside the visible entities. Both are sorted by key. */
  #followAll(group: Group, entities: Entity[], count: number, priorities: number[] = NO_BRANCHES): boolean {
    const all = tracksOf(group), { quiet, due, branch } = group, isRanked = this.apart[branch.column] === true;
    const seq = this.#seq, plannedAt = this.#plannedAt, isWatched = this.#holdsWatched[branch.column] === true;
    let added: Track[] | undefined;
    let changed = false, next = 0, kept = 0, dueCount = 0;
    for (let i = 0; i < count || next < all.length;) {
      // The usual case: the same entities as before, which are quiet or have no branches.
      for (; i < count && next < quiet.length; i++, next++, kept++) {
        const entity = entities[i];
        if (isWatched || quiet[next] !== entity || entity.treeAt > plannedAt) {
          const track = all[next];
          if (track.source !== entity || track.groups !== NO_BRANCHES) break;
          if (entity.ownAt > plannedAt) track.changedAt = seq, changed = true;
          if (track.changedAt === 0) track.due = SKIP, quiet[next] = entity;
          else {
            track.due = UPDATE;
            quiet[next] = undefined;
            due[dueCount++] = track;
            if (isRanked) track.urgency += (priorities.length > 0 ? priorities[i] : 1) * this.#elapsed;
          }
        }
        if (kept < next) all[kept] = all[next], quiet[kept] = quiet[next];
      }
      if (i === count && next === all.length) break;
      const entity = i < count ? entities[i] : undefined;
      let track = next < all.length ? all[next] : undefined, priority = 1, isNew = false;
      if (track && (!entity || track.source !== entity && track.key < entity.key)) {
        next++;
        if (track.source || track.row >= 0 && !track.changedAt) this.#remove(track), changed = true;
        if (track.row < 0 && (!track.changedAt || this.#hasBudget && !track.wasSent)) continue;
        track.due = REMOVE;
      } else {
        if (track && (track.source === entity || track.key === entity!.key)) next++;
        else (added ??= []).push(track = new Track(entity!.key, entity!.layout, group)), isNew = true;
        if (this.#follow(track, entity!)) changed = true;
        if (isRanked && priorities.length) priority = priorities[i];
        i++;
      }
      if (!isNew && kept < next - 1) all[kept] = track;
      if (!isNew) quiet[kept++] = track.due ? undefined : entity;
      if (!track.due) continue;
      due[dueCount++] = track;
      if (isRanked) track.urgency += priority * this.#elapsed;
    }
    if (kept < all.length) all.length = quiet.length = kept;
    if (added) mergeInto(all, added), quiet.fill(undefined);
    group.dueCount = dueCount;
    return changed;
  }

  /** All that is in it counts as changed too, as the receiver drops that, and needs it again if the entity returns. */
  #remove(track: Track): void {
    track.source = undefined;
    track.changedAt = this.#seq;
    for (const group of track.groups) {
      if (!group) continue;
      for (const child of tracksOf(group)) this.#remove(child);
      group.quiet.fill(undefined);
    }
  }
}

function tracksOf(group: Group): Track[] {
  if (group.all === NO_BRANCHES) Object.assign(group, { all: [...group.known], quiet: [], due: [] });
  return group.all;
}
