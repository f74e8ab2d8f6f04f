import type { Value } from "../_model/value.ts";
import type { Display } from "../_receive/display.ts";
import type { Members, Node } from "../_receive/node.ts";
import type { Message, Observer } from "../_receive/observer.ts";

/**
 * Stands between a receiver's packets and its display. While it is closed the game's objects stay as they are and
 * observers hear nothing, so the way from a keyframe to a tick shows as one change.
 */
export class Curtain {
  readonly #display: Display;
  /** While it is closed, the last value of each entity that has changed, or undefined for one that is gone. */
  #held: Map<Members, Map<unknown, Value | undefined>> | undefined;

  /** Takes over the two methods by which packets change the display. */
  constructor(display: Display) {
    const set = display.set.bind(display), remove = display.delete.bind(display);
    this.#display = display;
    display.set = (members, key, value, node) => {
      if (!this.#held) return set(members, key, value, node);
      this.#hold(members, key, value);
      // The caller takes this for a hint, and a display finds the node without one.
      return undefined as unknown as Node;
    };
    display.delete = (members, key) => this.#held ? this.#hold(members, key, undefined) : remove(members, key);
  }

  /** Shows only the net effect of what `decode` does, and the messages of the tick that it returns. */
  hide(decode: () => number): void {
    const display = this.#display, { observers } = display, audience = observers.splice(0);
    const held = this.#held = new Map<Members, Map<unknown, Value | undefined>>();
    let messages: Message[] = [], tick;
    const standIn: Observer = {
      adopted: () => audience.forEach((observer) => observer.adopted?.()),
      message: (message) => message.tick === messages[0]?.tick ? messages.push(message) : messages = [message],
    };
    observers.push(standIn);
    try {
      tick = decode();
    } finally {
      observers.splice(0, Infinity, ...audience);
      this.#held = undefined;
    }
    for (const [members, values] of held) {
      for (const [key, value] of values) {
        if (value === undefined) display.delete(members, key);
        else display.set(members, key, value, undefined);
      }
    }
    display.finish();
    if (tick < 0) return;
    for (const observer of observers) {
      for (const message of messages) if (message.tick === tick) observer.message?.(message);
      observer.applied?.(tick, true);
    }
  }

  #hold(members: Members, key: unknown, value: Value | undefined): void {
    const held = this.#held!;
    if (!held.has(members)) held.set(members, new Map());
    held.get(members)!.set(key, value);
  }
}
