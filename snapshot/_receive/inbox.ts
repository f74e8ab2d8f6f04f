import { crc32 } from "@tickpack/bitstream/crc32";
import type { Decoder } from "../_entropy/decoder.ts";
import { Baseline } from "../_model/baseline.ts";
import { Origin, WAIVED } from "../_model/origin.ts";
import type { Packet } from "../_model/packet.ts";
import type { Protocol } from "../_model/protocol.ts";
import { packAck } from "../_wire/ack.ts";
import {
  DESCRIPTION,
  FIRST_DELTA,
  HANDOVER,
  hasDamagedKind,
  hashOfLossy,
  KEY,
  KEY_BODY,
  type KeyHeader,
  keyHeaderOf,
  MESSAGES,
  ORDERED_CHECK,
  unsealKind,
  unsealLossy,
} from "../_wire/envelope.ts";
import { HAS_DESCRIPTION, type Slice, unwrap } from "../_wire/slice.ts";
import type { Mismatch, Refusal } from "../refusal.ts";
import { Display } from "./display.ts";
import { LossyLink } from "./lossy_link.ts";
import { Mailbox } from "./mailbox.ts";
import { OrderedLink } from "./ordered_link.ts";
import type { Outbox } from "./outbox.ts";
import { PacketReader } from "./packet_reader.ts";
import { Painter } from "./painter.ts";
import { Replica } from "./replica.ts";
import type { Slot } from "./slot.ts";
import { type Source, sourceOf } from "./source.ts";
import { Translator } from "./translator.ts";

/** A sender of another version waives its `initial` world on an ack. After so many packets, none has reached it. */
const WAIVER_PATIENCE = 256;

/** Takes each packet to the link that it belongs to, starts new links, and shows what they read. */
export class Inbox implements Source {
  readonly protocol: Protocol;
  readonly display: Display;
  replica: Replica;
  tick = -1;
  needsResync = false;
  /** How the last sender's types differ, if they cannot be mapped. */
  mismatch: Mismatch | undefined;
  readonly #origin: Origin;
  #waivedOrigin: Origin | undefined;
  readonly #reader: PacketReader;
  readonly #mailbox: Mailbox;
  readonly #translator: Translator;
  #link: OrderedLink | LossyLink | undefined;
  /** The messages that came with the packet being read. */
  #slice: Slice | undefined;
  /** The hash of those that came with an ordered link's key packet. */
  #keySliceHash: number | undefined;
  /** Why the sender's last key packet could not be used, which also explains the deltas that follow. */
  #obstacle: Refusal | undefined;
  /** What the receiver waits for from a sender of another version. */
  #awaits: "description" | "waiver" | undefined;
  #packetsAwaited = 0;
  /** The baseline that the last delta named, if it came on a lossy link that this receiver has not seen start. */
  #lackedId = -1;
  #isBusy = false;

  constructor(protocol: Protocol, initial: unknown, decoder: Decoder, readonly outbox: Outbox) {
    const { schema } = this.protocol = protocol, origin = this.#origin = new Origin(protocol, initial);
    const shown = initial === undefined ? new Origin(protocol, schema.type.initial()) : origin;
    const painter = new Painter(Math.max(origin.lastId, shown.lastId));
    this.display = new Display(schema, painter, outbox).start(shown.entities);
    this.replica = new Replica(origin, this.display);
    this.#reader = new PacketReader(decoder);
    this.#mailbox = new Mailbox(this.display);
    this.#translator = new Translator(protocol);
  }

  claimDisplay(): Display {
    return this.display;
  }

