import { type ByteSource, toBytes } from "@tickpack/bitstream";
import { checkOptions } from "@tickpack/bitstream/options";
import { isTypedArray } from "@tickpack/delta/shape";
import { checkCallback } from "../_model/callbacks.ts";
import type { Origin } from "../_model/origin.ts";
import { joinPath } from "../_model/schema.ts";
import { unpackAck } from "../_wire/ack.ts";
import { MAX_MESSAGE_BYTES } from "../_wire/slice.ts";
import type { Connection, ConnectOptions } from "../connection.ts";
import { Describer } from "./describer.ts";
import type { Entity } from "./feed.ts";
import type { Hub } from "./hub.ts";
import type { Link } from "./link.ts";
import { MessageQueue } from "./message_queue.ts";
import { MAX_BYTES } from "./packet_writer.ts";
import { rulesOf } from "./rules.ts";
import type { Track } from "./track.ts";
import type { ViewFeeds } from "./view_feeds.ts";

const OPTIONS = ["ordered", "maxBytes", "view", "onOversized"];

/** Room for the largest header and a little more. */
const MIN_BYTES = 48;
/** A key packet's header also has a bit for each map that the `initial` world fills. So many fit in those bytes. */
const FREE_MAPS = 64;
/** The snapshot in a packet with a slice keeps at least this many bytes, and at least half. */
const MIN_SNAPSHOT_BYTES = 34;

/** The game's handle on a link. */
export class LinkConnection implements Connection {
  readonly #hub: Hub;
  readonly #view: ViewFeeds;
  readonly #isLossy: boolean;
  readonly #session: number;
  /** Undefined once it is closed. */
  #link: Link | undefined;
  #waivesInitial = false;
  /** Undefined if the sender has no messages. */
  readonly #queue: MessageQueue | undefined;
  readonly #describer: Describer;
  readonly #minBytes: number;
  #maxBytes: number | undefined;
  /** The same, and no more than any packet may have. */
  #budget = MAX_BYTES;
  readonly #onOversized: ((path: string) => void) | undefined;
  #reported: WeakSet<Entity> | undefined;

