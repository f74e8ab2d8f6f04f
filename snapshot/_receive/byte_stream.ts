import { withRoom } from "../_entropy/arrays.ts";
import { Arrivals } from "../_wire/arrivals.ts";
import { MAX_MESSAGE_BYTES, type Slice } from "../_wire/slice.ts";

/** A slice that would leave a longer hole, or more holes, is ignored. No sender of messages gets that far ahead. */
const MAX_HOLE = 2 * MAX_MESSAGE_BYTES, MAX_HOLES = 1024;

/** Puts a stream together from its slices, in any order. */
export class ByteStream {
  readonly #arrivals = new Arrivals();
  /** It starts at the first byte that has not been consumed. */
  #buffer = new Uint8Array(0);
  #consumed = 0;

  /** How many bytes have come without a hole. */
  get received(): number {
    return this.#arrivals.complete;
  }

  /** Those of them that have not been consumed. */
  get unread(): Uint8Array {
    return this.#buffer.subarray(0, this.received - this.#consumed);
  }

  add({ offset = this.received, bytes }: Slice): void {
    const { complete, ahead } = this.#arrivals, from = Math.max(offset, complete), to = offset + bytes.length;
    if (to <= from || from > complete && (from > complete + MAX_HOLE || ahead.length >= MAX_HOLES)) return;
    this.#buffer = withRoom(this.#buffer, to - this.#consumed);
    this.#buffer.set(bytes.subarray(from - offset), from - this.#consumed);
    this.#arrivals.add(from, to);
  }

  consume(count: number): void {
    const end = this.#arrivals.ahead.at(-1)?.[1] ?? this.received;
    if (count) this.#buffer.copyWithin(0, count, end - this.#consumed);
    this.#consumed += count;
  }
}
