import { NUMBER_BYTES, NUMBER_MASK, packNumber } from "../_frames.ts";

/** Far fewer than there are numbers, so that an old number cannot be taken for a new one. */
const MAX_WAITING = 4096;

/** Holds a client's reliable packets until the server's receipt comes. */
export class Repeater {
  readonly #waiting: Uint8Array[] = [];
  /** The number of the oldest that waits. */
  #first = 0;

  get isFull(): boolean {
    return this.#waiting.length >= MAX_WAITING;
  }

  /** Keeps a copy, as the game may use its buffer again. */
  add(packet: Uint8Array): void {
    this.#waiting.push(new Uint8Array(packet));
  }

  /** The server has all packets before this number. */
  confirm(next: number): void {
    const count = next - this.#first & NUMBER_MASK;
    if (count > this.#waiting.length) return;
    this.#waiting.splice(0, count);
    this.#first = next;
  }

  /** The first number, and then as many packets as fit, oldest first and each after its length. */
  parts(room: number): ArrayLike<number>[] {
    const parts: ArrayLike<number>[] = [];
    room -= NUMBER_BYTES;
    for (const packet of this.#waiting) {
      room -= NUMBER_BYTES + packet.length;
      if (room < 0) break;
      parts.push(packNumber(packet.length), packet);
    }
    return parts.length ? [packNumber(this.#first), ...parts] : [];
  }
}
