/** Just under 256 MiB, so that a position in bits is a signed 32-bit integer. */
export const MAX_BYTES = 0xfffffff;

export function refuse(value: unknown, expected: string): never {
  // An object may throw when it is turned into text.
  const text = value && typeof value === "object" ? "" : " " + String(value);
  throw new RangeError(`Expected ${expected}, got ${typeof value}${text}`);
}

export function checkInteger(value: number, min: number, max: number, name = "an integer"): void {
  if (!(Number.isInteger(value) && value >= min && value <= max)) refuse(value, `${name} from ${min} to ${max}`);
}

export function checkCount(count: number, min = 0): void {
  checkInteger(count, min, 32, "a bit count");
}

/** The bits that an integer from `min` to `max` takes. */
export function boundedWidth(min: number, max: number): number {
  checkInteger(min, -Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER, "a min");
  checkInteger(max, min, Math.min(min + 0xffffffff, Number.MAX_SAFE_INTEGER), "a max");
  return 32 - Math.clz32(max - min);
}
