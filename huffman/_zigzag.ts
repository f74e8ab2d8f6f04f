/** Orders signed 32-bit integers by magnitude: 0, -1, 1, -2, 2. */
export function zigzag(value: number): number {
  return (value << 1 ^ value >> 31) >>> 0;
}

export function unzigzag(value: number): number {
  return value >>> 1 ^ -(value & 1);
}
