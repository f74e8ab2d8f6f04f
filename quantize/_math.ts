/** How many bits hold 0 to `maxCode`. */
export function bitsFor(maxCode: number): number {
  return maxCode.toString(2).length;
}

/** How many codes 1 to 32 `bits` hold. */
export function codesIn(bits: number): number {
  return (-1 >>> 32 - bits) + 1;
}

/**
 * The fraction that `value` was written as: 1/80 for 0.0125, 3/10 for 0.3, 1/60 for `1 / 60`. Dividing whole numbers
 * gives the double nearest to a decimal, where multiplying by a step does not. With no short fraction it is value/1.
 */
export function fraction(value: number): [numerator: number, denominator: number] {
  const inverse = Math.round(1 / value);
  if (value > 0 && 1 / inverse === value) return [1, inverse];
  for (let denominator = 1; denominator <= 1e15; denominator *= 10) {
    const numerator = Math.round(value * denominator);
    if (Math.abs(numerator) < 1e12 && numerator / denominator === value) return [numerator, denominator];
  }
  return [value, 1];
}
