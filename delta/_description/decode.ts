import { BitReader, type ByteSource } from "@tickpack/bitstream";
import type { Description } from "../_core/description.ts";
import { refuseBytes } from "../_core/errors.ts";
import { setKey } from "../_core/keys.ts";
import { Allowance } from "./allowance.ts";
import { ARRAY, CONSTANT, CONSTANTS, DOUBLE, KNOWN_TEXT, OBJECT, TAG_BITS, TEXT, WHOLE } from "./tags.ts";

/**
 * The JSON data in the binary form of a description. Throws `DecodeError` for bad bytes and for data past the limits.
 * Only `fromDescription` and `adaptType` check that the data describes a type, so give it to one of them before
 * you look into it.
 */
export function decodeDescription(bytes: ByteSource): Description {
  const reader = new BitReader(bytes);
  const allowance = new Allowance((problem) => refuseBytes(reader, "over-limit", `Expected ${problem}`));
  const texts: string[] = [];

  function readText(length: number): string {
    allowance.takeText(length);
    let text = "";
    while (text.length < length) {
      const unit = reader.readVarUint();
      if (unit > 0xffff) refuseBytes(reader, "out-of-range", `Expected a UTF-16 unit, got ${unit}`);
      text += String.fromCharCode(unit);
    }
    texts.push(text);
    return text;
  }

  function readString(head: number): string {
    const tag = tagOf(head), count = head >>> TAG_BITS;
    if (tag === TEXT) return readText(count);
    if (tag !== KNOWN_TEXT || count >= texts.length) refuseBytes(reader, "malformed", `Unexpected head ${head}`);
    allowance.takeText(texts[count].length);
    return texts[count];
  }

  function readArray(length: number, depth: number): unknown[] {
    const array = [];
    while (array.length < length) array.push(read(depth));
    return array;
  }

  function readObject(count: number, depth: number): object {
    const object = {};
    for (let i = 0, previous = ""; i < count; i++) {
      const name = readString(reader.readVarUint());
      if (name <= previous) refuseBytes(reader, "malformed", "Expected names in ascending order");
      setKey(object, name, read(depth));
      previous = name;
    }
    return object;
  }

  function read(depth: number): unknown {
    allowance.takeValue(depth);
    const head = reader.readVarUint();
    const tag = tagOf(head), count = head >>> TAG_BITS;
    if (tag === CONSTANT && count < CONSTANTS.length) return CONSTANTS[count];
    if (tag === WHOLE) return count;
    if (tag === DOUBLE && count === 0) return reader.readFloat64();
    if (tag === ARRAY) return readArray(count, depth + 1);
    if (tag === OBJECT) return readObject(count, depth + 1);
    return readString(head);
  }

  const description = read(0);
  reader.expectEnd();
  return description as Description;
}

function tagOf(head: number): number {
  return head & (1 << TAG_BITS) - 1;
}
