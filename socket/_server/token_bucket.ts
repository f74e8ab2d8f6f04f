/** How many seconds' worth can come at once, as they do after a stall of the network. */
const BURST_SECONDS = 4;

/** Allows something so many times a second, on average. */
export class TokenBucket {
  readonly #perSecond: number;
  #tokens = Infinity;
  #filledAt = performance.now();

  constructor(perSecond: number) {
    this.#perSecond = perSecond;
  }

  /** Whether it is allowed now. */
  take(): boolean {
    if (this.#perSecond === Infinity) return true;
    const now = performance.now(), earned = (now - this.#filledAt) / 1000 * this.#perSecond;
    this.#tokens = Math.min(this.#tokens + earned, BURST_SECONDS * this.#perSecond);
    this.#filledAt = now;
    if (this.#tokens < 1) return false;
    this.#tokens--;
    return true;
  }
}
