/** An `ArrayBuffer` or any view of one, such as a `Uint8Array`, a `DataView` or a Node `Buffer`. */
export type ByteSource = ArrayBufferLike | ArrayBufferView;

/** The bytes of a {@link ByteSource}, not copied, or undefined for anything else. */
export function toBytes(source: unknown): Uint8Array | undefined {
  // Asking a small array for its buffer moves it off the heap, which costs more than decoding it.
  if (source instanceof Uint8Array) return source;
  try {
    // DataView takes shared buffers and those of another realm, and throws for the rest, a detached one included.
    const view = ArrayBuffer.isView(source) ? source : new DataView(source as ArrayBuffer);
    return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  } catch {
    return undefined;
  }
}
