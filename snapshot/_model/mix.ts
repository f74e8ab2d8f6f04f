/** Stirs a 32-bit integer into a hash. */
export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ product >>> 15;
}
