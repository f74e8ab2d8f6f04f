import { checkCallback } from "../_model/callbacks.ts";

/** Calls of the game's callbacks that wait until it is safe to make them. They are made in order, and never nested. */
export class Outbox {
  readonly #calls: (() => void)[] = [];
  readonly #report: (error: unknown) => void;
  #isFlushing = false;

  constructor(onError: (error: unknown) => void = (error) => console.error(error)) {
    checkCallback(onError, "onError");
    this.#report = (error) => callSafely(() => onError(error), console.error);
  }

  add(call: () => void): void {
    this.#calls.push(call);
  }

  addError(error: unknown): void {
    this.add(() => this.#report(error));
  }

  flush(): void {
    if (this.#isFlushing || !this.#calls.length) return;
    this.#isFlushing = true;
    try {
      for (const call of this.#calls) callSafely(call, this.#report);
    } finally {
      this.#calls.length = 0;
      this.#isFlushing = false;
    }
  }
}

function callSafely(callback: () => void, onError: (error: unknown) => void): void {
  try {
    callback();
  } catch (error) {
    onError(error);
  }
}
