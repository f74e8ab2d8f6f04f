import type { Statistics } from "./statistics.ts";

/** Learning gains less and less, so it takes one symbol in a stride, which grows with what has been learned. */
const MAX_STRIDE = 15;
/** Room that is kept however few samples there are. */
const SPARE = 16;

const NONE = /* @__PURE__ */ new Int32Array(0);

/** The symbols of a packet that statistics learn from, each as `context << 5 | symbol`. */
export class Samples {
  symbols: Int32Array = NONE;
  count = 0;

  /** Picks them from `log`, a coder's symbols, between two places in it. */
  pick({ learned, isLean, columns }: Statistics, log: Int32Array, from: number, end: number): this {
    const perStride = isLean === true ? 4 + columns << 5 : 192 + columns << 6;
    const stride = Math.min(1 + (learned / perStride | 0), MAX_STRIDE);
    // A first symbol that varies keeps the stride from always meeting the same lanes.
    const first = from + (Math.imul(learned, 0x9e3779b1) >>> 16) % stride | 0;
    const symbols = this.#reserve(((end - from) / stride | 0) + 1);
    let count = 0;
    for (let i = first; i < end; i = i + stride | 0, count = count + 1 | 0) symbols[count] = log[i];
    this.count = count;
    return this;
  }

  /** It also lets go of the room that a far larger packet took. */
  #reserve(count: number): Int32Array {
    const { length } = this.symbols;
    if (count > length || length > 3 * (count + SPARE)) this.symbols = new Int32Array(count + (count >> 2) + SPARE);
    return this.symbols;
  }
}
