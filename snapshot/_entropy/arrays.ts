type Growable = Uint8Array | Uint16Array | Int32Array;

/** The array itself if it has this length, and otherwise a copy with room to spare. */
export function withRoom<T extends Growable>(array: T, length: number): T {
  if (length <= array.length) return array;
  const grown = new (array.constructor as new (length: number) => T)(length + (length >> 1));
  grown.set(array);
  return grown;
}
