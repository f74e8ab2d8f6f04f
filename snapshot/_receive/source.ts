import type { Protocol } from "../_model/protocol.ts";
import type { Display } from "./display.ts";

/** The other entry points find the insides of a receiver or an interpolator under this key. */
export const SOURCE: unique symbol = Symbol.for("tickpack.source");

/** What shows the game a world. */
export interface Source {
  /** The receiver's own types, which paths refer to. The display's schema may be a newer or older sender's. */
  readonly protocol: Protocol;
  /** The display, for those who will hand its objects to the game. */
  claimDisplay(): Display;
}

export function sourceOf<S extends Source>(holder: unknown, expected: string): S {
  const source = (holder as { [SOURCE]?: S } | undefined)?.[SOURCE];
  if (!source) throw new TypeError(`Expected ${expected}`);
  return source;
}
