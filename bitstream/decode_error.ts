/** Why bytes were refused. */
export type DecodeReason = "not-bytes" | "too-short" | "leftover" | "out-of-range" | "over-limit" | "malformed";

/** Thrown for bytes that no writer of the expected format would have produced. */
export class DecodeError extends Error {
  /** Always "DecodeError". */
  override name = "DecodeError";
  /** The kind of fault. */
  readonly reason: DecodeReason;
  /** Where in the input the fault was found. */
  readonly bitOffset: number;
  /** The keys that lead to the field being read. Each container puts its key in front as the error passes. */
  readonly path: (string | number)[] = [];

  /** Makes an error with an empty path. */
  constructor(reason: DecodeReason, message: string, bitOffset: number) {
    super(message);
    this.reason = reason;
    this.bitOffset = bitOffset;
  }
}
