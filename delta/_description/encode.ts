import { BitWriter } from "@tickpack/bitstream";
import { crc32 } from "@tickpack/bitstream/crc32";
import type { Description } from "../_core/description.ts";
import type { Keyed } from "../_core/keys.ts";
import type { AnyType } from "../_core/shape.ts";
import { describe } from "./describe.ts";
import { ARRAY, CONSTANT, CONSTANTS, DOUBLE, KNOWN_TEXT, MAX_WHOLE, OBJECT, TAG_BITS, TEXT, WHOLE } from "./tags.ts";

/** A description in its binary form. Equal descriptions give equal bytes, whatever the order of their members. */
export function encodeDescription(description: Description): Uint8Array {
  const writer = new BitWriter();
  const texts = new Map<string, number>();

  function writeHead(tag: number, count: number): void {
    writer.writeVarUint(count << TAG_BITS | tag);
  }

  function writeNumber(number: number): void {
    if (Number.isInteger(number) && number >= 0 && number <= MAX_WHOLE) return writeHead(WHOLE, number);
    writeHead(DOUBLE, 0);
    writer.writeFloat64(number);
  }

  /** As UTF-16 units, since UTF-8 would make one name of two that differ in a lone surrogate. */
  function writeText(text: string): void {
    if (texts.has(text)) return writeHead(KNOWN_TEXT, texts.get(text)!);
    texts.set(text, texts.size);
    writeHead(TEXT, text.length);
    for (let i = 0; i < text.length; i++) writer.writeVarUint(text.charCodeAt(i));
  }

  function writeObject(object: Keyed): void {
    const names = Object.keys(object).sort();
    writeHead(OBJECT, names.length);
    for (const name of names) {
      writeText(name);
      write(object[name]);
    }
  }

  function write(value: unknown): void {
    if (typeof value === "number") writeNumber(value);
    else if (typeof value === "string") writeText(value);
    else if (CONSTANTS.includes(value)) writeHead(CONSTANT, CONSTANTS.indexOf(value));
    else if (Array.isArray(value)) {
      writeHead(ARRAY, value.length);
      value.forEach(write);
    } else writeObject(value as Keyed);
  }

  write(description);
  return writer.finish();
}

const fingerprints = /* @__PURE__ */ new WeakMap<AnyType, number>();

/** The CRC-32 of a type's description in its binary form, from 0 to 2^32 - 1. */
export function fingerprintOf(type: AnyType): number {
  if (!fingerprints.has(type)) {
    const bytes = encodeDescription(describe(type));
    fingerprints.set(type, crc32(bytes, 0, bytes.length) >>> 0);
  }
  return fingerprints.get(type)!;
}
