import { mergeInto } from "./_arrays.ts";
import type { Capture } from "./_capture.ts";
import { type Entity, NO_BRANCHES } from "./_entity.ts";
import type { Lens } from "./_lens.ts";
import type { Mirror } from "./_mirror.ts";
import { type Changes, type Group, REMOVE, SKIP, Track, UPDATE } from "./_track.ts";

/**
 * Works out what is due on a link. A track is due from the packet in which it changes, appears or leaves until the
 * receiver is known to have that packet or a later one that held it. So a packet that leaves an entity out never
 * means that it has gone back to the baseline.
 */
export class Plan {
  #seq = 0;
  #plannedAt = 0;
  #tick = 0;
  #elapsed = 0;
  readonly #hasBudget: boolean;

  /**
   * `apart` tells by column which branches a budget sends apart from their owner, and `watched` by layout which
   * entities must be looked into even if nothing in them changed.
   */
  constructor(
    readonly capture: Capture,
    readonly mirror: Mirror,
    readonly lens: Lens,
    readonly apart: readonly boolean[],
    readonly watched: readonly boolean[],
  ) {
    this.#hasBudget = apart.includes(true);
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

  /** Notes that the receiver has a packet. */
  confirm(changes: Changes): void {
    const { tracks, count, seq } = changes;
    for (let i = 0; i < count; i++) {
      const track = tracks[i];
      if (track.changedAt <= seq) track.changedAt = 0;
      if (track.bornAt <= seq) track.bornAt = 0;
    }
    this.mirror.commit(changes);
  }

  /** Returns whether the track changed since the last packet. */
  #follow(track: Track, entity: Entity): boolean {
    const { mirror, capture } = this, { branches, id } = track.layout;
    const isNew = track.source !== entity;
    let changed = entity.ownAt > this.#plannedAt, isDue = false;
    if (isNew) {
      track.source = entity;
      // A track of the initial world, or of a copied mirror, may well be right already.
      changed = track.changedAt > 0 || track.row < 0 || !mirror.holds(track, capture.frame, capture.frameRowOf(entity));
      if (track.changedAt || track.row < 0) track.bornAt = this.#seq;
    }
    if (branches.length && (isNew || track.changedAt || entity.treeAt > this.#plannedAt || this.watched[id])) {
      for (const branch of branches) {
        const family = entity.families[branch.index];
        if (!family && !track.groups[branch.index]) continue;
        const group = track.groupOf(branch), selection = family && this.lens.select(family, capture.current);
        const entities = selection?.entities ?? family?.members ?? NO_BRANCHES;
        const inner = this.#followAll(group, entities, selection?.count ?? entities.length, selection?.priorities);
        changed ||= inner && !this.apart[branch.column];
        isDue ||= group.due > 0;
      }
    }
    if (changed) track.changedAt = this.#seq;
    track.due = isDue || track.changedAt ? UPDATE : SKIP;
    return changed;
  }

  /** Walks a group's tracks beside the visible entities. Both are sorted by key. */
  #followAll(group: Group, entities: Entity[], count: number, priorities?: number[]): boolean {
    const all = tracksOf(group), isRanked = this.apart[group.branch.column];
    let added: Track[] | undefined;
    let changed = false, next = 0, kept = 0, due = 0, dueUnknown = 0;
    for (let i = 0; i < count || next < all.length;) {
      const entity = i < count ? entities[i] : undefined;
      let track = next < all.length ? all[next] : undefined;
      let priority = 1;
      if (track && (!entity || track.source !== entity && track.key < entity.key)) {
        next++;
        if (track.source || track.row >= 0 && !track.changedAt) this.#remove(track), changed = true;
        if (track.row < 0 && (!track.changedAt || this.#hasBudget && !track.wasSent)) continue;
        track.due = REMOVE;
        all[kept++] = track;
      } else {
        if (track && (track.source === entity || track.key === entity!.key)) all[kept++] = track, next++;
        else (added ??= []).push(track = new Track(entity!.key, entity!.layout, group));
        if (this.#follow(track, entity!)) changed = true;
        if (isRanked && priorities?.length) priority = priorities[i];
        i++;
      }
      if (!track.due) continue;
      due++;
      if (track.row < 0) dueUnknown++;
      if (isRanked) track.urgency += priority * this.#elapsed;
    }
    if (kept < all.length) all.length = kept;
    if (added) mergeInto(all, added);
    group.due = due;
    group.dueUnknown = dueUnknown;
    return changed;
  }

  /** All that is in it counts as changed too, as the receiver drops that, and needs it again if the entity returns. */
  #remove(track: Track): void {
    track.source = undefined;
    track.changedAt = this.#seq;
    for (const group of track.groups) if (group) { for (const child of tracksOf(group)) this.#remove(child); }
  }
}

function tracksOf(group: Group): Track[] {
  return group.all === NO_BRANCHES ? group.all = [...group.known] : group.all;
}
