import { fixed } from "@tickpack/quantize";
import { readStep, SAFE_LANE, stepCoder, writeStep } from "./coders.ts";
import { numericType } from "./numeric.ts";
import type { Type } from "../_core/shape.ts";
import { exactNumber } from "../types/lossless.ts";

/** A number that may or may not stay whole: integers are exact and change by small differences either way. */
export function looseNumber(step: number | undefined): Type<number> {
  if (step === undefined) return exactNumber();
  const { maxCode, tryQuantize, dequantize } = fixed({ step });
  // The first code is 0 for an integer, and 1 for a count of steps.
  const lanes = [{ min: 0, max: 1 }, SAFE_LANE];
  /** In place of a count of steps: an integer follows that is off the grid. */
  const offGrid = maxCode + 1;
  const stepsOf = (codes: Float64Array, at: number) => codes[at] ? codes[at + 1] : tryQuantize(codes[at + 1]) || 0;
  return numericType({
    description: { kind: "number", step },
    id: ["stepped", step],
    expected: `a safe integer or a number within ±${dequantize(maxCode)}`,
    bounds: [-maxCode, maxCode].map(dequantize),
    lanes,
    motion: "linear",
    // After an integer, a bit says if the new value is one too. All else goes in steps, with no such bit.
    coder: {
      ...stepCoder(lanes),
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
    },
    quantize(numbers, from, codes, to) {
      const value = numbers[from];
      const code = tryQuantize(value);
      const rounded = Number.isSafeInteger(value) ? value : dequantize(code);
      const whole = Number.isSafeInteger(rounded);
      codes[to] = whole ? 0 : 1;
      codes[to + 1] = whole ? rounded + 0 : code;
      return !Number.isNaN(rounded);
    },
    dequantize(codes, from, numbers, to) {
      const code = codes[from + 1];
      numbers[to] = codes[from] ? dequantize(Math.min(Math.max(code, -maxCode), maxCode)) : code;
    },
  });
}
