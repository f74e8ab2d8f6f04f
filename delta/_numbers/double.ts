// A double as two integer codes.

/** Room to take a number apart. */
export const bits: DataView = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

export const LOW_BITS = 29;
export const LOW_MASK = 0x1fffffff;

/** A safe integer is (itself, 0). Any other number is (its top 35 bits as an integer of the same order, 1 + the rest). */
export function splitDouble(numbers: Float64Array, from: number, codes: Float64Array, to: number): boolean {
  const value = numbers[from];
  if (Number.isSafeInteger(value) && !Object.is(value, -0)) {
    codes[to] = value;
    codes[to + 1] = 0;
    return true;
  }
  bits.setFloat64(0, value);
  const high = value === value ? bits.getInt32(0) : 0x7ff80000;
  const low = value === value ? bits.getInt32(4) : 0;
  const top = (high & 0x7fffffff) * 8 + (low >>> LOW_BITS);
  codes[to] = high < 0 ? -1 - top : top;
  codes[to + 1] = 1 + (low & LOW_MASK);
  return true;
}

/** The reverse. */
export function joinDouble(codes: Float64Array, from: number, numbers: Float64Array, to: number): void {
  const code = codes[from];
  if (codes[from + 1] === 0) numbers[to] = code;
  else {
    const top = code < 0 ? -1 - code : code;
    bits.setInt32(0, top / 8 & 0x7fffffff | (code < 0 ? 1 << 31 : 0));
    bits.setInt32(4, top << LOW_BITS | codes[from + 1] - 1);
    numbers[to] = bits.getFloat64(0);
  }
}
