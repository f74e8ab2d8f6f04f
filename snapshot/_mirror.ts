import { indexOfKey, mergeInto, retain } from "./_arrays.ts";
import type { Capture } from "./_capture.ts";
import type { Entity } from "./_entity.ts";
import type { Frame } from "./_frame.ts";
import type { Layout, Schema } from "./_layout.ts";
import { Predictor } from "./_predictor.ts";
import { Statistics } from "./_statistics.ts";
import { Changes, type Group, Track } from "./_track.ts";

/**
 * All that a sender and its receiver both know: entities, their motion, and the statistics of the coder. Packets are
 * coded against it. It changes only by `commit`, which both sides call for the same packets in the same order.
 */
export class Mirror {
  declare readonly schema: Schema;
  declare readonly root: Track;
  declare statistics: Statistics;
  declare readonly predictors: (Predictor | undefined)[];
  /** Those of the last packet committed. */
  seq = 0;
  tick = 0;
  commits = 0;
  /** The number and the tick of the last commit of a complete packet. */
  completeAt = 0;
  completeTick = 0;
  readonly #regrouped: Group[] = [];

  constructor(schema: Schema) {
    this.schema = schema;
    this.root = new Track(0, schema.root, undefined);
    this.statistics = new Statistics(schema.columns.length);
    this.predictors = schema.layouts.map(() => undefined);
  }

  /** Makes the world of `initialChanges` known. */
  start(initial: Changes): this {
    this.commit(initial);
    this.commits = this.completeAt = 0;
    for (let i = 0; i < initial.count; i++) initial.tracks[i].heardAt = -3;
    return this;
  }

  predictorOf(layout: Layout): Predictor {
    return this.predictors[layout.id] ??= new Predictor(layout);
  }

  /** Which of the last three commits held the track, as bits. */
  activityOf(track: Track): number {
    const age = this.commits - track.heardAt;
    return age < 3 ? track.history << age & 7 : 0;
  }

  /** Whether the track is known, with the codes and blobs of this row. */
  holds({ row, layout, blobs }: Track, frame: Frame, at: number): boolean {
    if (row < 0) return false;
    const { values } = this.predictorOf(layout), others = frame.blobsAt(layout, at);
    for (let lane = 0; lane < layout.width; lane++) if (values[row + lane] !== frame.codes[at + lane]) return false;
    for (let i = 0; i < blobs.length; i++) {
      if (blobs[i] !== others[i] && !layout.blobs[i].type.equals(blobs[i], others[i])) return false;
    }
    return true;
  }

  commit(changes: Changes): void {
    const { tracks, rows, runs, tick } = changes;
    for (let i = changes.runsEnd - 2; i >= 0; i -= 2) {
      const start = runs[i], end = runs[i + 1];
      if (rows[start] >= 0) this.#commitRun(changes, start, end);
      else for (let at = start; at < end; at++) this.#commitRemoval(tracks[at], changes.seq);
    }
    while (this.#regrouped.length) {
      const group = this.#regrouped.pop()!;
      if (group.joining) {
        retain(group.known, isKnown);
        retain(group.active, isKnown);
        mergeInto(group.known, group.joining);
      }
      if (group.waking) mergeInto(group.active, group.waking);
      group.joining = group.waking = undefined;
    }
    this.statistics.learn(changes.lessons, 0, changes.lessonCount, 1);
    this.seq = changes.seq;
    this.tick = tick;
    this.commits++;
    if (!changes.isPartial) this.completeAt = this.commits, this.completeTick = tick;
  }

  #commitRun(changes: Changes, start: number, end: number): void {
    const { tracks, rows, frame, tick, seq } = changes, { layout } = tracks[start];
    const { commits, completeAt, completeTick } = this;
    const predictor = this.predictorOf(layout), hasBlobs = layout.blobs.length > 0;
    for (let i = start; i < end; i++) if (tracks[i].row < 0) tracks[i] = resolve(tracks[i]);
    if (layout.width) predictor.learn(predictor.runOf(this, changes, start, end, 0));
    for (let i = start; i < end; i++) {
      const track = tracks[i], age = commits - track.heardAt;
      if (track.row < 0) {
        track.row = predictor.adopt(frame.codes, rows[i]);
        track.span = 1;
        if (track.group) this.#regroup(track.group = homeOf(track.group)).push(track);
      } else {
        // A complete packet that left it out has said that it was at rest then.
        const span = tick - (track.heardAt < completeAt ? completeTick : track.tick);
        track.span = span < 1 ? 1 : span;
      }
      if (track.history === 0 && track.group) (this.#touch(track.group).waking ??= []).push(track);
      track.history = age < 2 ? track.history << age + 1 & 7 | 1 : 1;
      if (hasBlobs) track.blobs = frame.blobsAt(layout, rows[i]);
      track.heardAt = commits + 1;
      track.tick = tick;
      confirm(track, seq);
    }
  }

  #commitRemoval(mentioned: Track, seq: number): void {
    const track = resolve(mentioned);
    confirm(mentioned, seq);
    if (track.row < 0) return;
    this.#regroup(track.group!);
    this.#forget(track);
  }

  #touch(group: Group): Group {
    if (!group.joining && !group.waking) this.#regrouped.push(group);
    return group;
  }

  #regroup(group: Group): Track[] {
    return this.#touch(group).joining ??= [];
  }

  #forget(track: Track): void {
    if (track.row >= 0) this.predictorOf(track.layout).pool.release(track.row);
    track.row = -1;
    track.history = 0;
    for (const group of track.groups) {
      if (!group) continue;
      for (const child of group.known) this.#forget(child);
      group.known.length = group.active.length = 0;
    }
  }
}

/** The initial world, as changes that make it from nothing under `root`. */
export function initialChanges(initial: Capture, root: Track): Changes {
  const changes = new Changes();
  changes.frame = initial.frame;
  (function add(entity: Entity, track: Track): void {
    for (const family of entity.families) {
      for (const child of family?.members ?? []) {
        add(child, new Track(child.key, child.layout, track.groupOf(family!.branch)));
      }
    }
    changes.addAlone(track, initial.frameRowOf(entity));
  })(initial.root, root);
  return changes;
}

/** On the sender, a track stops being due once the receiver has a packet with its present content. */
function confirm(track: Track, seq: number): void {
  if (track.changedAt <= seq) track.changedAt = 0;
  if (track.bornAt <= seq) track.bornAt = 0;
}

function isKnown(track: Track): boolean {
  return track.row >= 0;
}

/** A receiver makes a new track each time it reads an unknown entity. This finds the one that an earlier commit took. */
export function resolve(track: Track): Track {
  if (track.row >= 0 || !track.group) return track;
  const { known } = homeOf(track.group), twin = known[indexOfKey(known, track.key)];
  return twin?.row >= 0 ? twin : track;
}

function homeOf({ owner, branch }: Group): Group {
  if (owner.row >= 0 || !owner.group) return owner.groupOf(branch);
  const { known, joining } = homeOf(owner.group), twin = known[indexOfKey(known, owner.key)];
  // An owner that came and went twice while packets were in flight may be joining as yet another track.
  return (twin?.row >= 0 ? twin : joining?.find(({ key }) => key === owner.key) ?? owner).groupOf(branch);
}
