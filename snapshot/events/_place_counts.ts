/** A count for each place of a list, and for -1 before them. It is a Fenwick tree, so each call takes logarithmic time. */
export class PlaceCounts {
  readonly #sums: Int32Array;

  constructor(length: number) {
    this.#sums = new Int32Array(length + 2);
  }

  add(place: number, count: number): void {
    for (let i = place + 2; i < this.#sums.length; i += i & -i) this.#sums[i] += count;
  }

  /** The sum of the counts up to and including this place. */
  upTo(place: number): number {
    let sum = 0;
    for (let i = place + 2; i > 0; i -= i & -i) sum += this.#sums[i];
    return sum;
  }
}
