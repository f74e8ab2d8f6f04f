// The symbols that give a packet its structure.

/**
 * The flags of a packet, which add up to one symbol. One that is off beat has another tick than predicted. A partial
 * packet always has operations, and a complete one only if it says so.
 */
export const PARTIAL = 1, UNKEPT = 2, SWEEPS = 4, OFF_BEAT = 8, OPERATES = 16;

/** What a complete packet says of each active entry. */
export const Action = { UPDATE: 0, REST: 1, REMOVE: 2 } as const;

/** What follows the actions, one after another. Those on entities apply to the current table, at first table 0. */
export const Operation = {
  END: 0,
  /** Makes another table the current one. */
  TABLE: 1,
  /** These two name an entry by its rank. */
  UPDATE: 2,
  REMOVE: 3,
  /** These two name an entity by its key. */
  SPAWN: 4,
  REMOVE_KEY: 5,
  /** The key and the value of the next operation stand in the last transfer, and not in the packet. */
  TRANSFERRED: 6,
  FRAGMENT: 7,
} as const;

/** How a field follows from its old part or its template. A choice adds the index of its option to `NEW`. */
export const PartCoding = {
  SAME: 0,
  EDITED: 1,
  NEW: 2,
  /** A string that the packet has held before. */
  KNOWN: 3,
  /** A new list with a tag before each element. */
  TAGGED: 3,
} as const;

/** A string that is repeated adds 1 to the weight of its packet for each so many units. */
export const UNITS_PER_WEIGHT = 256;

/** How the items of a collection follow from the old ones, over which a cursor moves. */
export const Edit = {
  END: 0,
  /** The old item at the cursor, changed. */
  UPDATE: 1,
  /** Some old items from the cursor on, as they were. */
  KEEP: 2,
  INSERT: 3,
  /** Moves the cursor. */
  JUMP: 4,
  /** All old items from the cursor on, and then the end. */
  KEEP_REST: 5,
  /** An insertion after its tag. For the context of the next edit it counts as a plain one. */
  INSERT_TAGGED: 6,
} as const;
