import { hashOfPacket } from "./_envelope.ts";
import type { Inbox } from "./_inbox.ts";
import type { Mirror } from "./_mirror.ts";
import { Changes } from "./_track.ts";
import type { Refusal } from "./refusal.ts";

/** This many refused packets in sequence are the real stream, which has left the receiver behind. */
const STREAM = 2;

/** The receiving end of a link that delivers every packet in order. The link byte counts them. */
export class OrderedReceiver {
  #mirror!: Mirror;
  readonly #changes = new Changes();
  #linkByte = 0;
  #hash = 0;
  /** The link byte of the last packet that was refused for a gap, and how many led up to it in sequence. */
  #strayByte = 0;
  #strays = 0;
  #isLost = false;

  constructor(readonly inbox: Inbox) {}

  receiveKey(packet: Uint8Array): Refusal | undefined {
    if (this.inbox.link === this && this.#isDuplicate(packet, packet[1])) return "duplicate";
    return this.#apply(this.inbox.origin.newMirror(), packet, packet[1], true);
  }

  /** `prepare` is for a handover, which changes the mirror before its delta is read. */
  receiveDelta(packet: Uint8Array, linkByte = packet[1], prepare?: (mirror: Mirror) => void): Refusal | undefined {
    const follows = linkByte === (this.#strayByte + 1 & 255);
    if (linkByte === (this.#linkByte + 1 & 255) && !this.#isLost) {
      // After a gap the count comes round again, to a packet that only looks like the next.
      this.#isLost = follows && this.#strays >= STREAM;
      if (this.#isLost) return "gap";
      this.#isLost = !!prepare;
      prepare?.(this.#mirror);
      this.inbox.body.coder.start(false, packet.length, packet);
      return this.#apply(this.#mirror, packet, linkByte, false);
    }
    this.#strays = follows ? this.#strays + 1 : 1;
    this.#strayByte = linkByte;
    return !this.#isLost && this.#strays < STREAM && this.#isDuplicate(packet, linkByte) ? "duplicate" : "gap";
  }

  /** Notes the start of a stream that cannot be read, so that none of its packets is taken for the next. */
  disown(linkByte: number): void {
    this.#strayByte = linkByte;
    this.#strays = STREAM;
  }

  #isDuplicate(packet: Uint8Array, linkByte: number): boolean {
    return linkByte === this.#linkByte && hashOfPacket(packet) === this.#hash;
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
    this.#hash = hashOfPacket(packet);
    this.#isLost = false;
    this.#strays = 0;
  }
}
