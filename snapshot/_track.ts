import { type EntityKey, withRoom } from "./_arrays.ts";
import type { Node } from "./_display.ts";
import { type Entity, NO_BRANCHES } from "./_entity.ts";
import { type Blobs, Frame, NO_BLOBS } from "./_frame.ts";
import type { Branch, Layout } from "./_layout.ts";

/** What a packet says of an entity. */
export const SKIP = 0, UPDATE = 1, REMOVE = 2;

/** One entity on one link. */
export class Track {
  declare readonly key: EntityKey;
  declare readonly layout: Layout;
  declare group: Group | undefined;
  /** Its row in the predictor while both sides know it, and otherwise -1. */
  row = -1;
  blobs: Blobs = NO_BLOBS;
  declare readonly groups: (Group | undefined)[];
  /** The number of the last commit that held it, and which of that and the two before held it, as bits. The
   * bits are cleared some time after the third commit without it. */
  heardAt = 0;
  history = 0;
  /** The tick of that commit, and the ticks that the steps in its row took. */
  tick = 0;
  span = 1;

  /** On the sender the captured entity, while it is visible. On the receiver the node that last showed it. */
  source: Entity | Node | undefined = undefined;
  /**
   * On the sender, the first packet to carry its present content, or 0 once the receiver is known to have that. On the
   * receiver, the last check in which a packet held it.
   */
  changedAt = 0;
  /** On the sender, the same for its coming into view. */
  bornAt = 0;
  /** What the next complete packet must say of it. */
  due = SKIP;
  /** Under a byte budget, the priority gathered since it was last sent. */
  urgency = 0;
  wasSent = false;

  constructor(key: EntityKey, layout: Layout, group: Group | undefined) {
    this.key = key;
    this.layout = layout;
    this.group = group;
    this.groups = layout.branches.length ? layout.branches.map(() => undefined) : NO_BRANCHES;
  }

  groupOf(branch: Branch): Group {
    return this.groups[branch.index] ??= new Group(branch, this);
  }
}

/** The tracks in one branch of one track. */
export class Group {
  declare readonly branch: Branch;
  declare readonly owner: Track;
  /** Those that both sides know, sorted by key. */
  readonly known: Track[] = [];
  /** Those of them that have a `history`, sorted by key. */
  readonly active: Track[] = [];
  /** During a commit: the tracks that join `known` and `active`. */
  joining: Track[] | undefined = undefined;
  waking: Track[] | undefined = undefined;

  /** On the sender: all tracks, sorted by key. */
  all: Track[] = NO_BRANCHES;
  /** For each of those that is not due, its entity. It tells that nothing has changed without a look at the track. */
  quiet: (Entity | undefined)[] = NO_BRANCHES;
  /** The first `dueCount` are due, sorted by key. */
  due: Track[] = NO_BRANCHES;
  dueCount = 0;

  constructor(branch: Branch, owner: Track) {
    this.branch = branch;
    this.owner = owner;
  }
}

/** The content of one packet, as both sides keep it until they commit it. */
export class Changes {
  seq = 0;
  tick = 0;
  /** Whether a budget left due entities out. In a complete packet, those not mentioned are at rest. */
  isPartial = false;
  /** Whether a partial packet names its entities one by one. */
  isItemized = false;
  /** Whether the sender keeps it to be a baseline. */
  isKept = true;
  hash = 0;
  frame: Frame = new Frame();
  readonly tracks: Track[] = [];
  /** Where each stands in the frame, or -1 for a removal. */
  rows: Int32Array = new Int32Array(4);
  count = 0;
  /** Pairs: the start and end of a run of removals, or of entities of one layout. Children's come before their owner's. */
  readonly runs: number[] = [];
  runsEnd = 0;
  lessons: Int32Array = new Int32Array(0);
  lessonCount = 0;

  add(track: Track, row: number): void {
    this.tracks[this.count] = track;
    if (this.count === this.rows.length) this.rows = withRoom(this.rows, this.count + 8);
    this.rows[this.count++] = row;
  }

  /** A run that carries on the last one joins it. */
  addRun(start: number, end: number): void {
    const { runs, runsEnd, tracks, rows } = this;
    if (
      runsEnd && runs[runsEnd - 1] === start && tracks[start - 1].group === tracks[start].group &&
      tracks[start - 1].layout === tracks[start].layout && rows[start - 1] < 0 === rows[start] < 0
    ) this.runsEnd--;
    else runs[this.runsEnd++] = start;
    runs[this.runsEnd++] = end;
  }

  /** Adds an entity as a run of its own. */
  addAlone(track: Track, row: number): void {
    this.add(track, row);
    this.addRun(this.count - 1, this.count);
  }
}
