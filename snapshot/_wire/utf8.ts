// Made on first use, as some runtimes have neither and their games no strings.
let encoder: TextEncoder | undefined;
let decoder: TextDecoder | undefined;

export function toUtf8(text: string): Uint8Array {
  return (encoder ??= new TextEncoder()).encode(text);
}

/** Throws for bytes that are no UTF-8. */
export function fromUtf8(bytes: Uint8Array): string {
  return (decoder ??= new TextDecoder("utf-8", { fatal: true, ignoreBOM: true })).decode(bytes);
}
