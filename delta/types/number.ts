import { checkOptions } from "@tickpack/bitstream/options";
import { fixed } from "@tickpack/quantize";
import type { Type } from "../_core/shape.ts";
import { readStep, SAFE_LANE, stepCoder, writeStep } from "../_numbers/coders.ts";
import { numericType } from "../_numbers/numeric.ts";
import { doubleShape } from "../_shapes/lossless.ts";
import { numberShape } from "../_shapes/number.ts";
import type { NumericDefinition } from "../_shapes/numeric.ts";
import { exactNumberType } from "./lossless.ts";

/** Options of {@link number}. */
export interface NumberOptions {
  /** Rounds numbers that are not whole to this step. By default every number is exact. */
  step?: number;
}

/** A number that may or may not stay whole: integers are exact and change by small differences either way. */
export function number(options: NumberOptions = {}): Type<number> {
  return numberType(numberShape(checkOptions(options, ["step"], "number").step));
}

/** Any number but NaN, exactly, as a plain key of a map or set. */
export function numberKey(): Type<number> {
  return exactNumberType(doubleShape("number", true));
}

export function numberType(definition: NumericDefinition): Type<number> {
  const { step } = definition.description as NumberOptions;
  if (step === undefined) return exactNumberType(definition);
  const { maxCode, tryQuantize, dequantize } = fixed({ step });
  /** In place of a count of steps: an integer follows that is off the grid. */
  const offGrid = maxCode + 1;
  const stepsOf = (codes: Float64Array, at: number) => codes[at] ? codes[at + 1] : tryQuantize(codes[at + 1]) || 0;
  return numericType(definition, {
    // After an integer, a bit says if the new value is one too. All else goes in steps, with no such bit.
    ...stepCoder(definition.lanes),
    diff(writer, model, olds, codes, at, differs) {
      const whole = !codes[at], code = codes[at + 1], steps = stepsOf(codes, at);
      if (!olds[at]) writer.writeBool(whole);
      if (!olds[at] && whole) return writeStep(writer, model, SAFE_LANE, olds[at + 1], code, differs);
      const fits = !whole || dequantize(steps) === code;
      writeStep(writer, model, SAFE_LANE, stepsOf(olds, at), fits ? steps : offGrid, olds[at] && differs);
      if (!fits) writeStep(writer, model, SAFE_LANE, 0, code, 0);
    },
    patch(reader, model, codes, at, differs) {
      if (!codes[at] && reader.readBool()) codes[at + 1] = readStep(reader, model, SAFE_LANE, codes[at + 1], differs);
      else {
        const steps = readStep(reader, model, SAFE_LANE, stepsOf(codes, at), codes[at] && differs);
        codes[at] = steps === offGrid ? 0 : 1;
        codes[at + 1] = steps === offGrid ? readStep(reader, model, SAFE_LANE, 0, 0) : steps;
      }
    },
  });
}
