import type { AnyType } from "@tickpack/delta";

/** The type of each kind of one-shot message, by its name. */
export type Messages = Record<string, AnyType>;

export const SNAPSHOT_OPTIONS: string[] = ["initial", "messages", "onError"];

/** Options of a sender or a receiver. */
export interface SnapshotOptions<T, M extends Messages = Messages> {
  /** The kinds of message that travel beside the world. */
  messages?: M;
  /** A world that both sides already hold, such as a level. What has not changed in it costs almost nothing to send. */
  initial?: T;
  /**
   * On a sender, hears of an entity that does not fit its type, which then keeps its last good value. Without it,
   * `capture` throws. On a receiver, hears of what the game's own `create` or setters throw. The default there is
   * `console.error`.
   */
  onError?(error: unknown): void;
}
