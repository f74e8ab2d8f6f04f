import { Body } from "./_body.ts";
import { reject, START } from "./_coder.ts";
import type { Decoder } from "./_decoder.ts";
import { Display } from "./_display.ts";
import {
  GENERATION_BITS,
  HANDOVER,
  hashOfPacket,
  KIND_BITS,
  LOSSY_KEY,
  MARK,
  ORDERED_KEY,
  type Origin,
  SEAL_LENGTH,
  unseal,
  VERSION,
} from "./_envelope.ts";
import { codeLearning, INNER_LENGTH, teach } from "./_handover.ts";
import { keepLessons } from "./_lessons.ts";
import { LossyReceiver } from "./_lossy_receiver.ts";
import { initialChanges, type Mirror } from "./_mirror.ts";
import { OrderedReceiver } from "./_ordered_receiver.ts";
import { type Changes, Track } from "./_track.ts";
import type { Refusal } from "./refusal.ts";

/** The inbox of each receiver, for the entry points that build on one. */
export const inboxes: WeakMap<object, Inbox> = /* @__PURE__ */ new WeakMap();

/** Opens packets, hands each to the link of its kind, and shows what they say. */
export class Inbox {
  readonly display: Display;
  readonly body: Body<Decoder>;
  readonly lossy: LossyReceiver = new LossyReceiver(this);
  readonly ordered: OrderedReceiver = new OrderedReceiver(this);
  /** The link of the last packet applied. */
  link: LossyReceiver | OrderedReceiver | undefined;
  state: unknown;
  tick = -1;
  isPartial = false;
  /** How the sender differs, which only its first packets tell. */
  #mismatch: Refusal | undefined;

  constructor(readonly origin: Origin, coder: Decoder) {
    this.body = new Body(coder);
    this.display = new Display(origin.schema.root);
    this.display.apply(this.#initial());
    this.state = this.display.finish();
  }

  /** Throws for bytes that no sender wrote. */
  receive(packet: Uint8Array): Refusal | undefined {
    if (packet.length <= START) reject();
    if (packet[0] !== VERSION) return "version";
    if (packet[START] === MARK) return this.#receiveMarked(packet);
    const refusal = this.link ? this.link.receiveDelta(packet) : this.lossy.receiveDelta(packet) && "gap";
    return refusal === "gap" || refusal === "baseline" ? this.#mismatch ?? refusal : refusal;
  }

  /** Reads the rest of a packet whose header has been read. */
  readBody(changes: Changes): void {
    const { body } = this;
    changes.frame.clear();
    if (changes.isItemized) { while (body.unit()); }
    else body.entity(body.mirror.root);
    body.coder.expectEnd();
    keepLessons(changes, body.coder, body.mirror);
  }

  /** With `isWhole`, all that the initial world and the changes do not hold is dropped. */
  show(link: LossyReceiver | OrderedReceiver, changes: Changes, isWhole?: boolean): undefined {
    const { display } = this;
    if (isWhole) display.replace(this.#initial(), changes);
    else display.apply(changes);
    this.state = display.finish();
    this.tick = changes.tick;
    this.isPartial = changes.isPartial;
    this.link = link;
    this.#mismatch = undefined;
  }

  #receiveMarked(packet: Uint8Array): Refusal | undefined {
    const { origin, body: { coder } } = this, hash = hashOfPacket(packet), damage = unseal(packet, hash);
    coder.start(true, packet.length - SEAL_LENGTH, packet);
    const kind = coder.bits(KIND_BITS, 0);
    if (kind === LOSSY_KEY ? damage : damage >> 8) reject();
    if (kind === HANDOVER) {
      const learning = codeLearning(coder, []), delta = coder.blob(INNER_LENGTH);
      coder.expectEnd();
      if (this.link !== this.ordered) return this.#mismatch ?? "gap";
      return this.ordered.receiveDelta(delta, packet[1], (mirror: Mirror) => teach(mirror, learning));
    }
    const isOtherSchema = coder.bits(32, 0) !== origin.schema.type.fingerprint;
    if (coder.bits(32, 0) !== origin.worldHash || isOtherSchema) {
      if (kind === ORDERED_KEY) this.ordered.disown(packet[1]);
      return this.#mismatch = isOtherSchema ? "schema" : "initial-world";
    }
    if (kind === LOSSY_KEY) return this.lossy.receiveKey(coder.bits(GENERATION_BITS, 0), hash);
    return kind === ORDERED_KEY ? this.ordered.receiveKey(packet) : reject();
  }

  #initial(): Changes {
    return initialChanges(this.origin.world, new Track(0, this.origin.schema.root, undefined));
  }
}
