import { emptyList } from "../_model/lists.ts";
import { Packet } from "../_model/packet.ts";
import type { Ack } from "../_wire/ack.ts";
import { GENERATIONS, hashOfLossy, LOSSY_CHECK, nextBaselineId, unsealLossy, windowBitOf } from "../_wire/envelope.ts";
import type { Refusal } from "../refusal.ts";
import type { PacketReader } from "./packet_reader.ts";
import type { Replica } from "./replica.ts";
import type { Slot } from "./slot.ts";

/** How many past baselines are remembered, only to tell a late packet from a damaged one. */
const RETIRED = 2048;

/** The receiving end of a link that loses packets. It keeps each packet until the sender builds on it. */
export class LossyLink {
  readonly isLossy = true;
  /** The number of the last packet applied. */
  seq = 0;
  #baselineId: number;
  /** The packets kept, oldest first, and the id of the baseline that ends with each. */
  readonly #kept: Packet<Slot>[] = emptyList();
  readonly #keptIds: number[] = [];
  #spare: Packet<Slot> | undefined;
  #windowBits = 0;
  readonly #retired: number[];
  #retiredCount = 0;
  /** What the next ack must say in place of what has arrived, until a packet applies. */
  #complaint: Ack | undefined;
  #lackedId = -1;

  constructor(
    readonly replica: Replica,
    readonly reader: PacketReader,
    readonly generation: number,
    before?: LossyLink,
  ) {
    this.#baselineId = generation;
    this.#retired = before ? [...before.#retired, before.#baselineId, ...before.#keptIds].slice(-RETIRED) : [];
    this.#retiredCount = this.#retired.length;
  }

  get ack(): Ack {
    return this.#complaint ?? { kind: "received", seq: this.seq, slots: this.#windowBits, id: this.#newestId };
  }

  /** The id of the baseline once all kept packets are committed. */
  get #newestId(): number {
    return this.#keptIds.at(-1) ?? this.#baselineId;
  }

  /** Why a key packet is too old, if it is. A sender that has restarted learns from the ack how far to skip. */
  refuseKey(generation: number, seq: number): Refusal | undefined {
    const lead = (generation - this.generation + GENERATIONS) % GENERATIONS;
    if (lead ? lead <= GENERATIONS / 2 : seq > this.seq) return undefined;
    if (!lead && seq === this.seq) return "duplicate";
    this.#complaint = { kind: "ahead", generation: this.generation, seq: this.seq };
    return "stale";
  }

  /** Whether a delta names a known baseline, but for its first byte. */
  fitsButForFirstByte(bytes: Uint8Array): boolean {
    const id = unsealLossy(bytes, hashOfLossy(bytes));
    return [this.#baselineId, ...this.#keptIds].some((known) => (known ^ id) << 16 === 0);
  }

  readDelta(bytes: Uint8Array): Packet<Slot> | Refusal {
    const { replica, reader } = this, hash = hashOfLossy(bytes), id = unsealLossy(bytes, hash);
    // The sender has committed the kept packets up to the one that gives this baseline.
    const commits = this.#keptIds.indexOf(id) + 1;
    if (!commits && (id !== this.#baselineId || replica.baseline.seq === 0)) return this.#refuseUnknown(id);
    for (let i = 0; i < commits; i++) this.#commitOldest();
    const packet = reader.header(bytes, LOSSY_CHECK, replica.baseline, true);
    if (packet.seq <= this.seq) return packet.seq === this.seq ? "duplicate" : "stale";
    reader.body(replica);
    return this.keep(packet, hash);
  }

  /** Notes a packet that is about to be shown. */
  keep(packet: Packet<Slot>, hash: number): Packet<Slot> {
    const bit = windowBitOf(packet.seq);
    this.seq = packet.seq;
    this.#complaint = undefined;
    this.#lackedId = -1;
    packet.isKept &&= !(this.#windowBits & bit);
    if (!packet.isKept) return packet;
    this.#windowBits |= bit;
    this.#keptIds.push(nextBaselineId(this.#newestId, hash));
    this.#kept.push(packet);
    this.reader.exchange(this.#spare ?? new Packet());
    this.#spare = undefined;
    return packet;
  }

  /** Damage gives another id each time. One that comes twice is real, so the ack says that it is lacking. */
  #refuseUnknown(id: number): Refusal {
    if (id === this.#lackedId) this.#complaint = { kind: "lacking", id };
    this.#lackedId = id;
    return this.#retired.includes(id) ? "stale" : "baseline";
  }

  #commitOldest(): void {
    const packet = this.#spare = this.#kept.shift()!;
    this.replica.commit(packet);
    this.#windowBits &= ~windowBitOf(packet.seq);
    this.#retired[this.#retiredCount++ % RETIRED] = this.#baselineId;
    this.#baselineId = this.#keptIds.shift()!;
  }
}
