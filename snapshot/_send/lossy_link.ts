import { emptyList } from "../_model/lists.ts";
import type { Packet } from "../_model/packet.ts";
import { type Ack, ID_MASK, SEQ_MASK } from "../_wire/ack.ts";
import {
  GENERATIONS,
  hashOfLossy,
  nextBaselineId,
  nextGeneration,
  sealKey,
  sealLossy,
  windowBitOf,
} from "../_wire/envelope.ts";
import type { Link } from "./link.ts";
import type { PacketWriter } from "./packet_writer.ts";
import { Stream } from "./stream.ts";
import type { Track } from "./track.ts";
import type { ViewFeeds } from "./view_feeds.ts";

/** After this many packets whose only answer was an ack that fits nothing, the receiver has another past. */
const MAX_STALLS = 8;

/** Fewer packets are kept if they hold many entities, so that a long round trip cannot multiply a link's memory. */
const LARGE_PACKET = 1024, LARGE_WINDOW = 8;

/**
 * The sending end of a link that loses packets. An ack tells which packets the receiver kept, and those are committed
 * in order. The next packet names the resulting baseline, and the receiver then commits the same ones.
 */
export class LossyLink implements Link {
  /** Undefined until the next packet once the link starts over, so that asking for that costs next to nothing. */
  stream: Stream | undefined = undefined;
  readonly isShared = false;
  generation = 0;
  keptSeq: number | undefined = undefined;
  onResolved: Link["onResolved"] = undefined;
  /** The id of the baseline once all that has been acknowledged is committed. */
  #baselineId = 0;
  #hasBaseline = false;
  #ackedSeq = 0;
  /** The kept packets in flight, oldest first, and whether each of those that an ack has answered arrived. */
  #pending: Packet<Track>[] = emptyList();
  #answers: boolean[] = emptyList();
  #windowBits = 0;
  #stalls = 0;
  #stalledAt = 0;

  constructor(readonly view: ViewFeeds, readonly writer: PacketWriter, readonly session: number) {}

  encode(maxBytes: number, space: number): Uint8Array {
    const stream = this.stream ??= new Stream(this.view, this.writer, true, this.session), pending = this.#pending;
    this.#resolveAnswered(stream);
    const bit = windowBitOf(stream.seq + 1);
    const isCrowded = pending.length >= LARGE_WINDOW && sizeOf(pending[pending.length - 1]) > LARGE_PACKET;
    const isKept = !(this.#windowBits & bit) && !isCrowded;
    const packet = stream.write(isKept, Math.min(maxBytes, space));
    const { bytes } = stream;
    if (packet.isKey) packet.hash = sealKey(bytes, this.writer.origin, true, this.generation);
    else sealLossy(bytes, packet.hash = hashOfLossy(bytes), this.#baselineId);
    this.keptSeq = packet.isKept ? packet.seq : undefined;
    if (packet.isKept) {
      pending.push(packet);
      this.#windowBits |= bit;
    }
    return bytes;
  }

  get hasBaseline(): boolean {
    return this.#hasBaseline;
  }

  acknowledge(ack: Exclude<Ack, { kind: "describe" }>): void {
    const { stream } = this;
    if (!stream) return;
    if (ack.kind === "received") return this.#confirm(ack, stream.seq);
    if (ack.kind === "lacking") return this.#hasBaseline && ack.id === this.#baselineId ? this.restart() : undefined;
    // A receiver that is ahead was talking to an earlier sender, and takes this one's packets for stale.
    const lead = (ack.generation - this.generation + GENERATIONS) % GENERATIONS;
    if (!this.#hasBaseline && (lead ? lead < GENERATIONS / 2 : ack.seq >= stream.seq)) this.#startOver(ack.generation);
  }

  restart(): void {
    if (this.stream) this.#startOver(this.generation);
  }

  close(): void {
    this.stream?.close();
    this.stream = undefined;
    this.#pending = emptyList();
    this.#answers = emptyList();
  }

  /** This waits for the next packet, so that each link's baseline enters the processor's caches only once a tick. */
  #resolveAnswered(stream: Stream): void {
    while (this.#answers.length) {
      const packet = this.#pending.shift()!, hasArrived = this.#answers.shift()!;
      this.#windowBits &= ~windowBitOf(packet.seq);
      stream.resolve(packet, hasArrived);
      this.onResolved?.(packet.seq, hasArrived, packet.isKey);
    }
  }

  /** Notes which packets have arrived, if committing those gives the baseline id that the ack has. */
  #confirm({ seq: lowBits, slots, id }: Ack & { kind: "received" }, newest: number): void {
    const seq = newest - (newest - lowBits & SEQ_MASK), pending = this.#pending, answers = this.#answers;
    if (seq > 0 && seq < this.#ackedSeq) return;
    let baselineId = this.#baselineId, end = answers.length;
    for (; end < pending.length && pending[end].seq <= seq; end++) {
      if (slots & windowBitOf(pending[end].seq)) baselineId = nextBaselineId(baselineId, pending[end].hash);
    }
    if (seq < 1 || (baselineId & ID_MASK) !== id) return this.#stall(newest);
    while (answers.length < end) {
      const hasArrived = (slots & windowBitOf(pending[answers.length].seq)) !== 0;
      answers.push(hasArrived);
      this.#hasBaseline ||= hasArrived;
    }
    this.#baselineId = baselineId;
    this.#ackedSeq = seq;
    this.#stalls = 0;
  }

  /** Counts an ack that fits nothing, once for each packet. Without a baseline, starting over loses nothing. */
  #stall(newest: number): void {
    if (this.#stalledAt !== newest) this.#stalls++;
    this.#stalledAt = newest;
    if (this.#stalls >= MAX_STALLS || !this.#hasBaseline) this.restart();
  }

  /** Goes on in the generation after this one. */
  #startOver(generation: number): void {
    this.close();
    this.#baselineId = this.generation = nextGeneration(generation);
    this.#ackedSeq = this.#windowBits = 0;
    this.#stalls = this.#stalledAt = 0;
    this.#hasBaseline = false;
  }
}

function sizeOf({ updates, turnover }: Packet): number {
  return updates.length + turnover.length;
}
