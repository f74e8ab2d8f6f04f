import { fromUtf8 } from "@tickpack/bitstream/utf8";
import { type AnyType, fromDescription } from "@tickpack/delta";
import { decodeDescription } from "@tickpack/delta/shape";
import { ByteReader } from "../_wire/bytes.ts";
import { MAX_DESCRIPTION_BYTES, MAX_KINDS } from "../_wire/slice.ts";
import type { Messages } from "../options.ts";

/** Rebuilds the types from a protocol's description. Throws if that is bad, or above the limits of one. */
export function typesOf(description: Uint8Array): { type: AnyType; messages: Messages } {
  if (description.length > MAX_DESCRIPTION_BYTES) {
    throw new RangeError(`Expected types whose description takes at most ${MAX_DESCRIPTION_BYTES} bytes`);
  }
  const reader = new ByteReader(description), nextType = () => fromDescription(decodeDescription(reader.run()));
  const type = nextType(), messages = [];
  while (reader.at < description.length) {
    if (messages.length === MAX_KINDS) throw new RangeError(`Expected at most ${MAX_KINDS} kinds of message`);
    messages.push([fromUtf8(reader.run()), nextType()]);
  }
  return { type, messages: Object.fromEntries(messages) };
}
