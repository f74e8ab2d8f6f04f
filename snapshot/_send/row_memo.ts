import type { Encoder, Mark } from "../_entropy/encoder.ts";
import type { History } from "../_model/history.ts";
import type { Codes, Value } from "../_model/value.ts";

/**
 * The symbols and raw bits that an entity's row last came to. They follow from the row and its history alone, and not
 * from a link's statistics. So every stream that has had the same last three rows can copy them.
 */
export class RowMemo {
  #value: Value | undefined;
  #old: Value | undefined;
  #previous: Codes | undefined;
  #earlier: Codes | undefined;
  #pace = 0;
  readonly #symbols: number[] = [];
  #symbolCount = 0;
  /** In pieces of 16 bits. */
  readonly #raw: number[] = [];
  #rawBits = 0;

  isFor(value: Value): boolean {
    return value === this.#value;
  }

  /** Writes the row of its value again if it follows the same history at the same pace, and returns whether it did. */
  replay(encoder: Encoder, history: History, pace: number): boolean {
    const isAlike = history.value === this.#old && history.previous === this.#previous &&
      history.earlier === this.#earlier;
    if (!isAlike || pace !== this.#pace) return false;
    const symbols = this.#symbols, count = this.#symbolCount;
    const first = encoder.symbolCount, target = encoder.reserve(count);
    for (let i = 0; i < count; i++) target[first + i | 0] = symbols[i];
    encoder.symbolCount = first + count;
    for (let at = 0; at < this.#rawBits; at += 16) encoder.bits(this.#raw[at >> 4], Math.min(this.#rawBits - at, 16));
    return true;
  }

  /** Keeps what the encoder has been given since the mark. */
  record(encoder: Encoder, mark: Mark, value: Value, history: History, pace: number): void {
    this.#value = value;
    this.#old = history.value;
    this.#previous = history.previous;
    this.#earlier = history.earlier;
    this.#pace = pace;
    this.#symbolCount = encoder.symbolCount - mark.symbolCount;
    this.#rawBits = encoder.rawBits - mark.rawBits;
    for (let i = 0; i < this.#symbolCount; i++) this.#symbols[i] = encoder.symbols[mark.symbolCount + i];
    for (let at = 0; at < this.#rawBits; at += 16) this.#raw[at >> 4] = encoder.bitsFrom(mark.rawBits + at);
  }
}
