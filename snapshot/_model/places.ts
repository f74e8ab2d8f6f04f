/** Finds keys in one of the game's lists. It remembers where each stood, so it seldom has to search. */
export class Places {
  readonly #places = new Map<unknown, number>();
  #length = 0;
  #keyAt: (place: number) => unknown = () => undefined;
  #isFresh = false;

  /** Starts on the list as it is now. */
  turnTo(length: number, keyAt: (place: number) => unknown): void {
    this.#length = length;
    this.#keyAt = keyAt;
    this.#isFresh = false;
  }

  /** The place of a key, or -1. */
  of(key: unknown): number {
    const places = this.#places, place = places.get(key) ?? Infinity;
    if (place < this.#length && this.#keyAt(place) === key) return place;
    if (this.#isFresh) return -1;
    if (places.size > 2 * this.#length) places.clear();
    for (let i = 0; i < this.#length; i++) places.set(this.#keyAt(i), i);
    this.#isFresh = true;
    return this.of(key);
  }
}
