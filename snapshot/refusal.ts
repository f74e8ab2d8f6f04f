/**
 * Why a packet was not applied.
 *
 * | Refusal | Cause | What to do |
 * | --- | --- | --- |
 * | `duplicate`, `stale` | The receiver has this packet or a newer one | Nothing |
 * | `malformed` | Damaged, or no snapshot packet | Nothing |
 * | `baseline` | On a lossy link: damaged, or built on packets that the receiver lacks | Keep sending acks |
 * | `gap` | Earlier packets are missing | On an ordered link, call `connection.resync()` |
 * | `limit` | The world is above a limit of the receiver's type | Raise the limit |
 * | `schema`, `initial-world`, `version` | The sender differs in that | Tell the player to update |
 */
export type Refusal =
  | "duplicate"
  | "stale"
  | "malformed"
  | "baseline"
  | "gap"
  | "limit"
  | "schema"
  | "initial-world"
  | "version";

const LASTING: Refusal[] = ["gap", "limit", "schema", "initial-world", "version"];

/** Whether packets will go on being refused until the game acts. */
export function isLasting(refusal: Refusal | undefined): boolean {
  return refusal !== undefined && LASTING.includes(refusal);
}
