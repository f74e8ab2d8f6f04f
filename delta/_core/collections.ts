/** Whether a value can be read as a `Map`. */
export function isMap(value: unknown): value is ReadonlyMap<unknown, unknown> {
  return value instanceof Map;
}

/** Whether a value can be read as a `Set`. */
export function isSet(value: unknown): value is ReadonlySet<unknown> {
  return value instanceof Set;
}

/** A list's elements, or undefined if the value is no list. */
export function asArray(value: unknown): readonly unknown[] | undefined {
  return Array.isArray(value) ? value : undefined;
}

/** Whether a value is a typed array of this class. */
export function isTypedArray(value: unknown, of: new (length: number) => unknown): value is ArrayLike<number> {
  return value instanceof of;
}
