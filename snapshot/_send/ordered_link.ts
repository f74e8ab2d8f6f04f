import { nextGeneration } from "../_wire/envelope.ts";
import type { Cohort, Handover, Member } from "./cohort.ts";
import type { Link } from "./link.ts";
import { MAX_BYTES } from "./packet_writer.ts";
import type { Room } from "./room.ts";
import type { Stream } from "./stream.ts";

/** Handovers take at most this share of a link's bytes. A young link may count on its first packets in advance. */
const HANDOVER_SHARE = 0.14, FIRST_PACKETS = 1000, SMALLEST_PACKET = 3;

/** The sending end of a link that delivers every packet in order. Each packet is committed without an ack. */
export class OrderedLink implements Link, Member {
  cohort: Cohort | undefined = undefined;
  seq = 0;
  generation = 0;
  isShared = false;
  #packets = 0;
  #ownBytes = 0;
  #handoverBytes = 0;
  #hasRegrouped = false;

  constructor(readonly room: Room, readonly session: number) {}

  get stream(): Stream | undefined {
    return this.cohort?.stream;
  }

  get credit(): number {
    // Learning twice has used up the share of the first packets.
    if (this.#hasRegrouped && this.#packets < FIRST_PACKETS) return 0;
    const bytes = this.#ownBytes + SMALLEST_PACKET * Math.max(0, FIRST_PACKETS - this.#packets);
    return bytes * HANDOVER_SHARE - this.#handoverBytes;
  }

  encode(maxBytes: number, space: number): Uint8Array {
    const { room } = this, isAlone = maxBytes < MAX_BYTES || room.view.rules.size > 0;
    if (this.cohort === undefined) room.join(this, isAlone);
    const shared = isAlone ? undefined : this.#share(space);
    this.isShared = shared !== undefined;
    if (shared !== undefined) return shared;
    const cohort = room.commitFor(this, true);
    cohort.write(Math.min(maxBytes, space), false);
    this.#take(cohort);
    return cohort.stream.bytes;
  }

  acknowledge(): void {}

  restart(): void {
    if (this.cohort) this.generation = nextGeneration(this.generation);
    this.room.leave(this);
  }

  close(): void {
    this.room.leave(this);
  }

  /** The cohort's packet for the last capture, unless that needs more space. */
  #share(space: number): Uint8Array | undefined {
    const { room } = this, capture = room.view.world.captures;
    let cohort = this.cohort!;
    if (this.seq === cohort.stream.seq || cohort.capture !== capture) {
      cohort = room.commitFor(this, false);
      if (cohort.handover?.capture !== capture) room.merger.plan(cohort, space);
      const { handover } = cohort;
      const bytes = handover?.capture === capture && handover.bytes.length <= space && this.#handOver(handover);
      if (bytes) return bytes;
      cohort.write(MAX_BYTES, true);
    }
    if (cohort.stream.bytes.length > space) return undefined;
    this.#take(cohort);
    return cohort.bytes;
  }

  #take(cohort: Cohort): void {
    this.seq = cohort.stream.seq;
    this.#ownBytes += cohort.stream.bytes.length;
    this.#packets++;
    cohort.takers++;
  }

  /** Gives undefined if the target has moved on or ended since the handover was written. */
  #handOver({ target, bytes, capture, seq }: Handover): Uint8Array | undefined {
    if (!target.isPending || target.capture !== capture || target.stream.seq !== seq) return;
    this.room.leave(this);
    target.members.add(this);
    this.#take(this.cohort = target);
    this.#hasRegrouped ||= target.regroupedAt === capture;
    this.#handoverBytes += bytes.length - target.stream.bytes.length;
    return bytes;
  }
}
