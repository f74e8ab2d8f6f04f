import type { Description } from "../_core/description.ts";
import type { Outline } from "./outline.ts";

/** The outline of a numeric type, and all else but its coder that sets it apart from the others. */
export interface NumericDefinition extends Outline<"numeric"> {
  /** The values that fit, for errors. */
  expected: string;
  /** What to do about a value that does not fit, if there is better advice than to change it. */
  remedy?: string;
  /** The smallest and largest number that is sure to fit, if not every ordinary one does. */
  bounds?: number[];
  description: Description;
  /** What decides the bytes of a plain delta besides the lanes, as JSON values. */
  id: unknown[];
  /** The numbers of the initial value, if they are not zeros. */
  zero?: number[];
}
