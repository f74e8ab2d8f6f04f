import type { TableLayout } from "../_model/layout.ts";
import type { Value } from "../_model/value.ts";
import type { Members, Node } from "./node.ts";

/** A message that has arrived, with the tick of its capture. */
export interface Message {
  name: string;
  value: unknown;
  tick: number;
}

/** Hears what a display does. It must not call the game's code before `notify`. */
export interface Observer {
  /** An entity of a table has this value from now on, or is gone. */
  entity?(table: TableLayout, key: unknown, value: Value | undefined): void;
  /** A node has come or gone with all that is in it, of which nothing more is said. */
  added?(node: Node): void;
  removed?(node: Node): void;
  /** A member of a collection or a box's entity has stayed, and something in it has changed. */
  changed?(node: Node): void;
  /** A list has changed, and held these objects before. */
  edited?(list: Members, before: unknown[]): void;
  message?(message: Message): void;
  /** The display has taken on the schema of another sender. */
  adopted?(): void;
  /** All of a packet has been shown. */
  applied?(tick: number, isComplete: boolean): void;
  /** It is safe to call the game. */
  notify?(): void;
}
