import { concat, varint } from "../_wire/bytes.ts";
import { DESCRIPTION } from "../_wire/envelope.ts";
import { overheadOf, wrap } from "../_wire/slice.ts";

/** A resync within this many packets of a link's start may mean that the receiver could not read that start. */
const QUICK_RESYNC = 64;
/** A lossy link waits for the next request after this many packets, as the receiver takes none after a loss. */
const PACKETS_PER_REQUEST = 16;

const NO_BYTES = /* @__PURE__ */ new Uint8Array(0);

/** Sends one client the description of the sender's types, if it has other ones. */
export class Describer {
  /** How much of the description has been sent, and how many more packets may go. */
  #offset = 0;
  #packetsLeft = 0;
  #packetsSinceStart = 0;
  #quickResyncs = 0;

  constructor(readonly description: Uint8Array, readonly isLossy: boolean) {}

  /** An ack has asked for the description from this offset on. */
  request(offset: number): void {
    if (this.#packetsLeft) return;
    this.#offset = offset;
    this.#packetsLeft = this.isLossy ? PACKETS_PER_REQUEST : Infinity;
  }

  /** An ordered link needs no acks, so its client may have no other way to ask than to refuse each start. */
  noteResync(): void {
    if (this.isLossy || !this.#packetsSinceStart) return;
    this.#quickResyncs = this.#packetsSinceStart <= QUICK_RESYNC ? this.#quickResyncs + 1 : 0;
    this.#packetsSinceStart = 0;
    if (this.#quickResyncs < 2) return;
    this.#quickResyncs = 0;
    this.request(0);
  }

  /** The next packet of the description, or undefined if a snapshot is due. */
  next(limit: number): Uint8Array | undefined {
    if (!this.#packetsLeft) return void this.#packetsSinceStart++;
    const stream = concat([varint(this.description.length), this.description]), offset = this.#offset;
    const bytes = stream.subarray(offset, offset + limit - overheadOf(offset, stream.length));
    this.#offset += bytes.length;
    this.#packetsLeft = this.#offset < stream.length ? this.#packetsLeft - 1 : 0;
    return bytes.length ? wrap(DESCRIPTION, { offset, bytes, inner: NO_BYTES }) : undefined;
  }
}
