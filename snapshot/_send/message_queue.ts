import { Arrivals, nextMissing, type Range } from "../_wire/arrivals.ts";
import { concat, varint } from "../_wire/bytes.ts";
import { MESSAGES } from "../_wire/envelope.ts";
import { LOST_RECORD, MAX_MESSAGE_BYTES, overheadOf, TICK_RECORD, wrap } from "../_wire/slice.ts";

/** The messages of one capture for one connection, as records. */
export interface Batch {
  tick: number;
  /** How many messages it has. */
  count: number;
  bytes: Uint8Array;
  /** The last snapshot packet that went out with the whole batch, and the packet that they made. */
  shared?: { inner: Uint8Array; packet: Uint8Array };
}

/** An ordered link has no acks, so it holds on to the messages of its last packets in case of a resync. */
const RETAINED_PACKETS = 256;
/** A packet repeats no more than this on the chance of a loss, or a client that never acks would get ever larger ones. */
const REPEATED_BYTES = 2048;

/**
 * The messages on their way to one client, as a stream of bytes that starts anew with the link. On a lossy link the
 * acks tell which slices have arrived, and the others are sent again.
 */
export class MessageQueue {
  /** Set once the queue has outgrown its limit. The connection can then only be closed. */
  hasOverflowed = false;
  /** The batches that have not wholly arrived, and the offset of the first. */
  #batches: Batch[] = [];
  #start = 0;
  #arrivals = new Arrivals();
  /** The offsets up to which the stream has been sent, and reaches. */
  #sent = 0;
  #end = 0;
  /** The offset up to which the stream repeats that of an earlier start. */
  #repeated = 0;
  /** The bytes of messages that wait for the next capture. */
  #promised = 0;
  #inFlight: { seq: number; range: Range }[] = [];
  #lost: Range[] = [];
  /**
   * Set once a delta has arrived on a lossy link. Until then, an ack may be one for an earlier connection that fits by
   * chance, and so proves nothing.
   */
  #trustsAcks = false;
  /** The batches that were sent with no proof that they arrived, each with the packet that first finished it. */
  readonly #retained = new Map<Batch, number>();
  #retainedBytes = 0;
  /** The last batch that can no longer be sent again. */
  #forgotten: Omit<Batch, "bytes"> | undefined;
  #packets = 0;

  constructor(readonly isLossy: boolean) {}

