import { type ByteSource, toBytes } from "@tickpack/bitstream";
import { checkOptions } from "@tickpack/bitstream/options";
import type { Type } from "@tickpack/delta";
import { Decoder } from "../_entropy/decoder.ts";
import { fingerprintOf, type Protocol, protocolOf } from "../_model/protocol.ts";
import { Inbox } from "../_receive/inbox.ts";
import { Outbox } from "../_receive/outbox.ts";
import { SOURCE } from "../_receive/source.ts";
import { Translator } from "../_receive/translator.ts";
import { concat, varint } from "../_wire/bytes.ts";
import { DESCRIPTION } from "../_wire/envelope.ts";
import { wrap } from "../_wire/slice.ts";
import type { Messages } from "../options.ts";
import { Contents } from "./_contents.ts";
import { Curtain } from "./_curtain.ts";
import { typesOf } from "./_types.ts";
import { ReplayError } from "./replay_error.ts";

/** Options of {@link Replay}. */
export interface ReplayOptions<M extends Messages = Messages> {
  /** The kinds of message that the game knows. The default is those of the file. */
  messages?: M;
  /** Hears of what the game's own `create` or setters throw. The default is `console.error`. */
  onError?(error: unknown): void;
}

/** The ticks from one to another. */
export interface TickRange {
  /** The first of them. */
  from: number;
  /** The last of them. */
  to: number;
}

/** The snapshot packet of one recorded tick. */
export interface RecordedPacket {
  /** That tick. */
  tick: number;
  /** Whether it needs no earlier packet. */
  isKeyframe: boolean;
  /** They may be a part of the file's own, so do not change them. */
  bytes: Uint8Array;
}

/** Plays a replay file. `SnapshotEvents` and `Interpolator` take it in place of a receiver. */
export class Replay<T = unknown, M extends Messages = Messages> {
  /** The types of the world and the messages as they were recorded, rebuilt from the file. */
  readonly recorded: { type: Type<unknown>; messages: Messages };
  readonly #contents: Contents;
  readonly #inbox: Inbox;
  readonly #curtain: Curtain;
  /** The index of the packet that is shown. */
  #index = -1;
  /** Whether the receiver can take the packet after that. It cannot at first, or once it has refused one. */
  #isInStep = false;

  /**
   * Keeps the bytes, which must not change. With a `type`, the recorded world is mapped onto it as on a link. Throws
   * a {@link ReplayError} if no tick can be played.
   */
  constructor(file: ByteSource, type?: Type<T>, options: ReplayOptions<M> = {}) {
    const { messages, onError } = checkOptions(options, ["messages", "onError"], "new Replay"), bytes = toBytes(file);
    if (!bytes) throw new TypeError(`Cannot open the replay: expected a Uint8Array or ArrayBuffer, got ${typeof file}`);
    const contents = this.#contents = new Contents(bytes), { description } = contents;
    if (!description || !contents.entries.length) {
      const problem = contents.damagedBytes === bytes.length
        ? "it is no replay file, or ends before its first chunk does"
        : `it has no whole ${description ? "keyframe" : "header"}`;
      throw new ReplayError("malformed", `Cannot open the replay: ${problem}`);
    }
    const recorded = this.recorded = recordedTypesOf(description);
    const protocol = protocolOf(type ?? recorded.type, messages ?? recorded.messages);
    const inbox = this.#inbox = new Inbox(protocol, undefined, new Decoder(), new Outbox(onError));
    if (protocol.fingerprint !== fingerprintOf(description)) inbox.receive(packetOf(description, protocol));
    this.#curtain = new Curtain(inbox.display);
    Object.defineProperty(this, SOURCE, { value: inbox });
  }

  /** The first tick that can be played. */
  get firstTick(): number {
    return this.#contents.entries[0].tick;
  }

  /** The last tick that can be played. */
  get lastTick(): number {
    return this.#contents.entries.at(-1)!.tick;
  }

  /** The recorded tick of `state`, or -1 before the first `seek` or `step`. */
  get tick(): number {
    return this.#inbox.tick;
  }

  /** The world at `tick`. Playing updates its objects in place. */
  get state(): T {
    return this.#inbox.display.state as T;
  }

  /** The recorder's option. */
  get keyframeEvery(): number {
    return this.#contents.keyframeEvery;
  }

