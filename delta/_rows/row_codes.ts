import { round } from "@tickpack/quantize/round";
import type { Lane, NumericShape } from "../_core/shape.ts";

/** A numeric field of a row. */
export interface NumericField {
  /** What it is made of. */
  shape: NumericShape;
  /** The place of its first number. */
  at: number;
  /** The place of its first code. */
  lane: number;
}

interface Kernel extends Pick<NumericShape, "quantize" | "dequantize"> {
  at: number;
  lane: number;
}

/**
 * Turns a row's numbers into codes and back. A call for each field takes most of the time that this can take, so the
 * fields that state a scale are done in one loop. Codes outside 32 bits, and faults, are left to the kernels.
 */
export class RowCodes {
  readonly #all: Kernel[];
  readonly #unscaled: Kernel[] = [];
  /** By number, for the first `scaledEnd`: its scale, 0 if it must be whole, or -1 if a kernel takes it. */
  readonly #scales: Float64Array;
  #scaledEnd = 0;
  /** The scaled lanes that do not hold all of 32 bits. */
  readonly #narrow: (Lane & { lane: number })[] = [];

  /** `numberCount` is the length of the row's numbers. */
  constructor(fields: NumericField[], numberCount: number) {
    this.#scales = new Float64Array(numberCount).fill(-1);
    this.#all = fields.map(({ shape: { quantize, dequantize, scale, whole, values, lanes }, at, lane }) => {
      const kernel = { quantize, dequantize, at, lane }, end = at + lanes.length;
      if (!scale && !values || at !== lane) return this.#unscaled.push(kernel), kernel;
      this.#scales.fill(whole || values ? 0 : scale!, at, end);
      this.#scaledEnd = end;
      lanes.forEach(({ min, max }, i) => {
        if (!values && (min > -(2 ** 31) || max < 2 ** 31)) this.#narrow.push({ min, max, lane: lane + i });
      });
      return kernel;
    });
  }

  /** Returns false if the numbers do not fit their types. */
  quantize(numbers: Float64Array, codes: Float64Array, to: number): boolean {
    const scales = this.#scales, narrow = this.#narrow;
    let isDone = true;
    for (let i = 0, end = this.#scaledEnd; i < end; i++) {
      const scale = scales[i], number = numbers[i], code = scale > 0 ? round(number * scale) : number;
      if ((codes[to + i | 0] = code | 0) !== code && scale >= 0) isDone = false;
    }
    for (let i = 0; i < narrow.length && isDone; i++) {
      const { min, max, lane } = narrow[i];
      if (codes[to + lane] < min || codes[to + lane] > max) return false;
    }
    const kernels = isDone ? this.#unscaled : this.#all;
    for (let i = 0; i < kernels.length; i++) {
      const kernel = kernels[i];
      if (!kernel.quantize(numbers, kernel.at, codes, to + kernel.lane)) return false;
    }
    return true;
  }

  /** The reverse. */
  dequantize(codes: Float64Array, from: number, numbers: Float64Array): void {
    const scales = this.#scales, kernels = this.#unscaled;
    for (let i = 0, end = this.#scaledEnd; i < end; i++) {
      const scale = scales[i], code = codes[from + i | 0];
      numbers[i] = scale > 0 ? code / scale : code;
    }
    for (let i = 0; i < kernels.length; i++) {
      const kernel = kernels[i];
      kernel.dequantize(codes, from + kernel.lane, numbers, kernel.at);
    }
  }
}