  /** The bytes that count toward the limit. Those that a resync repeats have had their turn. */
  get #waiting(): number {
    return this.#end - Math.max(this.#arrivals.complete, this.#repeated);
  }

  /** Notes a message for the next capture, or throws if there is no room for it beside the broadcasts. */
  promise(length: number, broadcastBytes: number): void {
    if (this.#waiting + this.#promised + broadcastBytes + length > MAX_MESSAGE_BYTES) {
      throw new RangeError(`Cannot send the message: over ${MAX_MESSAGE_BYTES} bytes of messages wait for this client`);
    }
    this.#promised += length;
  }

  push(batch: Batch | undefined): void {
    this.#promised = 0;
    if (!batch || this.hasOverflowed) return;
    this.#batches.push(batch);
    this.#end += batch.bytes.length;
    // A capture adds its tick, which no promise has counted.
    this.hasOverflowed = this.#waiting > MAX_MESSAGE_BYTES + 16;
    if (this.hasOverflowed) this.#batches = [];
  }

  /** Starts the stream anew with all that may not have arrived. The receiver skips what it has had. */
  restart(): void {
    const { tick, count } = this.#forgotten ?? { tick: -1, count: 0 };
    this.#batches = [...new Set([...this.#retained.keys(), ...this.#batches])].filter((batch) => batch.tick > tick);
    if (count) {
      const bytes = concat([[TICK_RECORD], varint(tick), [LOST_RECORD], varint(count)]);
      this.#batches.unshift({ tick, count: 0, bytes });
    }
    this.#end = this.#batches.reduce((length, { bytes }) => length + bytes.length, 0);
    this.#start = this.#sent = 0;
    this.#arrivals = new Arrivals();
    this.#lost = [];
    this.#repeated = this.#retainedBytes;
    this.#inFlight = [];
    this.#trustsAcks = false;
  }

  /** How many bytes of the next packet the messages would like. */
  get claim(): number {
    const waiting = this.#end - this.#arrivals.complete;
    return waiting && waiting + overheadOf(this.#end, waiting);
  }

  countPacket(): void {
    this.#packets++;
  }

  /**
   * A snapshot packet with as many messages as fit, or undefined if none do. `seq` is its number if it is kept. A final
   * one may be shared.
   */
  wrap(inner: Uint8Array, limit: number, seq: number | undefined, isShared: boolean): Uint8Array | undefined {
    const waiting = this.#end - this.#arrivals.complete, [batch] = this.#batches;
    const room = limit - inner.length - overheadOf(this.isLossy ? this.#end : undefined, Math.min(waiting, limit));
    if (room <= 0) return;
    const [from, to] = this.#nextRange(room, !this.isLossy || seq !== undefined);
    const isShareable = isShared && from === this.#start && to - from === batch.bytes.length;
    const packet = isShareable && batch.shared?.inner === inner
      ? batch.shared.packet
      : wrap(MESSAGES, { offset: this.isLossy ? from : undefined, bytes: this.#slice(from, to), inner });
    if (isShareable) batch.shared = { inner, packet };
    if (!this.isLossy) this.#arrive([from, to]);
    else if (seq === undefined) return packet;
    else this.#inFlight.push({ seq, range: [from, to] });
    this.#sent = Math.max(this.#sent, to);
    return packet;
  }

  /** Learns what became of a kept packet. */
  resolve(seq: number, hasArrived: boolean, isKey: boolean): void {
    if (!this.#trustsAcks && hasArrived && !isKey) this.#trustAcks();
    if (this.#inFlight[0]?.seq !== seq) return;
    const { range } = this.#inFlight.shift()!;
    if (hasArrived) this.#arrive(range);
    else this.#lost.push(range);
  }

  #trustAcks(): void {
    this.#trustsAcks = true;
    this.#retained.clear();
    this.#retainedBytes = 0;
    this.#forgotten = undefined;
  }

  /** What has been lost goes first. With room to spare, what is unacknowledged is repeated, so a loss delays nothing. */
  #nextRange(room: number, isKept: boolean): Range {
    const arrivals = this.#arrivals, { complete } = arrivals, sent = this.#sent, end = this.#end;
    const lost = this.#lost.map(([from, to]): Range => [nextMissing(arrivals, from), to]).filter(isFilled);
    const isRepeat = !isKept || sent === end && !lost.length;
    if (isRepeat) return [complete, Math.min(complete + Math.min(room, REPEATED_BYTES), end)];
    const takesAll = end - complete <= room && sent - complete <= REPEATED_BYTES;
    const from = takesAll ? complete : Math.min(sent, ...lost.map(([from]) => from)), to = Math.min(from + room, end);
    this.#lost = lost.map((range): Range => [Math.max(range[0], to), range[1]]).filter(isFilled);
    return [from, to];
  }

  #arrive(range: Range): void {
    const batches = this.#batches;
    this.#arrivals.add(...range);
    while (batches.length && this.#start + batches[0].bytes.length <= this.#arrivals.complete) {
      const batch = batches.shift()!;
      this.#start += batch.bytes.length;
      if (!this.#trustsAcks) this.#retain(batch);
    }
  }

  /** Sending a batch again does not make it younger, or regular resyncs would repeat more and more. */
  #retain(batch: Batch): void {
    const retained = this.#retained;
    if (retained.has(batch) || batch.tick <= (this.#forgotten?.tick ?? -1)) return;
    retained.set(batch, this.#packets);
    this.#retainedBytes += batch.bytes.length;
    for (const [old, packet] of retained) {
      if (this.#retainedBytes <= MAX_MESSAGE_BYTES && packet >= this.#packets - RETAINED_PACKETS) return;
      retained.delete(old);
      this.#retainedBytes -= old.bytes.length;
      this.#forgotten = { tick: old.tick, count: old.count };
    }
  }

  #slice(from: number, to: number): Uint8Array {
    const pieces: Uint8Array[] = [];
    for (let i = 0, start = this.#start; start < to; start += this.#batches[i++].bytes.length) {
      pieces.push(this.#batches[i].bytes.subarray(Math.max(from - start, 0), to - start));
    }
    return pieces.length === 1 ? pieces[0] : concat(pieces);
  }
}

function isFilled([from, to]: Range): boolean {
  return from < to;
}
