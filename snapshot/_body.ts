import { decodeDelta, encodeDelta } from "@tickpack/delta";
import type { AnyType, LazyShape, MapShape } from "@tickpack/delta/shape";
import { type EntityKey, indexOfKey, retain } from "./_arrays.ts";
import type { Capture } from "./_capture.ts";
import { type Coder, reject } from "./_coder.ts";
import type { Entity } from "./_entity.ts";
import { type Blobs, NO_BLOBS } from "./_frame.ts";
import { type Branch, childLayout, HEADER_COLUMN } from "./_layout.ts";
import type { Mirror } from "./_mirror.ts";
import { CONTEXTS, OTHER } from "./_statistics.ts";
import { type Changes, type Group, REMOVE, SKIP, Track, UPDATE } from "./_track.ts";

/** The contexts of a branch's column. Those for active entities come last, two for each activity below STEADY. */
const ANY_DUE = OTHER, STEADY_RUN = OTHER + 2, IDLE_GAP = OTHER + 3, IDLE_ACTION = OTHER + 5;
const UNKNOWN_COUNT = OTHER + 6, UNKNOWN_ACTION = OTHER + 7, KEY_FORM = OTHER + 8, KEY = OTHER + 9;
const ACTIVE_ACTION = OTHER + 10;

/** The contexts of an opaque field's column. */
const BLOB_CHANGED = OTHER, BLOB_LENGTH = OTHER + 1;

const HEADER = HEADER_COLUMN * CONTEXTS + OTHER;

/** Statistics that have seen fewer packets than this are too poor to code a large one with. */
const YOUNG = 2;
const STEADY = 7;
const FIRST_ADAPTATION = 100;

/** How many rows are coded in one run. */
const BATCH = 128, YOUNG_BATCH = 8;

/** Writes or reads the part of a packet that all links have in common, and notes what it says in `changes`. */
export class Body<C extends Coder = Coder> {
  mirror!: Mirror;
  changes!: Changes;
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

  constructor(readonly coder: C) {}

