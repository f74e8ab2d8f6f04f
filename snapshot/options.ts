/** Options of a sender or a receiver. */
export interface SnapshotOptions<T> {
  /** A world that both sides already hold, such as a level. What has not changed in it costs almost nothing to send. */
  initial?: T;
  /**
   * On a sender, hears of an entity that does not fit its type, which then keeps its last good value. Without it,
   * `capture` throws. On a receiver, hears of what the game's own `create` or setters throw. The default there is
   * `console.error`.
   */
  onError?(error: unknown): void;
}
