import { checkOptions } from "@tickpack/bitstream/options";
import type { Infer, Type } from "@tickpack/delta";
import { protocolOf } from "../_model/protocol.ts";
import { WORLD, type World } from "../_send/world.ts";
import { concat, varint } from "../_wire/bytes.ts";
import type { Connection } from "../connection.ts";
import type { Messages } from "../options.ts";
import { type BroadcastOptions, type CaptureOptions, SnapshotSender } from "../sender.ts";
import type { View } from "../view.ts";
import { Kind, VERSION, writeChunk } from "./_chunks.ts";
import { RunWriter } from "./_run.ts";
import { typesOf } from "./_types.ts";

const OPTIONS = ["keyframeEvery", "messages", "view", "onError"];

/** A chunk ends once it has this many packets or bytes. That is all that a recorder holds back, and a crash loses. */
const CHUNK_PACKETS = 60, CHUNK_BYTES = 1 << 16;

/** Options of {@link Recorder}. */
export interface RecorderOptions<T, M extends Messages = Messages> {
  /** One recorded tick in this many needs no earlier one. More makes a smaller file and a slower seek. 300 by default. */
  keyframeEvery?: number;
  /** The kinds of message that are recorded beside the world. */
  messages?: M;
  /** What is recorded, as for a connection. By default that is every entity and no secret. */
  view?: View<T>;
  /** Hears of an entity that does not fit its type, which then keeps its last good value. Without it, `record` throws. */
  onError?(error: unknown): void;
}

/** Turns a match into the bytes of a replay file, as it goes. Append all that its methods return, in order. */
export class Recorder<T, M extends Messages = Messages> {
  readonly #sender: SnapshotSender<T, M>;
  readonly #keyframeEvery: number;
  readonly #view: View<T> | undefined;
  readonly #header: Uint8Array;
  /** Undefined once the file is finished. */
  #connection: Connection<M> | undefined;
  #run: RunWriter | undefined;
  #headers = 0;
  #count = 0;

  /** The file holds the description of the types, so reading it needs none of them. */
  constructor(type: Type<T>, options: RecorderOptions<NoInfer<T>, M> = {}) {
    const { keyframeEvery = 300, messages, view, onError } = checkOptions(options, OPTIONS, "new Recorder");
    if (!Number.isSafeInteger(keyframeEvery) || keyframeEvery < 1) {
      throw new RangeError(`Cannot use keyframeEvery ${String(keyframeEvery)}: expected an integer of at least 1`);
    }
    const { description } = protocolOf(type, messages);
    // Types that no reader would take must fail before the match, and not after it.
    typesOf(description);
    this.#header = writeChunk(Kind.HEADER, [varint(VERSION), varint(keyframeEvery), description]);
    this.#sender = new SnapshotSender(type, { messages, onError });
    this.#keyframeEvery = keyframeEvery;
    this.#view = view;
    this.#reconnect();
  }

  /**
   * Records the world as it is now, and returns bytes to append, most often none. It takes what `sender.capture` takes.
   * If it throws, that tick is left out and the recording can go on.
   */
  record(state: T, tick: number = this.#nextTick, options?: CaptureOptions<T>): Uint8Array<ArrayBuffer> {
    const connection = this.#open("record"), isKeyframe = this.#count % this.#keyframeEvery === 0;
    this.#sender.capture(state, tick, options);
    const run = this.#run ??= new RunWriter(isKeyframe, this.#count, tick);
    run.add(tick, connection.encode());
    const endsInterval = ++this.#count % this.#keyframeEvery === 0;
    if (endsInterval) this.#reconnect();
    return endsInterval || run.count >= CHUNK_PACKETS || run.size >= CHUNK_BYTES ? this.flush() : new Uint8Array(0);
  }

  /** Records a message with the next tick. It takes what `sender.broadcast` takes. */
  broadcast<Name extends keyof M & string>(name: Name, value: Infer<M[Name]>, options?: BroadcastOptions<T>): void {
    this.#open("broadcast");
    this.#sender.broadcast(name, value, options);
  }

  /** Returns the bytes of all that is held back, so that a crash cannot lose it. */
  flush(): Uint8Array<ArrayBuffer> {
    const run = this.#run;
    this.#run = undefined;
    return run ? concat([this.#nextHeader(), run.finish()]) : new Uint8Array(0);
  }

  /** Returns the last bytes of the file. A message that no tick has followed is not in it. */
  finish(): Uint8Array<ArrayBuffer> {
    this.#open("finish").close();
    this.#connection = undefined;
    const end = writeChunk(Kind.END, [varint(this.#count), varint(this.#nextTick)]);
    return concat([this.flush(), this.#nextHeader(), end]);
  }

  /** A capture whose view has thrown takes its tick too, so only the sender knows. */
  get #nextTick(): number {
    return (this.#sender as unknown as { [WORLD]: World })[WORLD].tick + 1;
  }

  /** The header stands before the first two chunks. With one copy, damage to it would lose the whole file. */
  #nextHeader(): Uint8Array {
    return this.#headers++ < 2 ? this.#header : new Uint8Array(0);
  }

  /** A keyframe is the first packet of a new connection. Unlike a resync, that repeats no message. */
  #reconnect(): void {
    this.#connection?.close();
    this.#connection = this.#sender.connect({ ordered: true, view: this.#view });
  }

  #open(action: string): Connection<M> {
    if (!this.#connection) throw new Error(`Cannot ${action}: the recording is finished`);
    return this.#connection;
  }
}
