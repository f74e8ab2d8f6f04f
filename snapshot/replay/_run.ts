// A run is the content of a chunk of packets: the number of its first packet in the file, that packet's tick, and then
// each packet after its head. Most ticks are as far apart as the two before, and then take no bytes.
import { refuse } from "../_entropy/decoder.ts";
import { type ByteReader, varint } from "../_wire/bytes.ts";
import { store } from "./_checks.ts";
import { Kind, writeChunk } from "./_chunks.ts";

/** The head of a packet is its length times `LENGTH_UNIT`, plus these flags. */
const NEW_STRIDE = 1, BARE = 2, LENGTH_UNIT = 4;

/** Collects the packets of one chunk. */
export class RunWriter {
  count = 0;
  /** The bytes of those packets. */
  size = 0;
  readonly #pieces: ArrayLike<number>[];
  #stride = 1;
  #lastTick: number;

  constructor(readonly isKeyframe: boolean, number: number, tick: number) {
    this.#pieces = [varint(number), varint(tick)];
    this.#lastTick = tick - 1;
  }

  add(tick: number, packet: Uint8Array): void {
    const stride = tick - this.#lastTick, isNewStride = stride !== this.#stride;
    const { bytes, isBare } = store(packet);
    const head = bytes.length * LENGTH_UNIT + (isBare ? BARE : 0) + (isNewStride ? NEW_STRIDE : 0);
    this.#pieces.push(varint(head), isNewStride ? varint(stride) : [], bytes);
    this.#stride = stride;
    this.#lastTick = tick;
    this.count++;
    this.size += packet.length;
  }

  finish(): Uint8Array {
    return writeChunk(this.isKeyframe ? Kind.KEYFRAME : Kind.DELTAS, this.#pieces);
  }
}

/** A packet of a run, with its offsets in the reader's bytes. */
export interface Place {
  tick: number;
  start: number;
  end: number;
  isBare: boolean;
}

/** The packets of one chunk, and the number of the first. */
export interface Run {
  number: number;
  places: Place[];
}

/** Refuses a run that is empty, is cut short, or whose ticks do not rise. */
export function readRun(reader: ByteReader): Run {
  const number = reader.varint(), places = [];
  for (let tick = reader.varint() - 1, stride = 1; reader.at < reader.bytes.length;) {
    const head = reader.varint();
    if (head & NEW_STRIDE) stride = reader.varint();
    tick += stride;
    if (stride === 0 || !Number.isSafeInteger(tick)) refuse();
    const start = reader.at, end = reader.at += Math.floor(head / LENGTH_UNIT);
    places.push({ tick, start, end, isBare: (head & BARE) > 0 });
  }
  return places.length && !reader.isOver ? { number, places } : refuse();
}
