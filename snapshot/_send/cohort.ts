import type { Packet } from "../_model/packet.ts";
import { chainOf, sealKey, sealOrdered } from "../_wire/envelope.ts";
import { Stream } from "./stream.ts";
import type { Track } from "./track.ts";

/** Two streams whose last this many packets held the same captures have the same histories. */
export const MERGE_PACKETS = 8;

/** An ordered link, as its cohort sees it. */
export interface Member {
  cohort: Cohort | undefined;
  /** The last of its cohort's packets that it took. */
  seq: number;
  /** How many times it has started over. */
  generation: number;
  readonly session: number;
  /** How many bytes it may yet spend on sharing. */
  readonly credit: number;
}

/** A packet that takes a cohort's members into the target, in place of their own for that capture. */
export interface Handover {
  capture: number;
  bytes: Uint8Array;
  target: Cohort;
  /** The number of the target's packet that it ends with. */
  seq: number;
}

/**
 * Ordered links that have had the same packets, and so share one stream. Its last packet is committed only when the
 * next is needed, so that members who did not take it can still go their own way.
 */
export class Cohort {
  readonly members: Set<Member> = new Set();
  /** The number of the capture in the last packet, and how many members have taken that packet. */
  capture = 0;
  takers = 0;
  /** That packet, if it has been copied out of the encoder. */
  bytes: Uint8Array | undefined = undefined;
  /** The hash of the packets up to the baseline. */
  chain = 0;
  /** The captures in the baseline's last packets, each at its number modulo their count. */
  captures: number[] = new Array(MERGE_PACKETS).fill(0);
  handover: Handover | undefined = undefined;
  /** The capture on which it took in young cohorts and began to learn anew, or 0. */
  regroupedAt = 0;
  #packet: Packet<Track> | undefined = undefined;

  /** A lower `birth` is an older cohort. Links only ever pay to join an older one. */
  constructor(readonly stream: Stream, public birth: number, readonly generation: number) {}

  /** Whether the last packet is yet to be committed. */
  get isPending(): boolean {
    return this.#packet !== undefined;
  }

  /** Whether its last packet is a key packet that a new link can take. */
  isStarting(capture: number, generation: number): boolean {
    return !!this.bytes && !!this.#packet?.isKey && this.capture === capture && this.generation === generation;
  }

  commit(): void {
    const packet = this.#packet;
    if (packet === undefined) return;
    this.stream.resolve(packet, true);
    this.chain = packet.hash;
    this.captures[packet.seq % MERGE_PACKETS] = packet.isComplete ? this.capture : NaN;
    // A handover follows the baseline that it was written for.
    this.#packet = this.handover = undefined;
  }

  /** Writes the next packet, once the last is committed. It stays in the encoder unless it may be shared. */
  write(maxBytes: number, isShared: boolean): void {
    const { stream } = this, packet = this.#packet = stream.write(true, maxBytes);
    const { bytes, view: { world }, writer } = stream;
    if (packet.isKey) packet.hash = sealKey(bytes, writer.origin, false, this.generation);
    else sealOrdered(bytes, packet.hash = chainOf(bytes, this.chain));
    this.bytes = isShared ? new Uint8Array(bytes) : undefined;
    this.capture = world.captures;
    this.takers = 0;
  }

  close(): void {
    this.stream.close();
    this.#packet = undefined;
  }

  /** Moves some members to a copy of the baseline, which costs them no bytes. */
  split(members: Member[], birth: number): Cohort {
    const { view, writer, session } = this.stream;
    const cohort = new Cohort(new Stream(view, writer, false, session, this.stream), birth, this.generation);
    cohort.chain = this.chain;
    cohort.captures = this.captures.slice();
    cohort.regroupedAt = this.regroupedAt;
    for (const member of members) {
      this.members.delete(member);
      cohort.members.add(member);
      member.cohort = cohort;
    }
    return cohort;
  }

  /** Whether the two baselines differ only in their statistics and in how their packets are numbered. */
  isInStepWith(other: Cohort): boolean {
    const [own, others] = [this.stream.baseline, other.stream.baseline];
    if (Math.min(own.seq, others.seq) < MERGE_PACKETS) return false;
    for (let age = 0; age < MERGE_PACKETS; age++) {
      if (this.captures[(own.seq - age) % MERGE_PACKETS] !== other.captures[(others.seq - age) % MERGE_PACKETS]) {
        return false;
      }
    }
    return own.tables.every(({ entries }, index) => {
      const theirs = others.tables[index].entries;
      return entries.length === theirs.length && entries.every(({ value }, rank) => value === theirs[rank].value);
    });
  }
}
