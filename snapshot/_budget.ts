import type { Body } from "./_body.ts";
import { REJECTED, START } from "./_coder.ts";
import type { Encoder } from "./_encoder.ts";
import { type Branch, branchesOf, type Layout, layoutsAbove, type Schema } from "./_layout.ts";
import { callSafely } from "./_call_safely.ts";
import type { Lens } from "./_lens.ts";
import type { Changes, Track } from "./_track.ts";

/** Room for the largest header and a small entity. */
export const MIN_BUDGET = 48;

/** The most that the end of a partial packet can take: a symbol of 14 bits, and the coder's flush. */
const ENDING_BYTES = 4;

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
  readonly #queue: Track[] = [];
  #queued = 0;
  readonly #way: Track[] = [];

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

  /** Writes the most urgent entities that fit in the coder's limit, after the header. */
  fill(body: Body<Encoder>): void {
    const { coder, changes, mirror: { root } } = body;
    if (root !== this.#root) this.#root = root, this.#oversized.clear();
    coder.write();
    const limit = coder.end - ENDING_BYTES, capacity = limit - coder.at;
    this.#queued = 0;
    if (root.changedAt) this.#queue[this.#queued++] = root;
    if (root.due) this.#collect(root);
    for (let i = this.#queued >> 1; i--;) this.#sink(i);

    for (
      let misfits = 0, oversized = 0, retries = 0;
      this.#queued && misfits < MAX_MISFITS && oversized < MAX_OVERSIZED;
    ) {
      const track = this.#pop(), start = coder.at;
      if (this.#oversized.has(track) && ++retries > MAX_RETRIES) continue;
      const size = attempt(body, this.#wayTo(track), start + capacity + 1, limit) - start;
      if (coder.at === start + size) continue;
      // An entity's size is known to within the coder's byte, unless it came first.
      if (changes.count && size <= capacity + 1) misfits++;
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

  /** An entity waits until the receiver is known to have its owner, as there is no way to it before. */
  #collect(owner: Track): void {
    for (const group of owner.groups) {
      if (!group) continue;
      const isApart = this.apart[group.branch.column];
      for (let i = 0; i < group.dueCount; i++) {
        const track = group.due[i];
        if (isApart && track.changedAt) this.#queue[this.#queued++] = track;
        if (this.leadsApart[track.layout.id] && track.source && !track.bornAt) this.#collect(track);
      }
    }
  }

  #wayTo(track: Track): Track[] {
    let length = 0;
    for (let step: Track | undefined = track; step; step = step.group?.owner) this.#way[length++] = step;
    if (this.#way.length > length) this.#way.length = length;
    return this.#way.reverse();
  }

  /** The queue is a binary heap, since a packet takes only the first few of what may be very many. */
  #pop(): Track {
    const [first] = this.#queue;
    this.#queue[0] = this.#queue[--this.#queued];
    this.#sink(0);
    return first;
  }

  #sink(at: number): void {
    const queue = this.#queue, track = queue[at];
    for (let child; (child = at * 2 + 1) < this.#queued; at = child) {
      if (child + 1 < this.#queued && queue[child + 1].urgency > queue[child].urgency) child++;
      if (queue[child].urgency <= track.urgency) break;
      queue[at] = queue[child];
    }
    queue[at] = track;
  }
}

/** Writes one entity, giving up past `cutoff`, and takes it back if it ends past `limit`. Returns where it ended. */
function attempt(body: Body<Encoder>, way: Track[], cutoff: number, limit: number): number {
  const { coder, changes } = body, { low, range, at, stepsEnd, end } = coder, { count, runsEnd } = changes;
  const carryAt = lastBelowFF(coder), carried = coder.bytes[carryAt];
  let reached = Infinity;
  coder.end = cutoff;
  try {
    body.unit(way);
    coder.write();
    reached = coder.at;
  } catch (error) {
    if (error !== REJECTED) throw error;
  }
  coder.end = end;
  if (reached <= limit) return reached;
  Object.assign(coder, { low, range, at, stepsEnd, writtenTo: stepsEnd });
  coder.bytes.fill(0xff, carryAt, at)[carryAt] = carried;
  Object.assign(changes, { count, runsEnd });
  if (runsEnd) changes.runs[runsEnd - 1] = Math.min(changes.runs[runsEnd - 1], count);
  return reached;
}

/** The earliest byte that a carry can change. */
function lastBelowFF({ bytes, at }: Encoder): number {
  while (--at >= START && bytes[at] === 0xff);
  return at;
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