  constructor(hub: Hub, options: ConnectOptions<unknown>) {
    const { ordered, maxBytes, view, onOversized } = checkOptions(options, OPTIONS, "connect");
    const { schema, messages, description } = hub.world.origin.protocol, isLossy = this.#isLossy = !ordered;
    if (ordered !== undefined && typeof ordered !== "boolean") {
      throw new TypeError(`Expected ordered to be true or false, got a value of type ${typeof ordered}`);
    }
    if (onOversized !== undefined) checkCallback(onOversized, "onOversized");
    this.#minBytes = minBytesOf(hub.world.origin);
    this.maxBytes = maxBytes;
    this.#hub = hub;
    this.#session = hub.openSession(isLossy);
    this.#onOversized = onOversized;
    this.#view = hub.openView(view === undefined ? new Map() : rulesOf(schema, view));
    this.#describer = new Describer(description, isLossy);
    if (messages.length) hub.post.queues.set(this.#queue = new MessageQueue(isLossy), this.#view);
    this.#openLink();
  }

  get maxBytes(): number | undefined {
    return this.#maxBytes;
  }

  set maxBytes(maxBytes: number | undefined) {
    const least = this.#minBytes;
    if (maxBytes !== undefined && !(Number.isInteger(maxBytes) && maxBytes >= least && maxBytes <= 2 ** 30)) {
      const why = least > MIN_BYTES ? ", as a header has a bit for each map of the initial world" : "";
      throw new RangeError(`Cannot use maxBytes ${maxBytes}: expected an integer from ${least} to 2^30${why}`);
    }
    this.#maxBytes = maxBytes;
    this.#budget = Math.min(maxBytes ?? MAX_BYTES, MAX_BYTES);
  }

  get oversized(): string[] {
    return Array.from(this.#link?.stream?.oversized ?? [], pathOf);
  }

  encode(buffer?: Uint8Array): Uint8Array<ArrayBuffer> {
    const link = this.#link, { world } = this.#hub;
    if (link === undefined) throw new Error("Cannot encode on a closed connection");
    if (world.captures === 0) throw new Error("Cannot encode before the first capture. Call sender.capture(state)");
    if (world.isCapturing) throw new Error("Cannot encode during a capture by the same sender");
    const limit = buffer === undefined ? this.#budget : Math.min(this.#budget, this.#lengthOf(buffer));
    const sliceBytes = this.#claimSlice(link, limit), bytes = link.encode(this.#budget, limit - sliceBytes);
    const wrapped = sliceBytes === 0 ? undefined : this.#wrap(link, bytes, limit);
    let packet = wrapped ?? bytes;
    if (buffer !== undefined) packet = fill(buffer, packet);
    else if (wrapped === undefined && link.isShared === false) packet = new Uint8Array(bytes);
    if (this.#onOversized !== undefined) this.#reportOversized();
    return packet as Uint8Array<ArrayBuffer>;
  }

  send(name: string, value: unknown): void {
    if (!this.#link) throw new Error("Cannot send on a closed connection");
    this.#hub.post.send(name, value, this.#queue!);
  }

  acknowledge(bytes: ByteSource): void {
    const link = this.#link, ack = link && unpackAck(toBytes(bytes), link.generation);
    if (!ack) return;
    this.#describer.hearsAcks = true;
    if (ack.kind !== "describe") return link.acknowledge(ack);
    // The receiver has since read a packet, so this request is a late copy.
    if (link.hasBaseline) return;
    this.#describer.request(ack.offset);
    if (!this.#isLossy) link.restart();
    if (this.#waivesInitial || this.#hub.world.origin.hash === 0) return;
    this.#waivesInitial = true;
    link.close();
    this.#openLink();
  }

  resync(): void {
    this.#describer.noteResync();
    this.#link?.restart();
  }

  close(): void {
    this.#link?.close();
    this.#link = undefined;
    this.#hub.closeView(this.#view);
    this.#hub.post.queues.delete(this.#queue!);
  }

  #openLink(): void {
    const link = this.#link = this.#hub.newLink(this.#view, this.#isLossy, this.#session, this.#waivesInitial);
    const queue = this.#queue;
    if (queue) link.onResolved = (seq, hasArrived, isKey) => queue.resolve(seq, hasArrived, isKey);
  }

  #lengthOf(buffer: Uint8Array): number {
    if (isTypedArray(buffer, Uint8Array) && buffer.length >= this.#minBytes) return buffer.length;
    throw new TypeError(`Cannot encode into that buffer: expected a Uint8Array of at least ${this.#minBytes} bytes`);
  }

  /** How many bytes of the next packet go to a slice of the description, or else of the messages. */
  #claimSlice(link: Link, limit: number): number {
    const queue = this.#queue, describer = this.#describer;
    if (queue !== undefined) {
      if (queue.hasOverflowed) {
        throw new RangeError(
          `Cannot encode: over ${MAX_MESSAGE_BYTES} bytes of messages waited for this client. Close its connection`,
        );
      }
      if (!link.stream) queue.restart();
      queue.countPacket();
    }
    describer.countPacket();
    const claim = describer.claim || (queue === undefined ? 0 : queue.claim);
    return claim === 0 ? 0 : Math.min(claim, limit >> 1, limit - MIN_SNAPSHOT_BYTES);
  }

  #wrap({ keptSeq, isShared }: Link, inner: Uint8Array, limit: number): Uint8Array | undefined {
    if (this.#describer.claim) return this.#describer.wrap(inner, limit);
    return this.#queue!.claim ? this.#queue!.wrap(inner, limit, keptSeq, isShared) : undefined;
  }

  #reportOversized(): void {
    for (const track of [...this.#link!.stream?.oversized ?? []]) {
      const reported = this.#reported ??= new WeakSet();
      if (reported.has(track.entity)) continue;
      reported.add(track.entity);
      this.#onOversized!(pathOf(track));
    }
  }
}

function minBytesOf({ schema, entities }: Origin): number {
  const maps = schema.tables.filter(({ map, index }) => map && entities[index].size).length;
  return MIN_BYTES + Math.ceil(Math.max(0, maps - FREE_MAPS) / 8);
}

function pathOf({ table: { layout: { path, map } }, key }: Track): string {
  return map ? joinPath(path, [String(key)]) : path;
}

function fill(buffer: Uint8Array, packet: Uint8Array): Uint8Array {
  buffer.set(packet);
  return buffer.subarray(0, packet.length);
}
