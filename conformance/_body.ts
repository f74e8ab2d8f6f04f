// The specification's encoder, for small bodies that no sender writes.

/** The `starts` of prior 10, which all contexts outside a column have at first. */
const STARTS = startsOf(Array.from({ length: 31 }, (_, symbol) => 1 + Math.floor(120 / (1 + symbol))));

/** A body of fewer than 256 symbols, with fresh statistics and no rows. All its contexts are therefore alike. */
export class Body {
  /** It holds the bytes written so far too, so a carry needs no care. */
  #low = 0n;
  #lowBits = 32;
  #range = 2 ** 32 - 1;
  #raw = 0n;
  #rawBits = 0;

  bits(value: number, count: number): this {
    this.#raw |= BigInt(value) << BigInt(this.#rawBits);
    this.#rawBits += count;
    return this;
  }

  /** A count below 16 is the same as a symbol. */
  counts(...counts: number[]): this {
    for (const count of counts) {
      const width = widthOf(count), symbol = count < 16 ? count : Math.min(width + 11, 30);
      this.symbol(symbol);
      if (symbol === 30) this.bits(width, 6);
      if (symbol >= 16) this.bits(count - 2 ** (width - 1), width - 1);
    }
    return this;
  }

  integers(...integers: number[]): this {
    for (const integer of integers) {
      this.counts(Math.abs(integer));
      if (integer !== 0) this.bits(integer < 0 ? 1 : 0, 1);
    }
    return this;
  }

  finish(): number[] {
    // A byte more than the least always leaves a value within the range that ends in the raw bits.
    const length = (this.#lowBits - 32) / 8 + Math.ceil(this.#rawBits / 8) + 1, rawBits = BigInt(this.#rawBits);
    const least = (this.#low << BigInt(8 * length)) + (1n << BigInt(this.#lowBits)) - 1n >> BigInt(this.#lowBits);
    const packet = least + (this.#raw - least & (1n << rawBits) - 1n);
    return Array.from({ length }, (_, i) => Number(packet >> BigInt(8 * (length - 1 - i)) & 255n));
  }

  symbol(symbol: number): this {
    const unit = this.#range >>> 15;
    this.#low += BigInt(unit * STARTS[symbol]);
    this.#range = unit * (STARTS[symbol + 1] - STARTS[symbol]);
    while (this.#range < 2 ** 24) {
      this.#range *= 256;
      this.#low <<= 8n;
      this.#lowBits += 8;
    }
    return this;
  }
}

function widthOf(count: number): number {
  return count.toString(2).length;
}

function startsOf(counts: number[]): number[] {
  const above = (symbol: number) => counts.slice(symbol).reduce((sum, count) => sum + 32 * count + 1, 0);
  const factor = Math.floor(2 ** 30 / above(0));
  return Array.from({ length: 32 }, (_, symbol) => symbol === 0 ? 0 : 32768 - (above(symbol) * factor >> 15));
}
