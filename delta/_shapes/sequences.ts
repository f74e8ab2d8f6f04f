import { isTypedArray } from "../_core/collections.ts";
import { refuse } from "../_core/errors.ts";
import { checkLength, type LengthOptions, maxLengthOf } from "../_core/limits.ts";
import type { Outline } from "./outline.ts";

export function stringShape(options: LengthOptions = {}): Outline<"string"> {
  return { kind: "string", sortable: true, maxLength: maxLengthOf(options, "string") };
}

export function bytesShape(options: LengthOptions = {}): Outline<"bytes"> {
  const maxLength = maxLengthOf(options, "bytes");

  function toBytes(value: Uint8Array): Uint8Array {
    if (!isTypedArray(value, Uint8Array)) refuse(value, "a Uint8Array");
    checkLength(value.length, maxLength);
    return value;
  }

  return { kind: "bytes", maxLength, toBytes, fromBytes: (bytes) => new Uint8Array(bytes) };
}
