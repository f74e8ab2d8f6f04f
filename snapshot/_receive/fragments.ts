import { refuse } from "../_entropy/decoder.ts";
import type { Fragment } from "../_model/packet.ts";

/** The fragments of the latest transfer. Memory follows those that have come, and not the length that they claim. */
export class Fragments {
  #fragments: Fragment[] = [];
  #total = 0;

  add(fragment: Fragment): void {
    const [first] = this.#fragments, { id, length, bytes } = fragment;
    if (first?.id !== id || first.length !== length || this.#total + bytes.length > length) this.clear();
    this.#fragments.push(fragment);
    this.#total += bytes.length;
  }

  /** Refuses the packet that asks for it, if some are missing. */
  join(): Uint8Array {
    if (this.#fragments[0]?.length !== this.#total) refuse();
    const whole = new Uint8Array(this.#total);
    for (const { bytes, offset } of this.#fragments) whole.set(bytes, offset);
    return whole;
  }

  clear(): void {
    this.#fragments = [];
    this.#total = 0;
  }
}
