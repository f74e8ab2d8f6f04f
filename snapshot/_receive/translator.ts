import { fromUtf8 } from "@tickpack/bitstream/utf8";
import { adaptType, type AnyType, decodeDescription, SchemaMismatch } from "@tickpack/delta/shape";
import { refuse } from "../_entropy/decoder.ts";
import { Origin } from "../_model/origin.ts";
import { fingerprintOf, type MessageKind, type Protocol } from "../_model/protocol.ts";
import { joinPath, Schema } from "../_model/schema.ts";
import { ByteReader } from "../_wire/bytes.ts";
import { MAX_DESCRIPTION_BYTES, MAX_KINDS, type Slice } from "../_wire/slice.ts";
import type { Mismatch } from "../refusal.ts";
import { ByteStream } from "./byte_stream.ts";

/** Collects the description of a sender whose types differ, and maps them onto the receiver's own. */
export class Translator {
  /** What the last description came to: an origin to read that sender's packets from, or why there is none. */
  known: { fingerprint: number; origin?: Origin; mismatch?: Mismatch } | undefined;
  #stream = new ByteStream();
  #awaited: number | undefined;

  constructor(readonly own: Protocol) {}

  /** How many bytes of the next description have come. */
  get received(): number {
    return this.#stream.received;
  }

  /** Notes whose description is needed. What has come of another sender's is of no use for it. */
  await(fingerprint: number): void {
    if (fingerprint !== (this.#awaited ?? fingerprint)) this.#stream = new ByteStream();
    this.#awaited = fingerprint;
  }

  add(slice: Slice): void {
    const stream = slice.offset === 0 && !this.#isRepeat(slice) ? this.#stream = new ByteStream() : this.#stream;
    stream.add(slice);
    const reader = new ByteReader(stream.unread), length = reader.varint(), description = reader.take(length);
    if (reader.isOver && length <= MAX_DESCRIPTION_BYTES) return;
    this.#stream = new ByteStream();
    if (length > MAX_DESCRIPTION_BYTES) refuse("limit");
    const fingerprint = fingerprintOf(description);
    if (fingerprint === this.own.fingerprint || fingerprint === this.known?.fingerprint) return;
    try {
      this.known = { fingerprint, origin: new Origin(this.#translate(description.slice(), fingerprint), undefined) };
    } catch (error) {
      const problem = error instanceof Error ? error.message : "its description is malformed";
      this.known = {
        fingerprint,
        mismatch: error instanceof SchemaMismatch
          ? { path: error.path, problem: error.problem }
          : { path: "", problem },
      };
    }
  }

  /** A lossy link may send the start again, which must not undo what has come since. */
  #isRepeat({ bytes }: Slice): boolean {
    return this.#stream.unread.subarray(0, bytes.length).every((byte, i) => byte === bytes[i]);
  }

  #translate(description: Uint8Array, fingerprint: number): Protocol {
    const { own } = this, reader = new ByteReader(description), messages: MessageKind[] = [];
    const schema = new Schema(adaptType(decodeDescription(reader.run()), own.schema.type));
    while (reader.at < description.length && messages.length < MAX_KINDS) {
      const name = fromUtf8(reader.run()), bytes = reader.run();
      const type = own.messages.find((kind) => kind.name === name)?.schema?.type;
      const isFirst = !messages.some((kind) => kind.name === name);
      messages.push({ name, schema: type && isFirst ? new Schema(adaptMessage(name, bytes, type), false) : undefined });
    }
    if (reader.at !== description.length) refuse();
    return { schema, messages, description, fingerprint };
  }
}

function adaptMessage(name: string, description: Uint8Array, own: AnyType): AnyType {
  try {
    return adaptType(decodeDescription(description), own);
  } catch (error) {
    throw error instanceof SchemaMismatch
      ? Object.assign(error, { path: error.path ? joinPath(name, [error.path]) : name })
      : error;
  }
}
