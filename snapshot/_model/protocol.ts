import { crc32 } from "@tickpack/bitstream/crc32";
import { toUtf8 } from "@tickpack/bitstream/utf8";
import { describe } from "@tickpack/delta";
import { type AnyType, encodeDescription, isPlainObject } from "@tickpack/delta/shape";
import { concat, varint } from "../_wire/bytes.ts";
import { Schema } from "./schema.ts";

/** One kind of message. A receiver has no schema for a kind that it does not know. */
export interface MessageKind {
  name: string;
  schema: Schema | undefined;
}

/** All the types of a link: the world's and the messages'. */
export interface Protocol {
  schema: Schema;
  /** In the order of their names. */
  messages: MessageKind[];
  /** The world's description, and each message's name and description, each after its length. */
  description: Uint8Array;
  /** The CRC-32 of that. */
  fingerprint: number;
}

export function protocolOf(world: AnyType, messages: Record<string, AnyType> = {}): Protocol {
  if (!isPlainObject(messages)) throw new TypeError("Expected messages to be an object of types by name");
  const names = Object.keys(messages).sort(), descriptionOf = (type: AnyType) => encodeDescription(describe(type));
  const runs = [descriptionOf(world), ...names.flatMap((name) => [toUtf8(name), descriptionOf(messages[name])])];
  const description = concat(runs.flatMap((run) => [varint(run.length), run]));
  return {
    schema: new Schema(world),
    messages: names.map((name) => ({ name, schema: new Schema(messages[name], false) })),
    description,
    fingerprint: fingerprintOf(description),
  };
}

export function fingerprintOf(description: Uint8Array): number {
  return crc32(description, 0, description.length) >>> 0;
}
