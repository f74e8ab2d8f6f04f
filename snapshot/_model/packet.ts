import type { Entry } from "./table.ts";
import type { Children } from "./history.ts";
import type { Value } from "./value.ts";

/** The `life` of a change that is an update or a removal. */
export const NO_SPAWN = -1;

/** What a packet says of one entity. */
export interface Change<E extends Entry = Entry> {
  entry: E;
  /** Undefined for a removal. */
  value: Value | undefined;
  /** The histories of the value's parts. */
  children: Children | undefined;
  /** For a spawn, a number that differs from that of the last entity under the same key, or 0 if they are one. */
  life: number;
}

/** A piece of a value that is too large for one packet. */
export interface Fragment {
  /** Tells a link's transfers apart. */
  id: number;
  /** The length of the whole. */
  length: number;
  offset: number;
  bytes: Uint8Array;
}

/** What a packet says, apart from how it is coded. A link uses its packets again, as making them takes long. */
export class Packet<E extends Entry = Entry> {
  /** Its number on the link, from 1. */
  seq = 0;
  tick = 0;
  /** Whether it is coded against the origin, as nothing has been committed yet. */
  isKey = false;
  /** Set on the key packet of a link whose statistics are to learn less. */
  isLean = false;
  /** Whether all that it leaves out is as in its baseline. Otherwise it is partial, and says nothing of the rest. */
  isComplete = true;
  /** Whether both ends keep it, to commit it once it is acknowledged. */
  isKept = true;
  /** Set on a partial packet once the baseline is newer than all else that the receiver may be showing. */
  sweeps = false;
  /** The earlier packet without whose spawns this one's are void, or 0. Entities thus arrive in order. */
  spawnsAfter = 0;
  changes: Change<E>[] = [];
  /** Whether any change may be a spawn or a removal. */
  movesRanks = false;
  fragment: Fragment | undefined = undefined;
  /** What the statistics learn from it. */
  readonly samples: number[] = [];
  /** The checksum of its bytes. */
  hash = 0;

  /** How many of the changes are this packet's. Until `seal`, those of its last use follow. */
  count = 0;

  reset(seq: number, tick: number, isKey: boolean, isKept: boolean): this {
    this.seq = seq;
    this.tick = tick;
    this.isKey = isKey;
    this.isKept = isKept;
    this.isComplete = true;
    this.isLean = this.sweeps = this.movesRanks = false;
    this.spawnsAfter = this.count = 0;
    this.fragment = undefined;
    return this;
  }

  add(entry: E, value: Value | undefined, children: Children | undefined, life: number): void {
    const { changes } = this, index = this.count++;
    if (value === undefined || life !== NO_SPAWN) this.movesRanks = true;
    if (index === changes.length) changes[index] = { entry, value, children, life };
    else {
      const change = changes[index];
      change.entry = entry;
      change.value = value;
      change.children = children;
      change.life = life;
    }
  }

  seal(): void {
    while (this.changes.length > this.count) this.changes.pop();
  }

  /**
   * Drops the spawns if they are void. `spawnSeq` is the last packet that arrived with spawns that were not, and the
   * result is the same once this one has arrived.
   */
  checkSpawns(spawnSeq: number): number {
    if (!this.movesRanks || !this.changes.some(({ life }) => life !== NO_SPAWN)) return spawnSeq;
    if (this.spawnsAfter === 0 || this.spawnsAfter === spawnSeq) return this.seq;
    this.changes = this.changes.filter(({ life }) => life === NO_SPAWN);
    return spawnSeq;
  }
}
