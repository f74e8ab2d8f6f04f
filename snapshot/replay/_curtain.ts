import type { Inbox } from "../_receive/inbox.ts";
import { Node } from "../_receive/node.ts";
import type { Message, Observer } from "../_receive/observer.ts";

/**
 * Stands between a receiver's packets and its display. While it is closed the game's objects stay as they are and
 * observers hear nothing, so the way from a keyframe to a tick shows as one change.
 */
export class Curtain {
  readonly #inbox: Inbox;
  #isClosed = false;

  /** Takes over the two methods by which packets change the display. */
  constructor(inbox: Inbox) {
    const { display } = this.#inbox = inbox, set = display.set.bind(display), remove = display.delete.bind(display);
    display.set = (members, key, value, node) =>
      this.#isClosed ? node ?? Object.assign(new Node(members, key), { value }) : set(members, key, value, node);
    display.delete = (members, key) => this.#isClosed ? undefined : remove(members, key);
  }

  /** Shows only the net effect of the packets that `decode` applies, and the messages of the last. */
  hide(decode: () => void): void {
    const { observers } = this.#inbox.display, audience = observers.splice(0), heard: Message[] = [];
    let last: { tick: number; messages: Message[] } | undefined;
    const standIn: Observer = {
      adopted: () => audience.forEach((observer) => observer.adopted?.()),
      message: (message) => heard.push(message),
      applied: (tick) => last = { tick, messages: heard.splice(0) },
    };
    observers.push(standIn);
    this.#isClosed = true;
    try {
      decode();
    } finally {
      this.#isClosed = false;
      observers.splice(0, Infinity, ...audience);
    }
    if (!last) return;
    this.#showBaseline();
    for (const observer of observers) {
      for (const message of last.messages) observer.message?.(message);
      observer.applied?.(last.tick, true);
    }
  }

  /** On an ordered link the baseline is the world. Each of its slots gets its real node back. */
  #showBaseline(): void {
    const { display, replica } = this.#inbox;
    for (const { members, entries } of replica.baseline.tables) {
      const keys = new Set(entries.map(({ key }) => key));
      for (const key of members.byKey.keys()) if (!keys.has(key)) display.delete(members, key);
      for (const slot of entries) slot.node = display.set(members, slot.key, slot.value!, undefined);
    }
    display.finish();
  }
}
