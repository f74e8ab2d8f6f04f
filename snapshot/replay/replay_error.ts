/**
 * Why a replay cannot be opened, or cannot show a tick.
 *
 * | Reason | Cause |
 * | --- | --- |
 * | `malformed` | The bytes are no replay, or too little of one is left |
 * | `version` | Another version of the format wrote it |
 * | `schema` | The recorded types cannot be mapped onto the given ones |
 * | `limit` | The world is above a limit of the given type |
 * | `lost` | The tick is lost to damage |
 */
export type ReplayErrorReason = "malformed" | "version" | "schema" | "limit" | "lost";

/** A replay cannot be opened, or cannot show a tick. */
export class ReplayError extends Error {
  /** Tells it from other errors where `instanceof` cannot. */
  override readonly name = "ReplayError";
  /** The kind of problem. */
  readonly reason: ReplayErrorReason;

  /** The message says what failed and why. */
  constructor(reason: ReplayErrorReason, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}
