// The parts of the format that are whole bytes, and not range-coded.
import { refuse } from "../_entropy/decoder.ts";

/** A safe integer in 7 bits a byte, the lowest first. All bytes but the last have their top bit set. */
export function varint(value: number): number[] {
  return value < 128 ? [value] : [128 + value % 128, ...varint(Math.floor(value / 128))];
}

export function concat(pieces: ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
  return bytes;
}

/** Reads varints and runs of bytes. Past the end it gives zeros and nothing, and is then `isOver`. */
export class ByteReader {
  constructor(readonly bytes: Uint8Array, public at = 0) {}

  get isOver(): boolean {
    return this.at > this.bytes.length;
  }

  varint(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 56; scale *= 128) {
      const byte = this.bytes[this.at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte < 128) return Number.isSafeInteger(value) ? value : refuse();
    }
    refuse();
  }

  take(length: number): Uint8Array {
    return this.bytes.subarray(this.at, this.at += length);
  }

  /** A run of bytes after its length. */
  run(): Uint8Array {
    return this.take(this.varint());
  }
}
