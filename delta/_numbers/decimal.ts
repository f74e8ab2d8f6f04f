// An exact number as a form and a mantissa, so that a short decimal such as 60.069 changes by small differences.
import type { NumericShape, Shape } from "../_core/shape.ts";
import { SAFE_LANE } from "./coders.ts";
import { joinDouble, LOW_MASK, splitDouble } from "./double.ts";

const MAX_DIGITS = 9;
/** The scale of each count of digits. They are written out, as `**` may differ between engines. */
const SCALES = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];

/** The two codes of a double, on their way. */
const pair = /* @__PURE__ */ new Float64Array(2);

/** The shape that a row of codes uses: an exact number gets decimal lanes, and any other keeps its own. */
export function withDecimalLanes(shape: Shape & NumericShape): NumericShape {
  const { description } = shape;
  const isExact = description?.kind === "float64" || description?.kind === "number" && !description.step;
  if (!isExact) return shape;
  const lanes = [{ min: 0, max: MAX_DIGITS + 1 + LOW_MASK }, SAFE_LANE];
  return { ...shape, decimal: true, lanes, quantize: splitDecimal, dequantize: joinDecimal };
}

function splitDecimal(numbers: Float64Array, from: number, codes: Float64Array, to: number): boolean {
  splitDouble(numbers, from, pair, 0);
  const isInteger = pair[1] === 0;
  codes[to] = isInteger ? 0 : MAX_DIGITS + pair[1];
  codes[to + 1] = pair[0];
  const value = numbers[from];
  if (isInteger || value === 0 || !mayBeShort(value)) return true;
  for (let digits = 1; digits <= MAX_DIGITS; digits++) {
    const mantissa = mantissaOf(value, SCALES[digits]);
    if (!Number.isSafeInteger(mantissa)) break;
    if (mantissa / SCALES[digits] !== value) continue;
    codes[to] = digits;
    codes[to + 1] = mantissa;
    break;
  }
  return true;
}

function joinDecimal(codes: Float64Array, from: number, numbers: Float64Array, to: number): void {
  const form = codes[from], mantissa = codes[from + 1];
  if (form <= MAX_DIGITS) numbers[to] = mantissa / SCALES[form];
  else {
    pair[0] = mantissa;
    pair[1] = form - MAX_DIGITS;
    joinDouble(pair, 0, numbers, to);
  }
}

/** What fewer digits hold, the most digits hold too. So one test rules out most numbers that have no short form. */
function mayBeShort(value: number): boolean {
  const scale = SCALES[MAX_DIGITS], mantissa = mantissaOf(value, scale);
  return mantissa / scale === value || !Number.isSafeInteger(mantissa);
}

/** The integer nearest to `value * scale`. The fraction is scaled by itself, or a large product would be one off. */
function mantissaOf(value: number, scale: number): number {
  const whole = Math.trunc(value);
  return whole * scale + Math.round((value - whole) * scale);
}
