import type { LazyShape, MapShape } from "@tickpack/delta/shape";
import { type EntityKey, indexOfKey, retain } from "./_arrays.ts";
import { codeBlobs, codeDelta } from "./_blobs.ts";
import type { Capture } from "./_capture.ts";
import { type Coder, reject } from "./_coder.ts";
import type { Entity } from "./_entity.ts";
import { type Blobs, NO_BLOBS } from "./_frame.ts";
import { codeHeader, codeSmall, ITEM_ACTION, ITEM_DEPTH } from "./_header.ts";
import { type Branch, childLayout } from "./_layout.ts";
import type { Mirror } from "./_mirror.ts";
import { CONTEXTS, OTHER } from "./_statistics.ts";
import { type Changes, type Group, REMOVE, SKIP, Track, UPDATE } from "./_track.ts";

/** The contexts of a branch's column. Those for active entities come last, two for each activity below STEADY. */
const ANY_DUE = OTHER, STEADY_RUN = OTHER + 2, IDLE_GAP = OTHER + 3, IDLE_ACTION = OTHER + 5;
const UNKNOWN_COUNT = OTHER + 6, UNKNOWN_ACTION = OTHER + 7, KEY_FORM = OTHER + 8, KEY = OTHER + 9;
const ITEM_UNKNOWN = OTHER + 10, STEADY_ACTION = OTHER + 11, ACTIVE_ACTION = OTHER + 10;

/** Statistics that have seen fewer packets than this are too poor to code a large one with. */
const YOUNG = 2;
/** Until this many packets, entities that rest from the start are in contexts that no packet has taught. */
const SETTLED = 4;
/** The activity of an entity that was in each of the last three packets. */
const STEADY = 7;
/** After how many novel symbols a packet first learns from itself. With older statistics it waits four times as long. */
const FIRST_ADAPTATION = 100;

/** How many rows are coded in one run. */
const BATCH = 128, YOUNG_BATCH = 8;

/** Writes or reads the part of a packet that all links have in common, and notes what it says in `changes`. */
export class Body<C extends Coder = Coder> {
  declare readonly coder: C;
  declare mirror: Mirror;
  declare changes: Changes;
  /** On the sender: the world, and the branches that an itemized packet sends apart from their owner. */
  capture: Capture | undefined = undefined;
  apart: readonly boolean[] = [];
  #packet = 0;
  #depth = 0;
  #isYoung = false;
  #novelty = 0;
  #adaptAt = 0;
  readonly #removed: Track[] = [];
  /** For each layout, the blobs that go with its predictor's template. */
  readonly #templateBlobs: Blobs[] = [];

  constructor(coder: C) {
    this.coder = coder;
  }

