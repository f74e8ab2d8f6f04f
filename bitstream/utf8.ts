/**
 * The text coding that tickpack's own packages share. It is no public API, and may change in any release.
 *
 * @module
 */

// These are made on first use, so that the packages load on an engine that lacks them.
let encoder: TextEncoder | undefined;
let decoder: TextDecoder | undefined;

/** A text as UTF-8. A lone surrogate becomes U+FFFD. */
export function toUtf8(text: string): Uint8Array {
  return (encoder ??= new TextEncoder()).encode(text);
}

/** The text in these bytes, a byte order mark included. Throws `TypeError` for invalid UTF-8. */
export function fromUtf8(bytes: Uint8Array): string {
  return (decoder ??= new TextDecoder("utf-8", { fatal: true, ignoreBOM: true })).decode(bytes);
}
