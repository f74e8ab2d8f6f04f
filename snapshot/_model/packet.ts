import { Samples } from "../_entropy/samples.ts";
import { emptyList } from "./lists.ts";
import type { Entry } from "./table.ts";
import { Updates } from "./updates.ts";
import type { Value } from "./value.ts";

/** The `life` of a removal. */
export const NO_SPAWN = -1;

/** A spawn or a removal. */
interface Change<E extends Entry = Entry> {
  entry: E;
  /** Undefined for a removal. */
  value: Value | undefined;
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
  /** In a key packet of a sender with messages, whose messages follow. Otherwise it is 0. */
  session = 0;
  /** Whether all that it leaves out is as in its baseline. Otherwise it is partial, and says nothing of the rest. */
  isComplete = true;
  /** Whether operations follow its actions. */
  operates = true;
  /** Whether both ends keep it, to commit it once it is acknowledged. */
  isKept = true;
  /** Set on a partial packet once the baseline is newer than all else that the receiver shows, which it then drops. */
  sweeps = false;
  /** The earlier packet without whose spawns this one's are void, or 0. Entities thus arrive in order. */
  spawnsAfter = 0;
  /** The spawns and removals. Unlike updates, they change the ranks in their tables. */
  turnover: Change<E>[] = emptyList();
  readonly updates: Updates<E> = new Updates();
  fragment: Fragment | undefined = undefined;
  /** What the statistics learn from it. */
  readonly samples: Samples = new Samples();
  /** The checksum of its bytes. */
  hash = 0;

  reset(seq: number, tick: number, isKey: boolean, isKept: boolean): this {
    this.seq = seq;
    this.tick = tick;
    this.isKey = isKey;
    this.isKept = isKept;
    this.isComplete = this.operates = true;
    this.isLean = this.sweeps = false;
    this.updates.clear();
    this.fragment = undefined;
    this.session = this.spawnsAfter = 0;
    if (this.turnover.length) this.turnover = emptyList();
    return this;
  }

  get hasSpawns(): boolean {
    return this.turnover.length > 0 && this.turnover.some(({ value }) => value !== undefined);
  }

  spawn(entry: E, value: Value, life: number): void {
    this.turnover.push({ entry, value, life });
  }

  remove(entry: E): void {
    this.turnover.push({ entry, value: undefined, life: NO_SPAWN });
  }

  /**
   * Drops the spawns if those that they must follow were lost. `spawnSeq` is the last packet whose spawns counted.
   * Returns which that is once this one has arrived.
   */
  checkSpawns(spawnSeq: number): number {
    if (!this.hasSpawns) return spawnSeq;
    if (this.spawnsAfter === 0 || this.spawnsAfter === spawnSeq) return this.seq;
    this.turnover = this.turnover.filter(({ value }) => value === undefined);
    return spawnSeq;
  }
}