  /** Codes the packet's number, tick and kind. */
  header(mirror: Mirror, changes: Changes, isLossy: boolean): void {
    const { coder } = this;
    this.mirror = mirror;
    this.changes = changes;
    this.#packet++;
    this.#depth = changes.count = changes.runsEnd = 0;
    coder.statistics = mirror.statistics;
    const gap = changes.seq - mirror.seq - 1, elapsed = changes.tick - mirror.tick;
    changes.seq = mirror.seq + 1 + (isLossy ? this.#small(HEADER, gap) : 0);
    const isSteady = elapsed === changes.seq - mirror.seq;
    const flags = coder.symbol(
      HEADER + 2,
      +!isSteady | +changes.isPartial << 1 | +!changes.isKept << 2 | +changes.isItemized << 3,
    );
    changes.tick = mirror.tick + (flags & 1 ? this.#small(HEADER + 3, elapsed) : changes.seq - mirror.seq);
    changes.isPartial = !!(flags & 2);
    changes.isKept = !(flags & 4);
    changes.isItemized = !!(flags & 8);
    if (flags > 15 || changes.isItemized && !changes.isPartial || !Number.isSafeInteger(changes.tick)) reject();
    this.#novelty = 0;
    this.#isYoung = mirror.commits < YOUNG;
    if (this.#removed.length) this.#removed.length = 0;
    this.#adaptAt = changes.isItemized ? Infinity : this.#isYoung ? FIRST_ADAPTATION : 4 * FIRST_ADAPTATION;
  }

  /** Codes an entity: its codes, its blobs and what is due in its branches. */
  entity(track: Track): void {
    const { changes, capture } = this, { layout } = track, { count } = changes;
    this.#add(track);
    if (track.row >= 0) return this.#known(count, count + 1);

    const { mirror } = this, { frame } = changes, at = changes.rows[count];
    const predictor = mirror.predictorOf(layout), { template, values, width } = predictor;
    // An itemized packet drops entities that turn out not to fit, so in it none may depend on another.
    const isFirst = predictor.templatePacket !== this.#packet || changes.isItemized;
    if (isFirst) { for (let lane = 0; lane < width; lane++) values[template + lane] = 0; }
    predictor.templatePacket = this.#packet;
    this.#noteNovel(width + 1);
    predictor.code(
      this.coder,
      { mirror, predictor, changes, start: count, end: count + 1, firstRow: template },
      !!capture,
    );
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
    const depth = coder.symbol(HEADER + 5, Math.min(way?.length ?? 0, 30));
    const length = depth < 30 ? depth : coder.count(HEADER + 6, way?.length ?? 0);
    if (!length) return false;
    let track = this.mirror.root;
    for (let i = 1; i < length; i++) {
      const next = way?.[i], { branches } = track.layout;
      if (track.row < 0) reject();
      const group = track.groupOf(branches[coder.bits(widthFor(branches), next?.group?.branch.index ?? 0)] ?? reject());
      const { known, branch } = group, key = branch.column * CONTEXTS;
      if (coder.symbol(key + ACTIVE_ACTION, next ? +(next.row < 0) : 0)) track = this.#unknown(group, undefined, next);
      else {track = known[coder.bits(widthFor(known), next ? indexOfKey(known, next.key) : 0)] ??
          reject();}
    }
    this.#act(track, coder.symbol(HEADER + 7, track.source ? UPDATE : REMOVE));
    return true;
  }

  /** Codes the known entities of one layout from `start` to `end` in the changes: all rows first, then the rest. */
  #known(start: number, end: number): void {
    const { mirror, changes } = this,
      { tracks } = changes,
      { layout } = tracks[start],
      { blobs, branches, width } = layout;
    const isYoung = this.#isYoung;
    for (let from = start, size = isYoung ? YOUNG_BATCH : BATCH; width && from < end; from += size) {
      const predictor = mirror.predictorOf(layout), to = Math.min(from + size, end);
      if (isYoung) this.#noteNovel((width + 1) * (to - from));
      predictor.code(
        this.coder,
        { mirror, predictor, changes, start: from, end: to, firstRow: tracks[from].row },
        !!this.capture,
      );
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
      if (activity === STEADY && run < 0) {
        run = (coder.count(key + STEADY_RUN, this.capture ? steadyRun(mirror, active, i) : 0) || active.length + 1) - 1;
      }
      let action = SKIP;
      if (activity === STEADY) action = run-- ? UPDATE : coder.symbol(key + ACTIVE_ACTION + 1, track.due);
      else if (activity) action = previous = coder.symbol(key + ACTIVE_ACTION + activity * 2 + +!previous, track.due);
      else hasIdle = true;
      if (activity) this.#mention(track, action);
    }
    // Not on the way, as a packet may be given up at any symbol.
    if (hasIdle) retain(active, (track) => !!(track.history = mirror.activityOf(track) && track.history));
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
    if (this.#isYoung) this.#noteNovel(2);
    if (action === UPDATE) this.#add(track);
    else if (action === REMOVE) this.#removed.push(track);
    else if (action) reject();
  }

  #add(track: Track): void {
    const { changes, capture } = this;
    changes.add(track, capture ? capture.frameRowOf(track.source as Entity) : changes.frame.addRow(track.layout));
  }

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
      if (this.capture) { while (!isDueUnknown(group.due[i])) i++; }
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

  /** Codes the key of a track that the mirror lacks. */
  #unknown(group: Group, last: EntityKey | undefined, track?: Track): Track {
    const { coder } = this, { branch } = group, column = branch.column * CONTEXTS;
    const keyType = branch.kind === "map" ? (branch.shape as MapShape).key : undefined;
    const base = typeof last === "number" ? last + 1 : 0;
    let key = track?.key as EntityKey;
    const isNear = typeof key === "number" && Number.isSafeInteger(key - base) && key - base + base === key;
    if (!keyType || !coder.symbol(column + KEY_FORM, +!isNear)) {
      key = base + coder.integer(column + KEY, key as number - base);
    } else key = this.#delta(column + KEY, keyType, last ?? keyType.initial(), key) as EntityKey;
    // Every new entity costs a whole bit, so that a small packet cannot make a large world.
    if (coder.bits(1, 0)) reject();
    if (track) return track;
    if (keyType && keyType.snap(key) !== key) reject();
    return new Track(key, childLayout(branch, key) ?? reject(), group);
  }

  /** Codes the blobs of the row at `at` against `old`, or if that is empty against their initial values. */
  #blobs({ layout }: Track, at: number, old: Blobs): Blobs {
    const { capture, changes: { frame } } = this;
    let blobs = capture ? frame.blobsAt(layout, at) : old;
    for (let i = 0; i < layout.blobs.length; i++) {
      const { type, column } = layout.blobs[i], key = column * CONTEXTS;
      const before = old.length ? old[i] : type.initial();
      const differs = !!capture && before !== blobs[i] && !type.equals(before, blobs[i]);
      const changed = this.coder.symbol(key + BLOB_CHANGED + 2 * +!old.length, +differs);
      const value = changed ? this.#delta(key + BLOB_LENGTH, type, before, blobs[i]) : before;
      if (capture || old.length && !changed) continue;
      if (blobs === old) blobs = [...old];
      (blobs as unknown[])[i] = value;
    }
    if (!capture) frame.setBlobs(layout, at, blobs);
    return blobs;
  }

  #delta(key: number, type: AnyType, old: unknown, value: unknown): unknown {
    if (!this.capture) return decodeDelta(type, old, this.coder.blob(key));
    this.coder.blob(key, encodeDelta(type, old, value));
    return value;
  }

  /** A count that is mostly the same small number. It takes the contexts `key` and the next. */
  #small(key: number, value: number): number {
    const symbol = this.coder.symbol(key, Math.min(value, 30));
    return symbol < 30 ? symbol : this.coder.count(key + 1, value);
  }
}

function isDueUnknown({ row, due }: Track): boolean {
  return row < 0 && due !== SKIP;
}

/** The bits that an index into `items` takes. */
function widthFor(items: unknown[]): number {
  return 32 - Math.clz32(items.length - 1);
}

/** One more than the steady tracks from `start` on before one that is not updated, or 0 if all are. */
function steadyRun(mirror: Mirror, active: Track[], start: number): number {
  for (let i = start, run = 1; i < active.length; i++) {
    if (mirror.activityOf(active[i]) !== STEADY) continue;
    if (active[i].due !== UPDATE) return run;
    run++;
  }
  return 0;
}
