import { refuse } from "./_errors.ts";
import type { ScalarQuantizer } from "./types.ts";

/** Adds the members that every scalar quantizer derives in the same way. `expected` describes the values that fit. */
export function scalar<Core extends Omit<ScalarQuantizer, "quantize" | "snap" | "maxError">>(
  core: Core,
  expected: string,
): Core & ScalarQuantizer {
  const { tryQuantize, dequantize } = core;
  function quantize(value: number): number {
    const code = tryQuantize(value);
    return Number.isNaN(code) ? refuse(value, expected) : code;
  }
  return { ...core, maxError: core.step / 2, quantize, snap: (value) => dequantize(quantize(value)) };
}
