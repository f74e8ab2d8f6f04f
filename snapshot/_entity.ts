import type { EntityKey } from "./_arrays.ts";
import { type Blobs, NO_BLOBS } from "./_frame.ts";
import type { Branch, Layout } from "./_layout.ts";

export const NO_BRANCHES: never[] = [];

/** The sender's own copy of one entity, shared by all connections. Times are serial numbers of captures. */
export class Entity {
  declare readonly key: EntityKey;
  declare readonly layout: Layout;
  /** Where its codes, and after them its raw numbers, stand in the layout's store. -1 until it first rests. */
  row = -1;
  /** Whether the stored raw numbers are those that gave the codes. */
  isCached = false;
  blobs: Blobs = NO_BLOBS;
  declare readonly families: (Family | undefined)[];
  /** The game's own value, for views. */
  source: unknown = undefined;
  /** When its codes or blobs last changed. It is 0 before its first capture succeeds, and once it is gone. */
  ownAt = 0;
  /** When it or anything in it last changed. */
  treeAt = 0;
  seenAt = 0;
  /** For an entry of a map, its place in its family's `members`. */
  rank = 0;
  /** Where it stands in the frame of capture `framedAt`. */
  frameRow = 0;
  framedAt = 0;
  /** Where it stands in the frame that is being made, or -1 if only something in it has changed. */
  stagedRow = 0;

  constructor(key: EntityKey, layout: Layout) {
    this.key = key;
    this.layout = layout;
    this.families = layout.branches.length ? layout.branches.map(() => undefined) : NO_BRANCHES;
  }
}

/** The entities in one branch of one entity. */
export class Family {
  declare readonly branch: Branch;
  /** Sorted by key. */
  readonly members: Entity[] = [];
  /** For a map: its entities by key, and in the order in which the game's map last gave them. */
  byKey: Map<EntityKey, Entity> | undefined = undefined;
  order: Entity[] = NO_BRANCHES;
  /** For a map: the entities that are new in the capture under way. */
  arrivals: Map<EntityKey, Entity> | undefined = undefined;
  /** When an entity last came or went. */
  changedAt = 0;

  constructor(branch: Branch) {
    this.branch = branch;
    if (branch.kind !== "map") return;
    this.byKey = new Map();
    this.order = [];
  }
}
