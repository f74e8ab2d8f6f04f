/** An `ArrayBuffer` or any view of one, such as a `Uint8Array`, a `DataView` or a Node `Buffer`. */
export type ByteSource = ArrayBufferLike | ArrayBufferView;

/** The bytes of a {@link ByteSource}, not copied, or undefined for anything else. */
export function toBytes(source: unknown): Uint8Array | undefined {
  // Asking a small array for its buffer moves it off the heap, which costs more than decoding it.
  if (source instanceof Uint8Array) return source;
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  // Unlike instanceof, the tag also covers shared buffers and those of another realm.
  if (/ArrayBuffer]/.test({}.toString.call(source))) return new Uint8Array(source as ArrayBuffer);
}