  /** Codes the packet's number, tick and kind. */
  header(mirror: Mirror, changes: Changes, isLossy: boolean): void {
    const { coder } = this;
    this.mirror = mirror;
    this.changes = changes;
    this.#packet++;
    this.#depth = changes.count = changes.runsEnd = 0;
    coder.statistics = mirror.statistics;
    codeHeader(coder, mirror, changes, isLossy);
    this.#novelty = 0;
    this.#isYoung = mirror.commits < YOUNG;
    if (this.#removed.length) this.#removed.length = 0;
    this.#adaptAt = changes.isItemized ? Infinity : this.#isYoung ? FIRST_ADAPTATION : 4 * FIRST_ADAPTATION;
  }

  /** Codes an entity: its codes, its blobs and what is due in its branches. */
  entity(track: Track): void {
    const { changes } = this, { layout } = track, { count } = changes;
    this.#add(track);
    if (track.row >= 0) return this.#known(count, count + 1);

    const { mirror } = this, { frame } = changes, at = changes.rows[count];
    const predictor = mirror.predictorOf(layout), { template, values, width } = predictor;
    // An itemized packet drops entities that turn out not to fit, so in it none may depend on another.
    const isFirst = predictor.templatePacket !== this.#packet || changes.isItemized;
    if (isFirst) { for (let lane = 0; lane < width; lane++) values[template + lane] = 0; }
    predictor.templatePacket = this.#packet;
    this.#noteNovel(width + 1);
    this.#rows(count, count + 1, template);
    for (let lane = 0; lane < width; lane++) values[template + lane] = frame.codes[at + lane];
    this.#templateBlobs[layout.id] = this.#blobs(track, at, isFirst ? NO_BLOBS : this.#templateBlobs[layout.id]);
    for (const branch of layout.branches) this.#branch(track, branch);
    changes.addRun(count, count + 1);
  }

  /**
   * Codes one entity of an itemized packet with the way to it from the root, or the packet's end. A writer passes the
   * tracks on that way, root first, and none for the end. Returns false at the end.
   */
  unit(way?: Track[]): boolean {
    const { coder } = this;
    const length = codeSmall(coder, ITEM_DEPTH, way?.length ?? 0);
    this.#depth = 0;
    if (!length) return false;
    let track = this.mirror.root;
    for (let i = 1; i < length; i++) {
      if (track.row < 0) reject();
      const next = way?.[i], group = track.groupOf(this.#pick(track.layout.branches, next?.group?.branch.index));
      const isUnknown = coder.symbol(group.branch.column * CONTEXTS + ITEM_UNKNOWN, next ? +(next.row < 0) : 0);
      track = isUnknown
        ? this.#unknown(group, undefined, next)
        : this.#pick(group.known, next && indexOfKey(group.known, next.key));
    }
    this.#act(track, coder.symbol(ITEM_ACTION, track.source ? UPDATE : REMOVE));
    return true;
  }

  /** Codes the known entities of one layout from `start` to `end` in the changes: all rows first, then the rest. */
  #known(start: number, end: number): void {
    const { changes } = this, { tracks } = changes, { blobs, branches, width } = tracks[start].layout;
    for (let from = start, size = this.#isYoung ? YOUNG_BATCH : BATCH; width && from < end; from += size) {
      const to = Math.min(from + size, end);
      if (this.#isYoung) this.#noteNovel((width + 1) * (to - from));
      this.#rows(from, to, tracks[from].row);
    }
    for (let i = start; i < end && (blobs.length || branches.length); i++) {
      if (blobs.length) this.#blobs(tracks[i], changes.rows[i], tracks[i].blobs);
      for (let b = 0; b < branches.length; b++) this.#branch(tracks[i], branches[b]);
    }
    changes.addRun(start, end);
  }

  /** Codes what happens to each known entity of a group, and then those that change. Returns how many remain. */
  #mentions(group: Group): number {
    const { changes } = this, start = changes.count, removed = this.#removed;
    this.#activeMentions(group);
    this.#idleMentions(group);
    const end = changes.count, size = group.known.length - removed.length;
    while (removed.length) changes.addAlone(removed.pop()!, -1);
    // The options of a choice differ in their layout.
    if (group.branch.kind === "choice") { for (let i = start; i < end; i++) this.#known(i, i + 1); }
    else if (start < end) this.#known(start, end);
    return size;
  }

  /** An entity that was in the last three packets is expected again. One that was in some gets a symbol. */
  #activeMentions({ active, branch }: Group): void {
    const { coder, mirror } = this, key = branch.column * CONTEXTS;
    let hasIdle = false;
    for (let i = 0, previous = SKIP, run = -1; i < active.length; i++) {
      const track = active[i], activity = mirror.activityOf(track);
      if (activity === 0) hasIdle = true;
      else if (activity < STEADY) {
        this.#mention(
          track,
          previous = coder.symbol(key + ACTIVE_ACTION + activity * 2 + +(previous === SKIP), track.due),
        );
      } else {
        if (run < 0) {
          run =
            (coder.count(key + STEADY_RUN, coder.isWriting ? steadyRun(mirror, active, i) : 0) || active.length + 1) -
            1;
        }
        if (run-- > 0) this.#add(track);
        else this.#mention(track, coder.symbol(key + STEADY_ACTION, track.due));
      }
    }
    // Not on the way, as a packet may be given up at any symbol.
    if (hasIdle) dropIdle(mirror, active);
  }

