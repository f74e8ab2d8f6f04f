import { checkOptions } from "@tickpack/bitstream/options";
import {
  fixed,
  type FixedOptions,
  type Quantizer,
  range,
  type RangeOptions,
  type ScalarQuantizer,
} from "@tickpack/quantize";
import { SAFE_LANE } from "../_numbers/coders.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { isObject } from "../_core/keys.ts";
import type { NumericDefinition } from "./numeric.ts";
import { ifSet } from "../_core/description.ts";

/** How real numbers are rounded: to a step, to a grid within a range, or by a quantizer of your own. */
export type FloatOptions = FixedOptions | RangeOptions | {
  /** Its codes are safe integers, from 0 to 2^bits - 1 if it states `bits`. */
  readonly quantizer: Quantizer;
};

/** Under this key, a quantizer that stands in for another holds the numbers that tell that one from others. */
export const SIGNATURE: unique symbol = /* @__PURE__ */ Symbol();

type UserQuantizer = Quantizer & Partial<ScalarQuantizer> & { [SIGNATURE]?: (number | null)[] };

// Each kind of quantizer has kernels of its own. An engine inlines a call only where it always reaches the same code,
// and a double that crosses a call is allocated.

/** The definition of `count` numbers that are rounded alike. `caller` also takes the options in `others`. */
export function gridOf(options: FloatOptions, count: number, caller: string, others: string[] = []): NumericDefinition {
  if (!isObject(options)) {
    refuseDefinition(options, "options such as { step: 0.01 }; float32() and float64() need none");
  }
  if ("quantizer" in options) {
    checkOptions(options, ["quantizer", ...others], caller);
    return customGrid(options.quantizer as Quantizer, count);
  }
  checkOptions(options, ["step", "scale", "min", "max", "bits", "clamp", "quantizer", ...others], caller);
  const { min, max, step, bits, clamp } = options as RangeOptions, { scale } = options as FixedOptions;
  // Any option of a range asks for one, so that none of them is ignored.
  if ((min ?? max ?? bits) === undefined && !clamp) return fixedGrid({ step, scale } as FixedOptions, count);
  const grid = rangedGrid({ min, max, step, bits, clamp } as RangeOptions, count);
  return scale === undefined ? grid : refuseDefinition(scale, "no scale in a range");
}

function fixedGrid(options: FixedOptions, count: number): NumericDefinition {
  const { step, minCode, maxCode, tryQuantize, dequantize } = fixed(options);
  const scale = Math.round(1 / step);
  const hasWholeScale = 1 / scale === step && (options.scale ?? scale) === scale;
  return {
    kind: "numeric",
    scale: hasWholeScale ? scale : undefined,
    // A scale of 100 and a step of 0.01 are one grid, and so get one description.
    description: hasWholeScale ? { kind: "float", step } : { kind: "float", step: options.step, scale: options.scale },
    id: ["fixed", step],
    expected: `a number within ±${dequantize(maxCode)}`,
    bounds: [minCode, maxCode].map(dequantize),
    lanes: Array(count).fill({ min: minCode, max: maxCode }),
    motion: "linear",
    quantize(numbers, from, codes, to) {
      for (let i = 0; i < count; i++) if (Number.isNaN(codes[to + i] = tryQuantize(numbers[from + i]))) return false;
      return true;
    },
    dequantize(codes, from, numbers, to) {
      for (let i = 0; i < count; i++) numbers[to + i] = dequantize(codes[from + i]);
    },
  };
}

function rangedGrid(options: RangeOptions, count: number): NumericDefinition {
  const { min, max, clamp } = options;
  const { step, maxCode, tryQuantize: toCode, dequantize: fromCode } = range(options);
  return {
    kind: "numeric",
    description: { kind: "float", min, max, step: options.step, bits: options.bits, clamp: ifSet(clamp) },
    id: ["range", min, max, step],
    expected: clamp ? "a number" : `a number from ${min} to ${max} (clamp: true would clip it)`,
    bounds: [min, max],
    lanes: Array(count).fill({ min: 0, max: maxCode }),
    motion: "linear",
    quantize(numbers, from, codes, to) {
      for (let i = 0; i < count; i++) if (Number.isNaN(codes[to + i] = toCode(numbers[from + i]))) return false;
      return true;
    },
    dequantize(codes, from, numbers, to) {
      for (let i = 0; i < count; i++) numbers[to + i] = fromCode(codes[from + i]);
    },
  };
}

function customGrid(quantizer: UserQuantizer, count: number): NumericDefinition {
  if (!quantizer?.quantize || !quantizer.dequantize) refuseDefinition(quantizer, "a quantizer");
  const { bits, minCode, maxCode, maxError } = quantizer;
  const min = minCode ?? (bits ? 0 : SAFE_LANE.min);
  const max = maxCode ?? (bits && bits < 53 ? parseInt("1".repeat(bits), 2) : SAFE_LANE.max);
  const plain = quantizer.dequantize(Math.min(Math.max(0, min), max));

  /** NaN if there is none. */
  function codeOf(value: () => number): number {
    try {
      const code = quantizer.quantize(value());
      return Number.isInteger(code) && code >= min && code <= max ? code + 0 : NaN;
    } catch {
      return NaN;
    }
  }

  // Rounded, since a quantizer that uses Math.pow may differ between engines in its last bits.
  const samples = [maxError, plain, quantizer.dequantize(Math.min(Math.max(1, min), max))].map(Math.fround);
  const signature = samples.map((sample, i) => quantizer[SIGNATURE] ? quantizer[SIGNATURE][i] : sample)
    .map((sample) => Number.isFinite(sample) ? sample : null);

  return {
    kind: "numeric",
    description: { kind: "float", quantizer: { minCode: min, maxCode: max, signature } },
    id: ["quantizer", ...signature],
    expected: "a number that the quantizer has a code for",
    bounds: [plain, plain],
    lanes: Array(count).fill({ min, max }),
    motion: "linear",
    quantize(numbers, from, codes, to) {
      for (let i = 0; i < count; i++) if (Number.isNaN(codes[to + i] = codeOf(() => numbers[from + i]))) return false;
      return true;
    },
    dequantize(codes, from, numbers, to) {
      // A forged code must not leave a value that is no good as the next baseline.
      for (let i = 0; i < count; i++) {
        if (Number.isNaN(codeOf(() => numbers[to + i] = quantizer.dequantize(codes[from + i])))) {
          numbers[to + i] = plain;
        }
      }
    },
  };
}
