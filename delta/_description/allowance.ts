/** The most arrays and objects around a value. An object type takes three: itself, its fields and the field. */
export const MAX_DEPTH = 192;
const MAX_VALUES = 32768;
const MAX_TEXT = 524288;

/** Counts what a description from outside holds, as JSON or as bytes, and refuses it past a limit. */
export class Allowance {
  #values = 0;
  #text = 0;
  readonly #refuse: (expected: string) => never;

  constructor(refuse: (expected: string) => never) {
    this.#refuse = refuse;
  }

  /** Counts a value that has `depth` arrays and objects around it. */
  takeValue(depth: number): void {
    if (depth > MAX_DEPTH) this.#refuse(`at most ${MAX_DEPTH} levels`);
    if (++this.#values > MAX_VALUES) this.#refuse(`at most ${MAX_VALUES} values`);
  }

  /** Counts a string or the name of a member, each time that it is used. */
  takeText(length: number): void {
    if ((this.#text += length) > MAX_TEXT) this.#refuse(`at most ${MAX_TEXT} characters`);
  }
}
