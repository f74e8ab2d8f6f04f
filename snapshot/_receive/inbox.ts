import type { AnyType } from "@tickpack/delta/shape";
import type { Decoder } from "../_entropy/decoder.ts";
import { Baseline } from "../_model/baseline.ts";
import { Origin } from "../_model/origin.ts";
import type { Packet } from "../_model/packet.ts";
import { Schema } from "../_model/schema.ts";
import { packAck } from "../_wire/ack.ts";
import {
  FIRST_DELTA,
  HANDOVER,
  hashOfLossy,
  KEY,
  KEY_BODY,
  keyHeaderOf,
  ORDERED_CHECK,
  unsealKind,
  unsealLossy,
} from "../_wire/envelope.ts";
import type { Refusal } from "../refusal.ts";
import { Display } from "./display.ts";
import { LossyLink } from "./lossy_link.ts";
import { OrderedLink } from "./ordered_link.ts";
import type { Outbox } from "./outbox.ts";
import { PacketReader } from "./packet_reader.ts";
import { Painter } from "./painter.ts";
import { Replica } from "./replica.ts";
import type { Slot } from "./slot.ts";
import { type Source, sourceOf } from "./source.ts";

/** Takes each packet to the link that it belongs to, starts new links, and shows what they read. */
export class Inbox implements Source {
  readonly schema: Schema;
  readonly display: Display;
  readonly replica: Replica;
  tick = -1;
  needsResync = false;
  readonly #reader: PacketReader;
  #link: OrderedLink | LossyLink | undefined;
  /** Why the sender's packets cannot be used, which also explains the deltas that follow. */
  #obstacle: Refusal | undefined;
  /** The baseline that the last delta named, if it came on a lossy link that this receiver has not seen start. */
  #lackedId = -1;
  #isBusy = false;

  constructor(type: AnyType, initial: unknown, decoder: Decoder, readonly outbox: Outbox) {
    const schema = this.schema = new Schema(type), origin = new Origin(schema, initial);
    const shown = initial === undefined ? new Origin(schema, type.initial()) : origin;
    this.display = new Display(schema, new Painter([], Math.max(origin.lastId, shown.lastId)), outbox).start(
      shown.entities,
    );
    this.replica = new Replica(origin, this.display);
    this.#reader = new PacketReader(decoder);
  }

  claimDisplay(): Display {
    return this.display;
  }

  /** Applies a packet, or tells why not. The game hears of it once the display notifies it. */
  receive(bytes: Uint8Array): Refusal | undefined {
    // A setter of the game's is handing in a packet while another is being shown.
    if (this.#isBusy) return "stale";
    const packet = this.#read(bytes);
    if (typeof packet === "string") return this.#refused(packet);
    this.#isBusy = true;
    this.replica.show(packet, this.#link instanceof LossyLink);
    this.tick = packet.tick;
    this.needsResync = this.#isBusy = false;
    this.#obstacle = undefined;
    const { observers } = this.display;
    for (let i = 0; i < observers.length; i++) observers[i].applied?.(packet.tick, packet.isComplete);
  }

  ack(): Uint8Array {
    const link = this.#link;
    return link instanceof LossyLink
      ? packAck(link.ack, link.generation)
      : packAck({ kind: "lacking", id: this.#lackedId }, 0);
  }

  #refused(refusal: Refusal): Refusal {
    if (refusal === "schema" || refusal === "initial-world" || refusal === "limit") this.#obstacle = refusal;
    // A world that is too large may shrink, and only a new start would tell.
    if (refusal === "gap") this.needsResync ||= !this.#obstacle || this.#obstacle === "limit";
    return refusal === "gap" || refusal === "baseline" ? this.#obstacle ?? refusal : refusal;
  }

  #read(bytes: Uint8Array): Packet<Slot> | Refusal {
    const link = this.#link, first = bytes[0];
    try {
      if (bytes.length <= ORDERED_CHECK) return "malformed";
      if (first >= FIRST_DELTA && link) return link.readDelta(bytes);
      if (first === KEY) return this.#readKey(bytes);
      if (first === HANDOVER && link instanceof OrderedLink) return link.readHandover(bytes);
      // One damaged byte must not look like a sender of another version.
      if (unsealKind(bytes, 0) !== undefined || link?.fitsButForFirstByte(bytes)) return "malformed";
      if (first < FIRST_DELTA) return first === HANDOVER ? "gap" : "version";
      this.#lackedId = unsealLossy(bytes, hashOfLossy(bytes, bytes.length));
      return "gap";
    } catch (reason) {
      return reason === "limit" ? reason : "malformed";
    }
  }

  #readKey(bytes: Uint8Array): Packet<Slot> | Refusal {
    const { replica } = this, { origin } = replica, reader = this.#reader, old = this.#link;
    const hash = unsealKind(bytes, 0), { fingerprint, originHash, isLossy, generation } = keyHeaderOf(bytes);
    if (hash === undefined || bytes.length <= KEY_BODY) return "malformed";
    if (fingerprint !== origin.schema.fingerprint) return "schema";
    if (originHash !== origin.hash) return "initial-world";
    const packet = reader.header(bytes, KEY_BODY, new Baseline([], origin.schema.statistics), isLossy);
    const startsEmpty = reader.startsEmpty(replica);
    if (!isLossy) {
      if (old instanceof OrderedLink && old.isLastPacket(hash) && !this.needsResync) return "duplicate";
      this.#startOver(startsEmpty);
      this.#link = new OrderedLink(replica, reader, hash);
      return packet;
    }

    let link = old instanceof LossyLink ? old : undefined;
    const refusal = link?.refuseKey(generation, packet.seq);
    if (refusal) return refusal;
    if (link?.generation === generation && replica.baseline.seq === 0) reader.body(replica);
    else {
      this.#startOver(startsEmpty);
      this.#link = link = new LossyLink(replica, reader, generation, link);
    }
    return link.keep(packet, hash);
  }

  /** The packet's check has held, so its sender has left the old link, even if its body is then refused. */
  #startOver(startsEmpty: boolean[]): void {
    this.#link = undefined;
    this.replica.reset(startsEmpty);
    this.#reader.body(this.replica);
  }
}

/** The inbox of a receiver. */
export function inboxOf(receiver: unknown): Inbox {
  const inbox = sourceOf<Inbox>(receiver, "a SnapshotReceiver");
  if (!inbox.replica) throw new TypeError("Expected a SnapshotReceiver");
  return inbox;
}
