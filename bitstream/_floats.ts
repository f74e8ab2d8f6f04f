/** Where a float is turned into its bits and back. */
export const scratch: DataView = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

// The smallest magnitudes that round to Infinity.
export const FLOAT16_OVERFLOW = 65520;
export const FLOAT32_OVERFLOW = 3.4028235677973366e38;

/** A float16 is a whole number of these parts of 1. */
const UNITS = 0x1000000;
/** Adding this to a small number leaves no fraction, and rounds ties to even. */
const ROUNDER = 0x10000000000000;

export function toFloat16Bits(value: number): number {
  if (value !== value) return 0x7e00;
  const sign = value < 0 || 1 / value < 0 ? 0x8000 : 0;
  const units = Math.abs(value) * UNITS;
  if (units === Infinity) return sign | 0x7c00;
  const shift = 32 - Math.clz32(units / 2048);
  // The leading 1 of a normal mantissa carries into the exponent.
  return sign | (shift << 10) + (units / (1 << shift) + ROUNDER - ROUNDER);
}

export function fromFloat16Bits(bits: number): number {
  const exponent = bits >> 10 & 31;
  const fraction = bits & 1023;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * (1 << exponent - 1) : fraction) / UNITS;
}