  /** Whether the file has its end. One that was cut, or is still being written, has not. */
  get isFinished(): boolean {
    return this.#contents.isFinished;
  }

  /** How many bytes of the file are in no whole chunk. */
  get damagedBytes(): number {
    return this.#contents.damagedBytes;
  }

  /** The ticks that are lost to damage, in order. */
  get lost(): readonly TickRange[] {
    return this.#contents.lost;
  }

  /**
   * Goes to the last recorded tick at or before this one, and returns the world. Going forward by at most
   * `keyframeEvery` recorded ticks plays each of them. Any other seek jumps: events then tell of its net effect, and
   * only of the messages of the tick where it lands.
   */
  seek(tick: number): T {
    const target = this.#indexAt(tick), distance = target - this.#index;
    if (!this.#isInStep || distance < 0 || distance > this.keyframeEvery) this.#jump(target);
    // A callback of the game's may seek elsewhere, which ends this seek.
    else for (let index = this.#index; index < target && index === this.#index; index++) this.step();
    return this.state;
  }

  /** Plays the next recorded tick, past any that are lost. Returns false if there is none. */
  step(): boolean {
    if (this.#index + 1 === this.#contents.entries.length) return false;
    if (this.#isInStep) this.#conclude(this.#apply(this.#index + 1));
    else this.#jump(this.#index + 1);
    return true;
  }

  /** The packets from the keyframe that a tick builds on to the end, as a `BandwidthReport` takes them. */
  *packets(tick: number = this.firstTick): Generator<RecordedPacket, void> {
    const contents = this.#contents, { entries } = contents;
    for (let index = entries[this.#indexAt(tick)].keyframe; index < entries.length; index++) {
      const { tick, keyframe } = entries[index];
      yield { tick, isKeyframe: keyframe === index, bytes: contents.packetAt(index) };
    }
  }

  #indexAt(tick: number): number {
    const { firstTick, lastTick } = this;
    if (typeof tick !== "number" || !(tick >= firstTick && tick < lastTick + 1)) {
      throw new RangeError(`Cannot go to tick ${String(tick)}: expected a number from ${firstTick} to ${lastTick}`);
    }
    const loss = this.#contents.lossAt(tick);
    if (loss) {
      throw new ReplayError("lost", `Cannot go to tick ${tick}: ticks ${loss.from} to ${loss.to} are lost to damage`);
    }
    return this.#contents.indexAt(tick);
  }

  #jump(target: number): void {
    const { keyframe } = this.#contents.entries[target];
    let error: ReplayError | undefined;
    this.#curtain.hide(() => {
      for (let index = keyframe; index <= target && !error; index++) error = this.#apply(index);
      return this.tick;
    });
    this.#conclude(error);
  }

  /** The game hears of what was played before a packet failed, too. */
  #conclude(error: ReplayError | undefined): void {
    this.#inbox.display.notify();
    if (error) throw error;
  }

  #apply(index: number): ReplayError | undefined {
    const { tick } = this.#contents.entries[index];
    const refusal = this.#inbox.receive(this.#contents.packetAt(index));
    this.#isInStep = !refusal && this.tick === tick;
    if (this.#isInStep) return void (this.#index = index);
    const failure = `Cannot play tick ${tick}`;
    if (refusal === "limit") return new ReplayError(refusal, `${failure}: the world is above a limit of the type`);
    if (refusal === "version") return new ReplayError(refusal, `${failure}: its packet has another snapshot format`);
    return new ReplayError("malformed", `${failure}: its packet is malformed`);
  }
}

function recordedTypesOf(description: Uint8Array): Replay["recorded"] {
  try {
    return typesOf(description);
  } catch (cause) {
    throw new ReplayError("malformed", "Cannot open the replay: the description of its types is malformed", { cause });
  }
}

/** A packet with only a description, from which a receiver with other types learns the recorded ones. */
function packetOf(description: Uint8Array, own: Protocol): Uint8Array {
  const slice = { offset: 0, bytes: concat([varint(description.length), description]), inner: new Uint8Array(0) };
  // A receiver would tell of a mismatch only at the first seek.
  const translator = new Translator(own);
  translator.add(slice);
  const { path, problem } = translator.known!.mismatch ?? {};
  if (problem) throw new ReplayError("schema", `Cannot open the replay: at ${path || "its world"}, ${problem}`);
  return wrap(DESCRIPTION, slice);
}
