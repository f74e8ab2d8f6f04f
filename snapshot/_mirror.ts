import { indexOfKey, mergeInto, retain, withRoom } from "./_arrays.ts";
import type { Capture } from "./_capture.ts";
import type { Coder } from "./_coder.ts";
import type { Entity } from "./_entity.ts";
import type { Frame } from "./_frame.ts";
import type { Layout, Schema } from "./_layout.ts";
import { Predictor } from "./_predictor.ts";
import { Statistics } from "./_statistics.ts";
import { Changes, type Group, Track } from "./_track.ts";

/** A packet with more symbols teaches a sample of them, which bounds the time and memory that it takes. */
const MAX_LESSONS = 768;

/**
 * All that a sender and its receiver both know: entities, their motion, and the statistics of the coder. Packets are
 * coded against it. It changes only by `commit`, which both sides call for the same packets in the same order.
 */
export class Mirror {
  readonly root: Track;
  readonly statistics: Statistics;
  readonly predictors: (Predictor | undefined)[];
  /** Those of the last packet committed. */
  seq = 0;
  tick = 0;
  commits = 0;
  /** The number and the tick of the last commit of a complete packet. */
  completeAt = 0;
  completeTick = 0;
  readonly #regrouped: Group[] = [];

  constructor(readonly schema: Schema) {
    this.root = new Track(0, schema.root, undefined);
    this.statistics = new Statistics(schema.columns.length);
    this.predictors = schema.layouts.map(() => undefined);
  }

  /** Makes the world of `initialChanges` known. */
  start(initial: Changes): this {
    this.commit(initial);
    this.commits = this.completeAt = 0;
    for (let i = 0; i < initial.count; i++) initial.tracks[i].heardAt = -1, initial.tracks[i].history = 0;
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

  /**
   * The last tick at which a known track had its codes. If that is so because it rested, its motion is stopped, which
   * is safe to do before a commit: the commit that next holds it would do the same.
   */
  settle(track: Track, predictor: Predictor): number {
    if (track.heardAt >= this.completeAt) return predictor.values[track.row + track.layout.width];
    predictor.rest(track.row, !this.activityOf(track));
    return this.completeTick;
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
    const { tracks, rows, frame, tick } = changes;
    for (let i = changes.count - 1; i >= 0; i--) {
      const track = tracks[i].row < 0 ? resolve(tracks[i]) : tracks[i], at = rows[i];
      if (at < 0) {
        if (track.row >= 0) this.#regroup(track.group!), this.#forget(track);
        continue;
      }
      const predictor = this.predictorOf(track.layout);
      if (track.row < 0) {
        track.row = predictor.adopt(frame.codes, at, tick);
        track.history = 0;
        if (track.group) this.#regroup(track.group).push(track);
      } else predictor.update(track.row, frame.codes, at, tick, Math.max(1, tick - this.settle(track, predictor)));
      track.blobs = frame.blobsAt(track.layout, at);
      track.history = this.activityOf(track) << 1 & 7 | 1;
      track.heardAt = this.commits + 1;
    }
    while (this.#regrouped.length) {
      const group = this.#regrouped.pop()!;
      retain(group.known, isKnown);
      mergeInto(group.known, group.joining!);
      group.joining = undefined;
    }
    this.statistics.learn(changes.lessons, changes.lessonCount);
    this.seq = changes.seq;
    this.tick = tick;
    this.commits++;
    if (!changes.isPartial) this.completeAt = this.commits, this.completeTick = tick;
  }

  #regroup(group: Group): Track[] {
    if (!group.joining) this.#regrouped.push(group);
    return group.joining ??= [];
  }

  #forget(track: Track): void {
    if (track.row >= 0) this.predictorOf(track.layout).pool.release(track.row);
    track.row = -1;
    for (const group of track.groups) for (const child of group?.known.splice(0) ?? []) this.#forget(child);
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
    changes.add(track, initial.frameRowOf(entity));
  })(initial.root, root);
  return changes;
}

export function keepLessons(changes: Changes, { lessons, lessonCount }: Coder): void {
  const stride = Math.ceil(lessonCount / MAX_LESSONS);
  const count = changes.lessonCount = lessonCount / stride | 0;
  const kept = changes.lessons = withRoom(changes.lessons, count);
  // The offset varies, or a stride that divides a row's width would teach some fields only.
  if (stride > 1) {
    for (let i = 0; i < count; i++) kept[i] = lessons[i * stride + (Math.imul(i, 0x9e3779b1) >>> 16) % stride];
  } else for (let i = 0; i < count; i++) kept[i] = lessons[i];
}

function isKnown(track: Track): boolean {
  return track.row >= 0;
}

/** A receiver makes a new track each time it reads an unknown entity. This finds the one that an earlier commit took. */
export function resolve(track: Track): Track {
  if (track.row >= 0 || !track.group) return track;
  const group = track.group = resolve(track.group.owner).groupOf(track.group.branch);
  const twin = group.known[indexOfKey(group.known, track.key)];
  return twin?.row >= 0 ? twin : track;
}
