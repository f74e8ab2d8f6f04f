import { type ByteSource, toBytes } from "@tickpack/bitstream";
import type { Type } from "@tickpack/delta";
import { reject } from "./_coder.ts";
import { Decoder } from "./_decoder.ts";
import { Origin } from "./_envelope.ts";
import { Inbox, inboxes } from "./_inbox.ts";
import type { SnapshotOptions } from "./options.ts";
import type { Refusal } from "./refusal.ts";

/** Rebuilds the world from one connection's packets. It tells from them whether the link is ordered. */
export class SnapshotReceiver<T> {
  readonly #inbox: Inbox;
  #refusal: Refusal | undefined;
  #needsResync = false;

  /** The sender needs the same type and options. */
  constructor(type: Type<T>, { initial }: SnapshotOptions<NoInfer<T>> = {}) {
    inboxes.set(this, this.#inbox = new Inbox(new Origin(type as Type<unknown>, initial), new Decoder()));
  }

  /**
   * The world of the last packet applied, and at first the initial one. Packets update its objects in place. What the
   * game writes to an entity lasts until that entity is next sent, and never affects decoding.
   */
  get state(): T {
    return this.#inbox.state as T;
  }

  /** The sender's tick for `state`, or -1 before the first packet. */
  get tick(): number {
    return this.#inbox.tick;
  }

  /** Why the last packet was not applied, or undefined if it was. */
  get refusal(): Refusal | undefined {
    return this.#refusal;
  }

  /** Whether packets of an ordered link have gone missing, so that the game must call `connection.resync()`. */
  get needsResync(): boolean {
    return this.#needsResync;
  }

  /** Applies a packet whole and returns true, or changes nothing and sets `refusal`. It never throws. */
  receive(packet: ByteSource): boolean {
    const inbox = this.#inbox;
    try {
      this.#refusal = inbox.receive(toBytes(packet) ?? reject());
    } catch {
      this.#refusal = "malformed";
    }
    if (this.#refusal === "gap") this.#needsResync = true;
    if (this.#refusal) return false;
    this.#needsResync = false;
    for (const watcher of inbox.display.watchers) watcher.applied(inbox.tick, inbox.isPartial);
    for (const watcher of inbox.display.watchers) watcher.notify?.();
    return true;
  }

  /** 8 bytes that tell the sender what has arrived. Send one after each packet, or with each input. */
  ack(): Uint8Array {
    return this.#inbox.lossy.ack();
  }
}
