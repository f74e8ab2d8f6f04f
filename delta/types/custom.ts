import { BitReader, type BitWriter, type Packer } from "@tickpack/bitstream";
import { writeCount } from "../_core/count.ts";
import { messageOf, refuseBytes, refuseDefinition, whileDecoding } from "../_core/errors.ts";
import { withScratch } from "../_core/scratch.ts";
import { forbidSecrets } from "../_shapes/secrets.ts";
import type { Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { PackError, show } from "../_core/pack_error.ts";

/** What a custom `write` returns to have the whole value sent instead. */
export const DECLINE: unique symbol = /* @__PURE__ */ Symbol.for("tickpack.decline");

/** A delta that was not used. */
export interface Fallback<T> {
  /** Whether `write` returned {@link DECLINE} or threw. */
  reason: "declined" | "threw";
  /** What it threw. */
  error?: unknown;
  /** The baseline. */
  old: T;
  /** The value, which is sent whole. */
  value: T;
}

/** A packer of your own. */
export interface CustomPacker<T> extends Packer<T> {
  /** The baseline to use when there is no old value. */
  initial(): T;
  /** Whether two values are the same on the wire. By default their packed bits are compared. */
  equals?(a: T, b: T): boolean;
  /** Tells this type from other custom ones in a fingerprint. Change it when the format changes. */
  id?: string;
  /** Writes the difference of a value that changed. It may return {@link DECLINE}, even after writing bits. */
  write?(writer: BitWriter, old: T, value: T): unknown;
  /** Consumes exactly what `write` wrote, and returns the new value without changing `old`. */
  read?(reader: BitReader, old: T): T;
  /** Called each time `write` declines or throws. */
  onFallback?(fallback: Fallback<T>): void;
}

/**
 * A type with a packer of your own. The library writes the changed bit, and the whole value if there is no delta.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Colour = t.custom({
 *   initial: () => "#000000",
 *   pack: (writer, colour) => writer.writeBits(parseInt(colour.slice(1), 16), 24),
 *   unpack: (reader) => "#" + reader.readBits(24).toString(16).padStart(6, "0"),
 * });
 * assert.equal(Colour.sizeInBits("#ff8800", "#000000"), 25);
 * ```
 */
export function custom<T>(packer: CustomPacker<T>): Type<T> {
  const hasDelta = !!(packer?.write || packer?.read);
  for (const name of ["pack", "unpack", "initial", ...hasDelta ? ["write", "read"] : []] as (keyof typeof packer)[]) {
    if (typeof packer?.[name] !== "function") refuseDefinition(packer?.[name], `${name} to be a function`);
  }

  if ("codec" in packer) forbidSecrets(packer as unknown as Type<T>);

  function pack(writer: BitWriter, value: T): void {
    whilePacking(value, () => packer.pack(writer, value));
  }

  function unpack(reader: BitReader): T {
    return whileDecoding(reader, () => packer.unpack(reader));
  }

  function packed(value: T): { bytes: Uint8Array; bits: number } {
    return withScratch((writer) => {
      pack(writer, value);
      return { bytes: writer.finish(), bits: writer.bitLength };
    });
  }

  function equals(a: T, b: T): boolean {
    if (packer.equals) return whilePacking(b, () => packer.equals!(a, b));
    const [first, second] = [packed(a), packed(b)];
    return first.bits === second.bits && first.bytes.every((byte, i) => byte === second.bytes[i]);
  }

  /** Writes 1 and the user's delta, or else 0. */
  function tryDelta(writer: BitWriter, old: T, value: T): boolean {
    const start = writer.bitLength;
    let fallback: Fallback<T> = { reason: "declined", old, value };
    writer.writeBool(true);
    try {
      if (packer.write!(writer, old, value) !== DECLINE) return true;
    } catch (error) {
      fallback = { reason: "threw", error, old, value };
    }
    writer.rewind(start);
    writer.writeBool(false);
    packer.onFallback?.(fallback);
    return false;
  }

  const id = String(packer.id ?? "");
  return defineType<T>({
    shape: {
      kind: "bytes",
      description: { kind: "bytes", custom: id },
      maxLength: Infinity,
      toBytes: (value: T) => packed(value).bytes,
      fromBytes(bytes) {
        const reader = new BitReader(bytes.slice()), value = unpack(reader);
        if (reader.bitsLeft >= 8) {
          refuseBytes(reader, "malformed", `Expected no more bytes, got ${reader.bitsLeft >> 3}`);
        }
        return value;
      },
    },
    format: () => ["custom", id, hasDelta],
    initial: () => packer.initial(),
    pack,
    unpack,
    diff(writer, old, value, _context, skipped) {
      if (equals(old, value)) return false;
      writeCount(writer, skipped);
      if (!hasDelta || !tryDelta(writer, old, value)) pack(writer, value);
      return true;
    },
    patch: (reader, old) =>
      hasDelta && reader.readBool() ? whileDecoding(reader, () => packer.read!(reader, old)) : unpack(reader),
    equals,
    snap: (value) => whilePacking(value, () => packer.unpack(new BitReader(packed(value).bytes))),
  });
}

/** Makes whatever the user's code throws a `PackError`, which gathers a path. */
function whilePacking<T>(value: unknown, run: () => T): T {
  try {
    return run();
  } catch (cause) {
    throw cause instanceof PackError ? cause : new PackError(
      `its custom packer threw: ${messageOf(cause)}. Change the value, ${show(value)}, or the packer.`,
      [],
      { cause },
    );
  }
}