  /** Applies a packet, or tells why not. The game hears of it once the display notifies it. */
  receive(bytes: Uint8Array): Refusal | undefined {
    // A setter of the game's is handing in a packet while another is being shown.
    if (this.#isBusy) return "stale";
    this.#slice = undefined;
    const packet = this.#read(bytes);
    if (typeof packet === "string") return this.#refused(packet);
    this.#isBusy = true;
    this.replica.show(packet, this.#link!.isLossy);
    if (this.#slice !== undefined) this.#mailbox.add(this.#slice, this.replica.origin.protocol.messages);
    this.tick = packet.tick;
    this.needsResync = this.#isBusy = false;
    this.#obstacle = this.#awaits = this.mismatch = undefined;
    const { observers } = this.display;
    for (let i = 0; i < observers.length; i++) observers[i].applied?.(packet.tick, packet.isComplete);
  }

  ack(): Uint8Array {
    const link = this.#link, awaits = this.#awaits;
    if (awaits === "waiver") return packAck({ kind: "describe", offset: HAS_DESCRIPTION }, 0);
    if (awaits) return packAck({ kind: "describe", offset: this.#translator.received }, 0);
    if (link instanceof LossyLink) return packAck(link.ack, link.generation);
    return packAck({ kind: "lacking", id: this.#lackedId }, 0);
  }

  #refused(refusal: Refusal): Refusal {
    if (this.#awaits === "waiver" && ++this.#packetsAwaited > WAIVER_PATIENCE) this.#obstacle = "initial-world";
    if (refusal === "limit") this.#obstacle = refusal;
    // A world that is too large may shrink, and only a new start would tell.
    if (refusal === "gap") {
      this.needsResync ||= !this.#obstacle || this.#obstacle === "limit" || this.#awaits === "description";
    }
    return refusal === "gap" || refusal === "baseline" ? this.#obstacle ?? refusal : refusal;
  }

  #read(bytes: Uint8Array): Packet<Slot> | Refusal {
    const link = this.#link, first = bytes[0];
    try {
      if (bytes.length <= ORDERED_CHECK) return "malformed";
      if (first >= FIRST_DELTA && link !== undefined) return link.readDelta(bytes);
      if (first === KEY) return this.#readKey(bytes);
      if (first === HANDOVER && link instanceof OrderedLink) return link.readHandover(bytes);
      if (first === MESSAGES || first === DESCRIPTION) return this.#readWrapped(bytes);
      // One damaged byte must not look like a sender of another version.
      if (hasDamagedKind(bytes) || link?.fitsButForFirstByte(bytes)) return "malformed";
      if (first < FIRST_DELTA) return first === HANDOVER ? "gap" : "version";
      this.#lackedId = unsealLossy(bytes, hashOfLossy(bytes));
      return "gap";
    } catch (reason) {
      return reason === "limit" ? reason : "malformed";
    }
  }

  /** A description counts whatever becomes of the packet inside, as it is needed to read that. */
  #readWrapped(bytes: Uint8Array): Packet<Slot> | Refusal {
    const slice = unwrap(bytes), { inner } = slice;
    if (inner[0] === MESSAGES || inner[0] === DESCRIPTION) return "malformed";
    if (bytes[0] === MESSAGES) this.#slice = slice;
    else this.#translator.add(slice);
    return this.#read(inner);
  }

  #readKey(bytes: Uint8Array): Packet<Slot> | Refusal {
    const reader = this.#reader, hash = unsealKind(bytes, 0);
    const header = keyHeaderOf(bytes), { isLossy, generation } = header;
    if (hash === undefined || bytes.length <= KEY_BODY) return "malformed";
    const origin = this.#originOf(header);
    if (typeof origin === "string") {
      this.needsResync = !isLossy && this.#awaits === "description";
      return this.#obstacle = origin;
    }
    const packet = reader.header(bytes, KEY_BODY, new Baseline([], origin.schema.statistics), isLossy);
    const startsEmpty = reader.endKeyHeader(origin), old = origin === this.replica.origin ? this.#link : undefined;
    if (!isLossy) {
      // Two connections can start with the same key packet, and with other messages around it.
      const sliceHash = this.#slice && crc32(this.#slice.bytes, 0, this.#slice.bytes.length);
      const isRepeat = old instanceof OrderedLink && old.isLastPacket(hash) && sliceHash === this.#keySliceHash;
      if (isRepeat && !this.needsResync) return "duplicate";
      // A resync never goes back in time. A connection's first packet may, as the server may have restarted.
      const isStray = old instanceof OrderedLink && generation !== 0 && packet.tick < this.tick;
      if (isStray && !this.needsResync) return "stale";
      this.#link = new OrderedLink(this.#startOver(origin, startsEmpty, packet, generation === 0), reader, hash);
      this.#keySliceHash = sliceHash;
      return packet;
    }

    let link = old instanceof LossyLink ? old : undefined;
    const refusal = link?.refuseKey(generation, packet.seq);
    if (refusal) return refusal;
    const isSameSession = packet.session === this.#mailbox.session;
    if (link?.generation === generation && isSameSession && this.replica.baseline.seq === 0) reader.body(this.replica);
    else this.#link = link = new LossyLink(this.#startOver(origin, startsEmpty, packet), reader, generation, link);
    return link.keep(packet, hash);
  }

  /** What the link of a key packet starts from, or why the receiver cannot tell. */
  #originOf({ fingerprint, originHash }: KeyHeader): Origin | Refusal {
    const { protocol } = this, { known } = this.#translator, awaited = this.#awaits;
    this.#awaits = this.mismatch = undefined;
    if (fingerprint === protocol.fingerprint) {
      if (originHash === WAIVED) return this.#waivedOrigin ??= new Origin(protocol, undefined);
      return originHash === this.#origin.hash ? this.#origin : "initial-world";
    }
    if (known?.fingerprint !== fingerprint) {
      this.#translator.await(fingerprint);
      return this.#awaits = "description";
    }
    if (!known.origin) return this.mismatch = known.mismatch, "schema";
    if (originHash === 0 || originHash === WAIVED) return known.origin;
    this.#awaits = "waiver";
    if (awaited !== "waiver") this.#packetsAwaited = 0;
    return this.#packetsAwaited < WAIVER_PATIENCE ? "description" : "initial-world";
  }

  /** The packet's check has held, so its sender has left the old link, even if its body is then refused. */
  #startOver(origin: Origin, startsEmpty: boolean[], { session }: Packet<Slot>, isNewConnection = false): Replica {
    this.#link = undefined;
    if (origin !== this.replica.origin) {
      this.display.adopt(origin.schema);
      this.replica = new Replica(origin, this.display);
    }
    this.replica.reset(startsEmpty);
    this.#mailbox.restart(session, isNewConnection);
    this.#reader.body(this.replica);
    return this.replica;
  }
}

/** The inbox of a receiver. */
export function inboxOf(receiver: unknown): Inbox {
  const inbox = sourceOf<Inbox>(receiver, "a SnapshotReceiver");
  if (!inbox.replica) throw new TypeError("Expected a SnapshotReceiver");
  return inbox;
}
