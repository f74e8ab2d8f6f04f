import { Entry, Table } from "../_model/table.ts";
import { sizeOfEntity } from "../_model/keys.ts";
import type { TableLayout } from "../_model/layout.ts";
import { emptyList, keepWhere } from "../_model/lists.ts";
import type { Value } from "../_model/value.ts";
import { Entity, type Feed, type Sleeper, type Subscriber } from "./feed.ts";

/** Stands in for the entity of a track whose key the feed lacks. */
const GONE = /* @__PURE__ */ new Entity(undefined, undefined);

/** What a budget knows of a track that has had to wait. */
export interface Wait {
  /** The first packet of the run of partial ones that this belongs to. */
  since: number;
  priority: number;
  /** Whether the client may have shown more than the baseline's value before that run. */
  isOwed: boolean;
  isSpawn: boolean;
  /** The last kept partial packet with a value for the track, and that value. */
  sentSeq: number;
  sentValue: Value | undefined;
}

/** A sender's entry: what the baseline holds under one key, beside the entity that the client should have there. */
export class Track extends Entry implements Sleeper {
  declare readonly table: TrackTable;
  declare entity: Entity;
  /** Rises each time an entity takes the key anew. While the baseline has an earlier life, it is sent as a spawn. */
  declare life: number;
  declare committedLife: number;
  /** The last kept packet that tells of it. */
  declare sentSeq: number;
  declare wait: Wait | undefined;
  declare isDue: boolean;

  constructor(table: TrackTable, key: unknown) {
    super(table, key);
    this.entity = GONE;
    this.life = this.committedLife = this.sentSeq = 0;
    this.wait = undefined;
    this.isDue = false;
  }

  /** Whether it has an entity that the baseline does not know. */
  get isSpawn(): boolean {
    return this.entity.value !== undefined && (this.value === undefined || this.life !== this.committedLife);
  }

  get differs(): boolean {
    return this.entity.value !== this.value || this.isSpawn;
  }

  get isAsleep(): boolean {
    return !this.isActive && !this.isDue;
  }

  wake(): void {
    if (!this.isDue) this.table.due.push(this);
    this.isDue = true;
  }
}

/**
 * The tracks of one table on one stream. Each is active, due or asleep. A packet looks at the first two kinds only, so
 * its time follows what changes.
 */
export class TrackTable extends Table<Track> implements Subscriber {
  readonly tracks: Map<unknown, Track> = new Map();
  /** The tracks that may have to be named in a packet. Until it is pruned, it may have some that were dropped. */
  readonly due: Track[] = emptyList();

  constructor(layout: TableLayout, readonly feed: Feed) {
    super(layout);
    feed.subscribers.add(this);
  }

  /** Fills a new table with the origin's entities, and with the feed's. */
  startFrom(origin: Map<unknown, Value>): this {
    if (!this.feed.startsEmpty) {
      for (const [key, value] of origin) {
        const track = this.#newTrack(key);
        track.value = value;
        this.append(track);
        this.size += sizeOfEntity(key, value);
      }
    }
    for (const entity of this.feed.entities()) {
      const track = this.tracks.get(entity.key) ?? this.#newTrack(entity.key);
      track.entity = entity;
      // The origin's entities have births up to 0. A later one under such a key is a spawn, so that ranks agree.
      if (entity.birth > 0) track.committedLife = -1;
    }
    return this;
  }

  /** Fills a new table with copies of the tracks of another, which has no packets in flight. */
  copyFrom(original: TrackTable): this {
    for (const track of original.tracks.values()) {
      Object.assign(this.#newTrack(track.key), track, { table: this, wait: undefined, isDue: true });
    }
    this.entries = original.entries.map(({ key }) => this.tracks.get(key)!);
    this.active = original.active.map(({ key }) => this.tracks.get(key)!);
    this.size = original.size;
    this.nextSerial = original.nextSerial;
    return this;
  }

  add(entity: Entity): void {
    const known = this.tracks.get(entity.key), track = known ?? this.#newTrack(entity.key);
    // A box's entity comes late if it had to wait for its view.
    if (known && this.layout.map) track.life++;
    track.entity = entity;
    track.wake();
  }

  remove(entity: Entity): void {
    const track = this.tracks.get(entity.key)!;
    if (track.isAsleep) entity.removeSleeper(track);
    track.entity = GONE;
    if (track.value === undefined && track.sentSeq === 0) this.#drop(track);
    else track.wake();
  }

  /** Keeps in `due` those that differ from the baseline or are in flight. An active one stays only as a spawn. */
  pruneDue(resolvedSeq: number): void {
    const { due } = this;
    for (let i = 0; i < due.length; i++) {
      const track = due[i];
      if (!track.isDue || (track.isActive ? track.isSpawn : track.differs || track.sentSeq > resolvedSeq)) continue;
      track.isDue = false;
      if (track.isActive) continue;
      track.wait = undefined;
      if (track.entity === GONE) this.tracks.delete(track.key);
      else track.entity.addSleeper(track);
    }
    keepWhere(due, isDue);
  }

  close(): void {
    this.feed.subscribers.delete(this);
    for (const track of this.tracks.values()) if (track.isAsleep) track.entity.removeSleeper(track);
  }

  protected override deactivate(track: Track): void {
    super.deactivate(track);
    track.wake();
  }

  #newTrack(key: unknown): Track {
    const track = new Track(this, key);
    this.tracks.set(key, track);
    track.wake();
    return track;
  }

  /** Forgets a track that no packet has told of. A stream that writes none must not pile such tracks up. */
  #drop(track: Track): void {
    this.tracks.delete(track.key);
    track.isDue = false;
    if (this.due.length > 2 * this.tracks.size) keepWhere(this.due, isDue);
  }
}

function isDue(track: Track): boolean {
  return track.isDue;
}
