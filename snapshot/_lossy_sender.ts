import { type Ack, ACK_ID_MASK } from "./_ack.ts";
import { GENERATIONS, nextId, seal, WINDOW } from "./_envelope.ts";
import { Stream, type Terms } from "./_stream.ts";
import { Changes, type Track } from "./_track.ts";

/** After this many packets that were each answered only by the same ack from the past, the receiver is another one. */
const MAX_STALLS = 30;

/** A removal is repeated until it is acknowledged. After a silence of so many packets, a backlog of them is dropped. */
const LONG_SILENCE = 2048, MAX_REMOVALS = 1024;

/** Fewer packets are kept if they hold many entities, so that a long round trip cannot double a link's memory. */
const LARGE_PACKET = 512, LARGE_WINDOW = 7;

/** Enough for acks that come every few ticks. */
const MAX_SPARE = 3;

/**
 * The sending end of a link that loses packets. An ack tells which packets the receiver kept, and those are committed
 * in order. The next packet names the resulting baseline, and the receiver then commits the same ones.
 */
export class LossySender {
  #stream: Stream;
  /** Rises each time the link starts over, so that a receiver can tell a new start from a late copy of an old one. */
  #generation = 0;
  #baselineId = 0;
  #ackedSeq = 0;
  #stalls = 0;
  #stalledAt = 0;
  #stalledSeq = 0;
  /** The packets since the last good ack, and whether the link has dropped its history in that time. */
  #silence = 0;
  #hasForgotten = false;
  /** The kept packets in flight, oldest first. Each holds the window slot `seq % WINDOW`. */
  readonly #pending: Changes[] = [];
  /** How many of those an ack has answered. The ones that it lacked are no longer `isKept`. */
  #answered = 0;
  #hasBaseline = false;
  #usedSlots = 0;
  readonly #spare: Changes[] = [];

  constructor(readonly terms: Terms) {
    this.#stream = new Stream(terms);
  }

  encode(): Uint8Array {
    // Not at the ack, so that a large room brings each connection into the processor's caches once a tick.
    for (; this.#answered; this.#answered--) {
      if (this.#pending[0].isKept) this.#stream.mirror.commit(this.#pending[0]);
      this.#releaseOldest();
    }
    if (++this.#silence % LONG_SILENCE === 0 && removalsIn(this.#stream.mirror.root) > MAX_REMOVALS) this.#forget();
    const stream = this.#stream, changes = this.#spare.pop() ?? new Changes();
    const slot = 1 << (stream.seq + 1) % WINDOW;
    const isCrowded = this.#pending.length >= LARGE_WINDOW && this.#pending.at(-1)!.count > LARGE_PACKET;
    changes.isKept = !(this.#usedSlots & slot) && !isCrowded;
    const packet = stream.next(changes, this.#generation);
    changes.hash = seal(packet, stream.mirror.commits ? this.#baselineId : 0);
    if (changes.isKept) {
      this.#pending.push(changes);
      this.#usedSlots |= slot;
      changes.frame.users++;
    } else this.#spare.push(changes);
    return packet;
  }

  acknowledge({ isEmpty, generation, id, body }: Ack): void {
    const stream = this.#stream, hasBaseline = this.#hasBaseline;
    if (isEmpty) return hasBaseline && body === this.#baselineId ? this.restart() : undefined;
    if (this.#hasForgotten) return this.restart();
    const lead = (generation - this.#generation + GENERATIONS) % GENERATIONS;
    // A receiver that is ahead was talking to an earlier sender, and takes this one's packets for stale.
    if (!hasBaseline && lead && lead < GENERATIONS / 2) return this.restart(generation);
    const seq = stream.seq - (stream.seq - body & 0xffff);
    if (lead || hasBaseline && seq < this.#ackedSeq) return hasBaseline ? this.#stall(body & 0xffff) : undefined;

    let nextBaselineId = this.#baselineId, count = this.#answered;
    for (; count < this.#pending.length && this.#pending[count].seq <= seq; count++) {
      const changes = this.#pending[count];
      if (body >> 16 & slotOf(changes)) nextBaselineId = nextId(nextBaselineId, changes.hash);
    }
    if (seq < 1 || (nextBaselineId & ACK_ID_MASK) !== id) {
      return seq > 0 && seq < this.#ackedSeq ? undefined : this.restart();
    }

    for (; this.#answered < count; this.#answered++) {
      const changes = this.#pending[this.#answered];
      changes.isKept = !!(body >> 16 & slotOf(changes));
      this.#hasBaseline ||= changes.isKept;
    }
    this.#baselineId = nextBaselineId;
    this.#ackedSeq = Math.max(this.#ackedSeq, seq);
    this.#stalls = this.#silence = 0;
  }

  /** Starts over from the initial world, in the generation after `generation`. */
  restart(generation: number = this.#generation): void {
    this.close();
    this.#stream = new Stream(this.terms);
    this.#baselineId = this.#generation = (generation + 1) % GENERATIONS;
    this.#ackedSeq = this.#stalls = this.#silence = 0;
    this.#hasForgotten = this.#hasBaseline = false;
  }

  close(): void {
    while (this.#pending.length) this.#releaseOldest();
    this.#spare.length = this.#answered = 0;
  }

  /** Starts over in the same generation, as a receiver that missed half of all generations would refuse the next. */
  #forget(): void {
    const { seq } = this.#stream;
    this.restart(this.#generation - 1);
    this.#stream.seq = seq;
    this.#hasForgotten = true;
  }

  /** Acks that were only overtaken differ from each other. A receiver that is stuck repeats itself. */
  #stall(seq: number): void {
    const isRepeat = seq === this.#stalledSeq;
    this.#stalledSeq = seq;
    if (!isRepeat || this.#stalledAt === this.#stream.seq) return;
    this.#stalledAt = this.#stream.seq;
    if (++this.#stalls > MAX_STALLS) this.restart();
  }

  #releaseOldest(): void {
    const changes = this.#pending.shift()!;
    changes.frame.users--;
    this.#usedSlots &= ~slotOf(changes);
    if (this.#spare.length < MAX_SPARE) this.#spare.push(changes);
  }
}

function slotOf({ seq }: Changes): number {
  return 1 << seq % WINDOW;
}

function removalsIn({ source, groups }: Track): number {
  let count = source ? 0 : 1;
  for (const group of groups) for (const track of group?.all ?? []) count += removalsIn(track);
  return count;
}
