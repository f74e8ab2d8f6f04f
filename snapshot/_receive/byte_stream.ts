import { withRoom } from "../_entropy/arrays.ts";
import type { Slice } from "../_wire/slice.ts";

/** Puts a stream together from its slices. It takes one only if it has all before it. */
export class ByteStream {
  /** How many bytes have come. */
  received = 0;
  #buffer = new Uint8Array(0);
  #length = 0;

  /** Those that have not been consumed. */
  get unread(): Uint8Array {
    return this.#buffer.subarray(0, this.#length);
  }

  add({ offset = this.received, bytes }: Slice): void {
    if (offset > this.received) return;
    const news = bytes.subarray(this.received - offset);
    this.#buffer = withRoom(this.#buffer, this.#length + news.length);
    this.#buffer.set(news, this.#length);
    this.#length += news.length;
    this.received += news.length;
  }

  consume(count: number): void {
    if (count) this.#buffer.copyWithin(0, count, this.#length);
    this.#length -= count;
  }
}
