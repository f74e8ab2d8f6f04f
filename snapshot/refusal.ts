/**
 * Why a packet was not applied.
 *
 * | Refusal | Cause | What to do |
 * | --- | --- | --- |
 * | `duplicate`, `stale` | The receiver has this packet or a newer one | Nothing |
 * | `malformed` | Damaged, or no snapshot packet | Nothing |
 * | `baseline` | On a lossy link: damaged, or built on packets that the receiver lacks | Keep sending acks |
 * | `description` | The sender's types differ, and their description is on its way | As for `gap`, if `needsResync` |
 * | `gap` | Earlier packets are missing | On an ordered link, call `connection.resync()` |
 * | `limit` | The world is above a limit of the receiver's type | Raise the limit |
 * | `schema`, `initial-world`, `version` | The sender differs in that | Tell the player to update |
 */
export type Refusal =
  | "duplicate"
  | "stale"
  | "malformed"
  | "baseline"
  | "description"
  | "gap"
  | "limit"
  | "schema"
  | "initial-world"
  | "version";

/** How a sender's type differs from the receiver's, in a way that cannot be bridged. */
export interface Mismatch {
  /** The dotted path of the field. That of a message starts with its name. */
  path: string;
  /** What differs there. */
  problem: string;
}

const LASTING: Refusal[] = ["gap", "limit", "schema", "initial-world", "version"];

/** Whether packets will go on being refused until the game acts. */
export function isLasting(refusal: Refusal | undefined): boolean {
  return refusal !== undefined && LASTING.includes(refusal);
}
