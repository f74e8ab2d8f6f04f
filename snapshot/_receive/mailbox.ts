import { Decoder, refuse } from "../_entropy/decoder.ts";
import type { MessageKind } from "../_model/protocol.ts";
import type { Schema } from "../_model/schema.ts";
import { ByteReader } from "../_wire/bytes.ts";
import { FIRST_KIND, LOST_RECORD, MAX_MESSAGE_BYTES, type Slice, TICK_RECORD } from "../_wire/slice.ts";
import { ValueReader } from "../_wire/value_reader.ts";
import { ByteStream } from "./byte_stream.ts";
import type { Display } from "./display.ts";
import { Painter } from "./painter.ts";

/** The last message of a session that was told of: its tick, and its number among that tick's. */
class Progress {
  tick = -1;
  count = 0;

  constructor(readonly session: number) {}
}

/** Reads the stream of messages, and tells a display's observers of each once. */
export class Mailbox {
  #stream = new ByteStream();
  #values: ValueReader | undefined;
  /** The tick of the messages being read, and how many of them have been. */
  #tick = -1;
  #count = 0;
  /** A link that starts over may repeat the messages up to here. */
  #last = new Progress(0);
  /** That of the session before, as a late key packet of an old session can interrupt a new one. */
  #other = new Progress(0);

  constructor(readonly display: Display) {}

  get session(): number {
    return this.#last.session;
  }

  /** Starts on the stream of a new link, which may be that of another connection. */
  restart(session: number, isNewConnection: boolean): void {
    this.#stream = new ByteStream();
    if (session !== this.session) [this.#last, this.#other] = [this.#other, this.#last];
    if (session !== this.session || isNewConnection) this.#last = new Progress(session);
  }

  add(slice: Slice, kinds: MessageKind[]): void {
    const stream = this.#stream;
    stream.add(slice);
    const reader = new ByteReader(stream.unread);
    let end = 0;
    try {
      for (; end < reader.bytes.length; end = reader.at) {
        const head = reader.varint(), number = reader.varint(), isMessage = head >= FIRST_KIND;
        if (isMessage && (number > MAX_MESSAGE_BYTES || head - FIRST_KIND >= kinds.length)) refuse();
        const bytes = reader.take(isMessage ? number : 0);
        if (reader.isOver) break;
        if (head === TICK_RECORD) [this.#tick, this.#count] = [number, 0];
        else if (head === LOST_RECORD) this.#skip(number);
        else this.#open(kinds[head - FIRST_KIND], bytes);
      }
    } catch {
      end = reader.bytes.length;
      this.display.outbox.addError(new Error("Some messages are malformed, and are lost"));
    }
    stream.consume(end);
  }

  /** Moves on by some messages, and returns whether the last of them is new. */
  #advance(count: number): boolean {
    const last = this.#last;
    this.#count += count;
    if (this.#tick < last.tick || this.#tick === last.tick && this.#count <= last.count) return false;
    last.tick = this.#tick;
    last.count = this.#count;
    return true;
  }

  #skip(count: number): void {
    if (!this.#advance(count)) return;
    const error = new Error(`Messages up to tick ${this.#tick} are lost, as the resync came too long after them`);
    this.display.outbox.addError(error);
  }

  #open({ name, schema }: MessageKind, bytes: Uint8Array): void {
    const tick = this.#tick, { observers, outbox } = this.display;
    if (!this.#advance(1) || !schema || !observers.length) return;
    try {
      const value = this.#decode(schema, bytes);
      for (const observer of observers) observer.message?.({ name, value, tick });
    } catch (cause) {
      outbox.addError(typeof cause === "string" ? new Error(`The message "${name}" is refused: ${cause}`) : cause);
    }
  }

  #decode(schema: Schema, bytes: Uint8Array): unknown {
    const values = this.#values ??= new ValueReader(new Decoder()), { decoder } = values;
    decoder.start(schema.statistics, bytes, 0);
    decoder.learnInside();
    values.start(0);
    const value = values.create(schema.layouts[0], undefined);
    decoder.finish();
    if (value.size > schema.maxSize) refuse("limit");
    return Painter.objectOf(value);
  }
}