  /** The others are named by how far each is from the one before. */
  #idleMentions({ known, active, due, dueCount, branch }: Group): void {
    const { coder } = this, key = branch.column * CONTEXTS;
    for (let i = 0, at = -1; active.length < known.length; i++) {
      while (i < dueCount && (due[i].row < 0 || due[i].history || !due[i].due)) i++;
      const gap = coder.count(key + IDLE_GAP + +(at < 0), i < dueCount ? indexOfKey(known, due[i].key) - at : 0);
      if (!gap) return;
      const track = known[at += gap];
      if (!track || track.history) reject();
      this.#mention(track, UPDATE + coder.symbol(key + IDLE_ACTION, track.due - UPDATE));
    }
  }

  #mention(track: Track, action: number): void {
    if (this.#isYoung || action === SKIP && this.mirror.commits < SETTLED) this.#noteNovel(2);
    if (action === UPDATE) this.#add(track);
    else if (action === REMOVE) this.#removed.push(track);
    else if (action) reject();
  }

  #add(track: Track): void {
    const { changes, capture } = this;
    const row = capture === undefined ? changes.frame.addRow(track.layout) : capture.frameRowOf(track.source as Entity);
    changes.add(track, row);
  }

  /** Codes what is due in a branch: first among the known entities, and then the others, each with its key. */
  #branch(owner: Track, branch: Branch): void {
    const { coder } = this, key = branch.column * CONTEXTS;
    const old = owner.groups[branch.index];
    const isDue = !!(owner.due && old?.dueCount) && !(this.changes.isItemized && this.apart[branch.column]);
    if (!coder.symbol(key + ANY_DUE + +!old?.known.length, +isDue)) return;
    const group = owner.groupOf(branch), { known } = group;
    const isRecursion = branch.shape.kind === "lazy" && !!owner.group;
    if (isRecursion && ++this.#depth > (branch.shape as LazyShape).maxDepth) reject();

    let size = known.length && this.#mentions(group);

    let last: EntityKey | undefined = known[known.length - 1]?.key;
    let count = 0;
    for (let i = 0; i < group.dueCount; i++) if (isDueUnknown(group.due[i])) count++;
    for (let left = coder.count(key + UNKNOWN_COUNT, count), i = 0; left > 0; left--) {
      if (coder.isWriting) { while (!isDueUnknown(group.due[i])) i++; }
      const track = this.#unknown(group, last, this.capture && group.due[i++]);
      last = track.key;
      size += this.#act(track, UPDATE + coder.symbol(key + UNKNOWN_ACTION, track.due - UPDATE));
      if (size > branch.maxLength) reject();
    }
    if (isRecursion) this.#depth--;
  }

  /** Returns 1 if the entity exists afterwards. */
  #act(track: Track, action: number): number {
    if (action === UPDATE) this.entity(track);
    else if (action === REMOVE && track.group) this.changes.addAlone(track, -1);
    else reject();
    return +(action === UPDATE);
  }

  /** Counts symbols of a kind that the statistics may know little of. A packet with many learns from itself. */
  #noteNovel(count: number): void {
    if (this.#novelty >= this.#adaptAt) {
      this.coder.adapt();
      this.#adaptAt = this.#novelty * 1.25;
    }
    this.#novelty += count;
  }

  #rows(start: number, end: number, firstRow: number): void {
    const { mirror, changes } = this, predictor = mirror.predictorOf(changes.tracks[start].layout);
    predictor.code(this.coder, predictor.runOf(mirror, changes, start, end, firstRow));
  }

  #blobs({ layout }: Track, at: number, old: Blobs): Blobs {
    const { coder, changes: { frame } } = this;
    if (coder.isWriting) return codeBlobs(coder, layout, old, frame.blobsAt(layout, at));
    const blobs = codeBlobs(coder, layout, old, NO_BLOBS);
    frame.setBlobs(layout, at, blobs);
    return blobs;
  }

  /** Codes an index into `items` as raw bits. */
  #pick<T>(items: T[], index = 0): T {
    return items[this.coder.bits(32 - Math.clz32(items.length - 1), index)] ?? reject();
  }

  /** Codes the key of a track that the mirror lacks. */
  #unknown(group: Group, last: EntityKey | undefined, track?: Track): Track {
    const { coder } = this, { branch } = group, column = branch.column * CONTEXTS;
    const keyType = branch.kind === "map" ? (branch.shape as MapShape).key : undefined;
    const base = typeof last === "number" ? last + 1 : 0;
    let key = track?.key as EntityKey;
    const isNear = typeof key === "number" && Number.isSafeInteger(key - base) && key - base + base === key;
    if (!keyType || !coder.symbol(column + KEY_FORM, +!isNear)) {
      key = base + coder.integer(column + KEY, key as number - base);
    } else key = codeDelta(coder, column + KEY, keyType, last ?? keyType.initial(), key);
    // Every new entity costs a whole bit, so that a small packet cannot make a large world.
    if (coder.bits(1, 0)) reject();
    if (track) return track;
    if (keyType && keyType.snap(key) !== key) reject();
    return new Track(key, childLayout(branch, key) ?? reject(), group);
  }
}

/** Apart from its caller, which would otherwise allocate this closure's scope for every group. */
function dropIdle(mirror: Mirror, active: Track[]): void {
  retain(active, (track) => !!(track.history = mirror.activityOf(track) && track.history));
}

function isDueUnknown({ row, due }: Track): boolean {
  return row < 0 && due !== SKIP;
}

/** One more than the steady tracks from `start` on before one that is not updated, or 0 if all are. */
function steadyRun({ commits }: Mirror, active: Track[], start: number): number {
  for (let i = start, run = 1; i < active.length; i++) {
    const { heardAt, history, due } = active[i];
    if (heardAt !== commits || history !== STEADY) continue;
    if (due !== UPDATE) return run;
    run++;
  }
  return 0;
}
