import { ByteReader } from "../_wire/bytes.ts";
import { hashAfter, restore, type StoredPacket } from "./_checks.ts";
import { chunksOf, Kind, VERSION } from "./_chunks.ts";
import { type Place, readRun, type Run } from "./_run.ts";
import { ReplayError } from "./replay_error.ts";

/** A packet that can be played. */
interface Entry extends Place {
  /** The index of the keyframe that it builds on, and the hash of the packets from there up to this one. */
  keyframe: number;
  hash: number;
}

/** What a file holds, found in one pass that decodes no packet. Packets that cannot be played are left out. */
export class Contents {
  description: Uint8Array | undefined;
  keyframeEvery = 0;
  readonly entries: Entry[] = [];
  /** The ranges of ticks that have lost their packets, in order. */
  readonly lost: { from: number; to: number }[] = [];
  damagedBytes: number;
  isFinished = false;
  /** The number that the recorder gave to the packet after the last one here. */
  #nextNumber = 0;

  constructor(readonly file: Uint8Array) {
    this.damagedBytes = file.length;
    for (const { start, content, end } of chunksOf(file)) {
      this.damagedBytes -= end - start;
      try {
        this.#read(new ByteReader(file.subarray(0, end), content));
      } catch (error) {
        if (error instanceof ReplayError) throw error;
        throw new ReplayError("malformed", `Cannot open the replay: the chunk at byte ${start} is malformed`);
      }
    }
  }

  packetAt(index: number): Uint8Array {
    const entry = this.entries[index];
    return restore(this.#storedAt(entry), entry.hash);
  }

  /** The index of the last packet at or before a tick. */
  indexAt(tick: number): number {
    return lastAtOrBefore(this.entries, tick, ({ tick }) => tick);
  }

  lossAt(tick: number): { from: number; to: number } | undefined {
    const range = this.lost[lastAtOrBefore(this.lost, tick, ({ from }) => from)];
    return range && Math.floor(tick) <= range.to ? range : undefined;
  }

  #read(reader: ByteReader): void {
    const kind = reader.varint();
    if (this.isFinished) throw new ReplayError("malformed", "Cannot open the replay: a second one follows its end");
    if (kind === Kind.HEADER) this.#readHeader(reader);
    else if (kind === Kind.KEYFRAME || kind === Kind.DELTAS) this.#add(readRun(reader), kind === Kind.KEYFRAME);
    else if (kind === Kind.END) {
      const count = reader.varint(), nextTick = reader.varint();
      this.#skipTo(count, nextTick);
      this.isFinished = true;
    }
  }

  #readHeader(reader: ByteReader): void {
    const version = reader.varint();
    if (version !== VERSION) {
      throw new ReplayError("version", `Cannot open the replay: it has version ${version}, and not ${VERSION}`);
    }
    this.keyframeEvery = reader.varint();
    this.description ??= reader.bytes.subarray(reader.at);
  }

  #add({ number, places }: Run, isKeyframe: boolean): void {
    const { entries } = this;
    if (number < this.#nextNumber || places[0].tick <= this.#lastTick) {
      throw new ReplayError("malformed", "Cannot open the replay: its ticks start over, as in two files joined");
    }
    // Whole deltas are of no use once a packet before them is lost.
    if (!isKeyframe && (number > this.#nextNumber || !entries.length)) return this.#loseUpTo(places.at(-1)!.tick);
    this.#skipTo(number, places[0].tick);
    let { keyframe, hash } = isKeyframe ? { keyframe: entries.length, hash: 0 } : entries.at(-1)!;
    for (const place of places) {
      const { tick, start, end, isBare } = place;
      hash = hashAfter(this.#storedAt(place), hash);
      entries.push({ tick, start, end, isBare, keyframe, hash });
    }
    this.#nextNumber = number + places.length;
  }

  #storedAt({ start, end, isBare }: Place): StoredPacket {
    return { bytes: this.file.subarray(start, end), isBare };
  }

  get #lastTick(): number {
    return this.entries.at(-1)?.tick ?? -1;
  }

  /** The file goes on with the packet of this number and tick, so any that it passes over are lost. */
  #skipTo(number: number, tick: number): void {
    if (number > this.#nextNumber) this.#loseUpTo(tick - 1);
  }

  #loseUpTo(to: number): void {
    const from = this.#lastTick + 1;
    if (this.lost.at(-1)?.from === from) this.lost.pop();
    this.lost.push({ from, to });
  }
}

/** A binary search of items in order of their ticks. It gives -1 if all are later. */
function lastAtOrBefore<Item>(items: Item[], tick: number, tickOf: (item: Item) => number): number {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = low + high >>> 1;
    if (tickOf(items[middle]) <= tick) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
