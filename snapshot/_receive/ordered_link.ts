import type { Packet } from "../_model/packet.ts";
import { chainOf, hasDamagedKind, ORDERED_CHECK, orderedCheckOf, unsealKind } from "../_wire/envelope.ts";
import { readHandover } from "../_wire/handover.ts";
import type { Refusal } from "../refusal.ts";
import type { PacketReader } from "./packet_reader.ts";
import type { Replica } from "./replica.ts";
import type { Slot } from "./slot.ts";

/**
 * Each packet after a gap has a small chance to pass its check. So once this many different checks in a row have
 * failed, no packet is tried. Damaged copies of the awaited packet mostly have the same one.
 */
const MAX_FAILURES = 32;

/** The receiving end of a link that delivers every packet in order. */
export class OrderedLink {
  readonly isLossy = false;
  /** The hash of all packets so far, and what that was before the last. */
  #chain: number;
  #chainBefore = 0;
  readonly #failures = new Set<number>();

  /** Starts with the hash of its key packet. */
  constructor(readonly replica: Replica, readonly reader: PacketReader, hash: number) {
    this.#chain = hash;
  }

  isLastPacket(hash: number): boolean {
    return hash === this.#chain;
  }

  /** Whether a delta is the next, but for its first byte. */
  fitsButForFirstByte(bytes: Uint8Array): boolean {
    return orderedCheckOf(chainOf(bytes, this.#chain)) >> 8 === bytes[1];
  }

  readDelta(bytes: Uint8Array): Packet<Slot> | Refusal {
    const hash = chainOf(bytes, this.#chain);
    const check = bytes[0] | bytes[1] << 8;
    if (check !== orderedCheckOf(hash) || this.#failures.size >= MAX_FAILURES) {
      const hasLastCheck = check === orderedCheckOf(this.#chain);
      return this.#fail(bytes, hasLastCheck && chainOf(bytes, this.#chainBefore) === this.#chain);
    }
    const packet = this.reader.header(bytes, ORDERED_CHECK, this.replica.baseline, false);
    this.reader.body(this.replica);
    this.#chainBefore = this.#chain;
    this.#chain = hash;
    if (this.#failures.size) this.#failures.clear();
    return packet;
  }

  /** Takes the statistics and the chain of another stream, and reads the delta that comes with them. */
  readHandover(bytes: Uint8Array): Packet<Slot> | Refusal {
    const { baseline } = this.replica, { statistics } = baseline, chain = this.#chain;
    if (unsealKind(bytes, chain) === undefined) {
      return this.#fail(bytes, unsealKind(bytes, this.#chainBefore) !== undefined);
    }
    const handover = readHandover(this.reader.decoder, statistics.priors, bytes);
    let packet: Packet<Slot> | Refusal = "malformed";
    try {
      baseline.statistics = handover.statistics;
      this.#chain = handover.chain;
      return packet = this.readDelta(handover.delta);
    } finally {
      if (typeof packet !== "string") this.#chainBefore = chain;
      else {
        baseline.statistics = statistics;
        this.#chain = chain;
      }
    }
  }

  #fail(bytes: Uint8Array, isDuplicate: boolean): Refusal {
    if (isDuplicate) return "duplicate";
    if (hasDamagedKind(bytes)) return "malformed";
    const failures = this.#failures, check = orderedCheckOf(chainOf(bytes, this.#chain));
    // Half a check that is right means damage to the other half.
    const isHalfRight = bytes[0] === (check & 255) || bytes[1] === check >> 8;
    if (failures.size < MAX_FAILURES && !isHalfRight) failures.add(bytes[0] | bytes[1] << 8);
    return "gap";
  }
}
