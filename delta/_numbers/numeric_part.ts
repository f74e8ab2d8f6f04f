import type { NumericShape } from "../_core/shape.ts";
import type { Coder } from "./coders.ts";

/** What a struct needs to hold a numeric field as codes of its own. */
export interface Numeric {
  shape: NumericShape;
  coder: Coder;
  expected: string;
  /** An unchanged number within these needs no check. */
  bounds: number[];
  /** The numbers of the initial value. */
  initial: Float64Array;
}
