import { withRoom } from "./_arrays.ts";
import { START } from "./_coder.ts";
import { rotate } from "./_envelope.ts";
import type { Inbox } from "./_inbox.ts";
import type { Mirror } from "./_mirror.ts";
import { Changes } from "./_track.ts";
import type { Refusal } from "./refusal.ts";

/** This many refused packets in sequence are the real stream, which has left the receiver behind. */
const STREAM = 2;

/** A packet's bytes, in a buffer that is reused. */
class Copy {
  bytes: Uint8Array = new Uint8Array(0);
  length = 0;

  take(packet: Uint8Array): Uint8Array {
    this.length = packet.length;
    this.bytes = withRoom(this.bytes, packet.length);
    this.bytes.set(packet);
    return this.bytes;
  }

  /** Whether the coded parts are alike as far as both go. */
  agreesWith(packet: Uint8Array): boolean {
    for (let i = Math.min(this.length, packet.length); i-- > START;) if (this.bytes[i] !== packet[i]) return false;
    return true;
  }
}

/** The receiving end of a link that delivers every packet in order. The link byte counts them. */
export class OrderedReceiver {
  #mirror!: Mirror;
  readonly #changes = new Changes();
  #linkByte = 0;
  readonly #last = new Copy();
  readonly #scratch = new Copy();
  /** The link byte of the last packet that was out of sequence, and how many led up to it in sequence. */
  #strayByte = 0;
  #strays = 0;
  /** That packet if it was no copy of the last one applied, and otherwise nothing, which agrees with any. */
  readonly #stray = new Copy();
  #isLost = false;

  constructor(readonly inbox: Inbox) {}

  receiveKey(packet: Uint8Array): Refusal | undefined {
    const isInStep = this.inbox.link === this && !this.#isLost && !this.#strays;
    if (isInStep && this.#repeatsLast(packet, packet[1])) return "duplicate";
    return this.#apply(this.inbox.origin.newMirror(), packet, packet[1], true);
  }

  /** `prepare` is for a handover, which changes the mirror before its delta is read. */
  receiveDelta(packet: Uint8Array, linkByte = packet[1], prepare?: (mirror: Mirror) => void): Refusal | undefined {
    const follows = linkByte === (this.#strayByte + 1 & 255);
    if (linkByte !== (this.#linkByte + 1 & 255) || this.#isLost) return this.#refuse(packet, linkByte, follows);
    // After a gap the count comes round again, to a packet that only looks like the next. After a gap of 255 the one
    // refused packet is all the warning there is, unless that was this packet with a damaged count.
    this.#isLost = follows && (this.#strays >= STREAM || !this.#stray.agreesWith(packet));
    if (this.#isLost) return "gap";
    this.#isLost = !!prepare;
    prepare?.(this.#mirror);
    const bytes = this.#scratch.take(packet);
    rotate(bytes, -this.#mirror.commits);
    this.inbox.body.coder.start(false, packet.length, bytes);
    return this.#apply(this.#mirror, packet, linkByte, false);
  }

  /** Notes the start of a stream that cannot be read, so that none of its packets is taken for the next. */
  disown(linkByte: number): void {
    this.#strayByte = linkByte;
    this.#strays = STREAM;
  }

  #refuse(packet: Uint8Array, linkByte: number, follows: boolean): Refusal {
    this.#strays = follows ? this.#strays + 1 : 1;
    this.#strayByte = linkByte;
    this.#stray.length = 0;
    if (!this.#isLost && this.#strays < STREAM && this.#repeatsLast(packet, linkByte)) {
      return packet.length === this.#last.length ? "duplicate" : "malformed";
    }
    this.#stray.take(packet);
    return "gap";
  }

  #repeatsLast(packet: Uint8Array, linkByte: number): boolean {
    return linkByte === this.#linkByte && this.#last.agreesWith(packet);
  }

  #apply(mirror: Mirror, packet: Uint8Array, linkByte: number, isKey: boolean): undefined {
    const { inbox } = this, changes = this.#changes;
    inbox.body.header(mirror, changes, false);
    inbox.readBody(changes);
    // If the game's own constructor throws while this is shown, only a resync gives a whole state again.
    this.#isLost = true;
    inbox.show(this, changes, isKey);
    mirror.commit(changes);
    this.#mirror = mirror;
    this.#linkByte = linkByte;
    this.#last.take(packet);
    this.#isLost = false;
    this.#strays = this.#stray.length = 0;
  }
}
