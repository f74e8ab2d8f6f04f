import { attemptUnit } from "./_attempt.ts";
import type { Body } from "./_body.ts";
import type { Encoder } from "./_encoder.ts";
import { type Branch, branchesOf, type Layout, layoutsAbove, type Schema } from "./_layout.ts";
import { callSafely } from "./_call_safely.ts";
import type { Lens } from "./_lens.ts";
import { Queue } from "./_queue.ts";
import { type Changes, REMOVE, SKIP, type Track, UPDATE } from "./_track.ts";

/** Room for the largest header and a small entity. */
export const MIN_BUDGET = 48;

/** The most that the end of a partial packet can take: a symbol of 14 bits, and the coder's flush. */
const ENDING_BYTES = 4;

/** A guess aims at this share of the budget. One that takes more than OVERSHOOT budgets is not measured to its end. */
const FILL = 0.96, OVERSHOOT = 2;
const MAX_GUESSES = 2, MIN_GUESS = 8;

/** A packet counts as full after this many entities in it did not fit. */
const MAX_MISFITS = 3;
/** Finding that an entity never fits takes as long as writing a packet, so one packet finds only so many. */
const MAX_OVERSIZED = 16;
/** How many of those found earlier a packet tries again, in case they have shrunk. */
const MAX_RETRIES = 2;

/** Fills packets that cannot hold all that is due. */
export class Budget {
  /** By column: the branches whose entities travel one by one. Any other branch travels whole, with its owner. */
  readonly apart: boolean[];
  /** By layout: whether such a branch is in it or below it. */
  readonly leadsApart: boolean[];
  readonly #oversized = new Set<Track>();
  /** The root of those tracks. A link that starts over has another. */
  #root: Track | undefined;
  readonly #unreported: string[] = [];
  readonly #queue = new Queue();
  /** How many entities the next packet is expected to hold. It is Infinity while all that is due fits. */
  #capacity = Infinity;
  #itemized = 0;

  constructor(schema: Schema, lens: Lens, readonly maxBytes: number, readonly onOversized: (path: string) => void) {
    const apart = this.apart = schema.columns.map(() => false);
    const seen = new Set<Layout>();
    (function markOuterMaps(layout: Layout): void {
      if (seen.size === seen.add(layout).size) return;
      for (const { kind, column, layouts } of layout.branches) {
        apart[column] = kind === "map" || layout === schema.root;
        if (kind === "box" || kind === "choice") layouts.forEach(markOuterMaps);
      }
    })(schema.root);
    for (const { kind, column } of branchesOf(schema)) apart[column] ||= kind === "map" && !!lens.rules[column];
    this.leadsApart = layoutsAbove(schema, ({ column }: Branch) => apart[column]);
  }

