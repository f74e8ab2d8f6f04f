/** How fine a grid is: by its spacing, or by the width of a code. */
export type Precision =
  | { readonly step: number; readonly bits?: undefined }
  | { readonly bits: number; readonly step?: undefined };

/** Turns values into integer codes and back. Quantizing a decoded value must give the same code again. */
export interface Quantizer<Value = number, Code = number> {
  /** The code of `value`. Throws a `RangeError` if it has none. */
  quantize(value: Readonly<Value>): Code;
  /** The value that `code` stands for. */
  dequantize(code: Readonly<Code>): Value;
  /** The value that the other side will see. */
  snap(value: Readonly<Value>): Value;
  /** The furthest that `snap` moves a value. For rotations and directions it is an angle in radians. */
  readonly maxError: number;
  /** How many bits hold any code, if the values have bounds. */
  readonly bits?: number;
}

/** A built-in quantizer of single numbers. */
export interface ScalarQuantizer extends Quantizer {
  /** As `quantize`, but gives NaN instead of throwing. */
  tryQuantize(value: number): number;
  /** The smallest code. */
  readonly minCode: number;
  /** The largest code. */
  readonly maxCode: number;
  /** The distance between neighbouring values. */
  readonly step: number;
}

/** A built-in quantizer of several numbers at once. */
export interface VectorQuantizer extends Quantizer<number[], number[]> {
  /** How many bits hold all the codes of a value. */
  readonly bits: number;
  /** The bounds of each code. */
  readonly lanes: readonly { readonly min: number; readonly max: number }[];
  /** As `quantize`, with no allocation. Returns false and writes nothing instead of throwing. */
  quantizeInto(numbers: Float64Array, from: number, codes: Float64Array, to: number): boolean;
  /** As `dequantize`, with no allocation. Any codes within their lanes give a value of length 1. */
  dequantizeInto(codes: Float64Array, from: number, numbers: Float64Array, to: number): void;
}
