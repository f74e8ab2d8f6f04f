import { type BitReader, DecodeError, type DecodeReason } from "@tickpack/bitstream";
import type { Key } from "./shape.ts";
import { PackError, show } from "./pack_error.ts";

export function refuse(value: unknown, expected: string, remedy = "Change the value or the type"): never {
  const shown = show(value);
  // No sample can show one of these, whatever the caller advises.
  if (typeof value === "function" || typeof value === "symbol") remedy = "Replace it, or remove the field";
  const isImpostor = shown === `[object ${expected.split(" ").at(-1)}]`;
  throw new PackError(
    `expected ${expected}, got ${isImpostor ? "an imitation that lacks its methods" : shown}. ${remedy}.`,
  );
}

export function refuseBytes(reader: BitReader, reason: DecodeReason, message: string): never {
  throw new DecodeError(reason, message, reader.position);
}

export function refuseDefinition(value: unknown, expected: string): never {
  throw new TypeError(`Cannot define the type: expected ${expected}, got ${show(value)}`);
}

/** Puts a container's key in front of the path of an error that passes through it. */
export function under(key: Key | undefined, error: unknown): unknown {
  if (key !== undefined && (error instanceof PackError || error instanceof DecodeError)) error.path.unshift(key);
  return error;
}

/** Runs code that the user wrote, or that judges a decoded value, so that only `DecodeError` comes out. */
export function whileDecoding<T>(reader: BitReader, run: () => T): T {
  try {
    return run();
  } catch (cause) {
    throw asDecodeError(reader, cause);
  }
}

export function asDecodeError(reader: BitReader, cause: unknown): DecodeError {
  if (cause instanceof DecodeError) return cause;
  return Object.assign(new DecodeError("malformed", messageOf(cause), reader.position), { cause });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : show(error);
}

/** As `refuse`, for the value under `key`. */
export function refuseAt(key: Key, value: unknown, expected: string, remedy?: string): never {
  try {
    refuse(value, expected, remedy);
  } catch (error) {
    throw under(key, error);
  }
}