  /** The paths of what is due now and can never fit. */
  get oversized(): string[] {
    for (const track of this.#oversized) if (!isLive(track) || !track.changedAt) this.#oversized.delete(track);
    return Array.from(this.#oversized, pathOf);
  }

  /**
   * Makes a packet of at most `limit` bytes, and returns its length. `write` makes one of the kind that `changes` says,
   * and returns its length, or Infinity if that is past the cutoff.
   */
  fit(root: Track, changes: Changes, limit: number, write: (cutoff: number) => number): number {
    if (root !== this.#root) this.#root = root, this.#oversized.clear();
    const queue = this.#queue, wasComplete = this.#capacity === Infinity;
    let length = wasComplete ? write(limit * OVERSHOOT) : Infinity;
    if (length <= limit) return length;
    queue.length = 0;
    if (root.changedAt) queue.add(root);
    if (root.due) this.#collect(root);
    queue.order();

    // The usual layout is the cheapest, but tells an entity's cost only with all the others, so it takes a guess.
    let count = wasComplete ? shrunk(queue.length, length, limit) : Math.min(this.#capacity, queue.length);
    for (let tries = MAX_GUESSES; tries-- && !this.#oversized.size && (count >= MIN_GUESS || count === queue.length);) {
      changes.isPartial = count < queue.length;
      if (changes.isPartial) this.#choose(count);
      length = write(limit * OVERSHOOT);
      queue.forEach(restore);
      if (length <= limit) {
        this.#capacity = changes.isPartial ? Math.ceil(count * Math.min(FILL * limit / length, OVERSHOOT)) : Infinity;
        return length;
      }
      if (!count) break;
      count = shrunk(count, length, limit);
    }
    changes.isPartial = changes.isItemized = true;
    length = write(limit);
    const isDone = this.#oversized.size || this.#itemized === queue.length;
    this.#capacity = isDone ? Infinity : Math.ceil(this.#itemized * OVERSHOOT);
    return length;
  }

  /** Writes the most urgent entities one by one, for as long as they fit in the coder's limit. */
  itemize(body: Body<Encoder>): void {
    const { coder, changes } = body, queue = this.#queue;
    coder.write();
    const limit = coder.end - ENDING_BYTES, capacity = limit - coder.at;
    this.#itemized = 0;
    for (
      let rank = 0, misfits = 0, oversized = 0, retries = 0;
      rank < queue.length && misfits < MAX_MISFITS && oversized < MAX_OVERSIZED;
      rank++
    ) {
      const track = queue.at(rank), start = coder.at;
      if (this.#oversized.has(track) && ++retries > MAX_RETRIES) continue;
      const size = attemptUnit(body, track, start + capacity + 1, limit) - start;
      if (coder.at === start + size) this.#itemized++;
      // An entity's size is known to within the coder's byte, unless it came first.
      else if (changes.count && size <= capacity + 1) misfits++;
      else {
        oversized++;
        track.urgency = 0;
        if (this.#oversized.size < this.#oversized.add(track).size) this.#unreported.push(pathOf(track));
      }
    }
    body.unit();
  }

  /** Notes that a packet has been made. */
  sent({ tracks, count, isPartial }: Changes): void {
    if (!isPartial && this.#oversized.size) this.#oversized.clear();
    for (let i = 0; i < count; i++) {
      tracks[i].urgency = 0;
      tracks[i].wasSent = true;
    }
    for (const track of this.#oversized) if (!isLive(track)) this.#oversized.delete(track);
    if (this.#oversized.size) { for (let i = 0; i < count; i++) this.#oversized.delete(tracks[i]); }
  }

  /** Tells the game what was found oversized. The link must be done with its packet, as the game may close it. */
  report(): void {
    while (this.#unreported.length) {
      const path = this.#unreported.shift()!;
      callSafely(() => this.onOversized(path));
    }
  }

  /** Leaves due only the most urgent entities, and those that hold them. */
  #choose(count: number): void {
    this.#queue.forEach(skip);
    for (let rank = 0; rank < count; rank++) {
      for (let track: Track | undefined = this.#queue.at(rank); track; track = track.group?.owner) restore(track);
    }
  }

  /** An entity waits until the receiver is known to have its owner, as there is no way to it before. */
  #collect(owner: Track): void {
    for (const group of owner.groups) {
      if (!group) continue;
      const isApart = this.apart[group.branch.column];
      for (let i = 0; i < group.dueCount; i++) {
        const track = group.due[i];
        if (isApart && track.changedAt) this.#queue.add(track);
        if (this.leadsApart[track.layout.id] && track.source && !track.bornAt) this.#collect(track);
      }
    }
  }
}

/** How many entities to try, after `count` of them took `length` bytes. */
function shrunk(count: number, length: number, limit: number): number {
  return Math.floor(count * FILL * limit / Math.min(length, limit * OVERSHOOT * 2));
}

function restore(track: Track): void {
  track.due = track.source ? UPDATE : REMOVE;
}

function skip(track: Track): void {
  track.due = SKIP;
}

function isLive(track: Track): boolean {
  return !!track.source;
}

function pathOf({ group, key }: Track): string {
  if (!group) return "";
  const { owner, branch } = group;
  const steps = branch.kind === "map" ? [...branch.path, key] : branch.path;
  return [pathOf(owner), ...steps].filter((step, i) => i || step).join(".");
}
