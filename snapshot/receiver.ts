import { type ByteSource, toBytes } from "@tickpack/bitstream";
import { checkOptions } from "@tickpack/bitstream/options";
import type { Type } from "@tickpack/delta";
import { Decoder } from "./_entropy/decoder.ts";
import { protocolOf } from "./_model/protocol.ts";
import { Inbox } from "./_receive/inbox.ts";
import { Outbox } from "./_receive/outbox.ts";
import { SOURCE } from "./_receive/source.ts";
import { type Messages, SNAPSHOT_OPTIONS, type SnapshotOptions } from "./options.ts";
import type { Mismatch, Refusal } from "./refusal.ts";

/** Rebuilds the world from one connection's packets. It tells from them whether the link is ordered. */
export class SnapshotReceiver<T, M extends Messages = Messages> {
  readonly #inbox: Inbox;
  #refusal: Refusal | undefined;

  /** The sender needs the same `initial` world. */
  constructor(type: Type<T>, options: SnapshotOptions<NoInfer<T>, M> = {}) {
    const { initial, messages, onError } = checkOptions(options, SNAPSHOT_OPTIONS, "new SnapshotReceiver");
    const inbox = this.#inbox = new Inbox(protocolOf(type, messages), initial, new Decoder(), new Outbox(onError));
    Object.defineProperty(this, SOURCE, { value: inbox });
    inbox.display.notify();
  }

  /**
   * The world of the last packet applied, and at first the initial one. Packets update its objects in place. What the
   * game writes to an entity lasts until that entity is next sent, and never affects decoding.
   */
  get state(): T {
    return this.#inbox.display.state as T;
  }

  /** The sender's tick for `state`, or -1 before the first packet. */
  get tick(): number {
    return this.#inbox.tick;
  }

  /** Why the last packet was not applied, or undefined if it was. */
  get refusal(): Refusal | undefined {
    return this.#refusal;
  }

  /** With the refusal `schema`: which of the sender's fields cannot be mapped onto the receiver's type, and why. */
  get mismatch(): Mismatch | undefined {
    return this.#inbox.mismatch;
  }

  /** Whether packets of an ordered link have gone missing, so that the game must call `connection.resync()`. */
  get needsResync(): boolean {
    return this.#inbox.needsResync;
  }

  /** Applies a packet whole and returns true, or changes nothing and sets `refusal`. It never throws. */
  receive(packet: ByteSource): boolean {
    const bytes = bytesOf(packet);
    if ((this.#refusal = bytes ? this.#inbox.receive(bytes) : "malformed")) return false;
    this.#inbox.display.notify();
    return true;
  }

  /** 8 bytes that tell the sender what has arrived. Send one after each packet, or with each input. */
  ack(): Uint8Array<ArrayBuffer> {
    return this.#inbox.ack() as Uint8Array<ArrayBuffer>;
  }
}

/** A buffer that has been detached, or a proxy that has been revoked, throws when it is looked at. */
function bytesOf(packet: ByteSource): Uint8Array | undefined {
  try {
    return toBytes(packet);
  } catch {
    return undefined;
  }
}
