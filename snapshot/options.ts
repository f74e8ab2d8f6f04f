/** What a sender and its receivers must agree on, besides the type. */
export interface SnapshotOptions<T> {
  /** A world that both sides already hold, such as a level. What has not changed in it costs almost nothing to send. */
  initial?: T;
}
