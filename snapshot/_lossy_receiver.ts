import { packAck } from "./_ack.ts";
import { followsOn } from "./_continuity.ts";
import { GENERATIONS, hashOfPacket, nextId, SEAL_LENGTH, unseal, WINDOW } from "./_envelope.ts";
import type { Inbox } from "./_inbox.ts";
import type { Mirror } from "./_mirror.ts";
import { Changes } from "./_track.ts";
import type { Refusal } from "./refusal.ts";

/** How many past baselines are remembered, only to tell a late packet from a damaged one. */
const RETIRED = 2048;

/**
 * After this many packets on a baseline that it lacks, the receiver names that in its ack. An ordinary ack has only
 * some bits of an id, and if those matched by chance the sender would never start over.
 */
const MAX_LACKS = 16;

/** The receiving end of a link that loses packets. It keeps each packet until the sender builds on it. */
export class LossyReceiver {
  #mirror: Mirror | undefined;
  #generation = 0;
  #baselineId = 0;
  /** The last baseline that a packet named in vain, and how many did so since one was applied. */
  #lackedId = -1;
  #lacks = 0;
  /** The packets kept, oldest first, and the id of the baseline that ends with each. */
  readonly #kept: Changes[] = [];
  readonly #keptIds: number[] = [];
  /** The last packet applied. */
  #last = new Changes();
  readonly #spare: Changes[] = [];
  readonly #retired: number[] = [];
  #retiredCount = 0;

  constructor(readonly inbox: Inbox) {}

  /** Takes a packet that builds on the initial world, with the coder just past its generation. */
  receiveKey(generation: number, hash: number): Refusal | undefined {
    const { inbox } = this, old = inbox.link === this ? this.#mirror : undefined;
    // A sender that has started over needs an ordinary ack, in case its generation is too low.
    this.#lacks = 0;
    const lead = old ? (generation - this.#generation + GENERATIONS) % GENERATIONS : 1;
    if (lead > GENERATIONS / 2) return "stale";
    const mirror = lead || old!.commits ? inbox.origin.newMirror() : old!;
    const changes = this.#readHeader(mirror);
    if (!lead && changes.seq <= this.#last.seq) return this.#late(changes);
    inbox.readBody(changes);
    if (mirror !== old) {
      while (this.#kept.length) this.#retireOldest();
      this.#retire(this.#baselineId);
      this.#baselineId = this.#generation = generation;
    }
    return this.#apply(mirror, changes, hash, mirror !== old || !changes.isPartial);
  }

  receiveDelta(packet: Uint8Array): Refusal | undefined {
    const { inbox } = this, mirror = this.#mirror, hash = hashOfPacket(packet), id = unseal(packet, hash);
    const news = this.#keptIds.indexOf(id) + 1;
    if (!mirror || !news && (id !== this.#baselineId || !mirror.commits)) {
      this.#lack(id);
      return this.#retired.includes(id) ? "stale" : "baseline";
    }
    for (let i = 0; i < news; i++) {
      mirror.commit(this.#kept[0]);
      this.#retireOldest();
    }
    inbox.body.coder.start(false, packet.length - SEAL_LENGTH, packet);
    const changes = this.#readHeader(mirror);
    if (changes.seq <= this.#last.seq) return this.#late(changes);
    inbox.readBody(changes);
    if (changes.isPartial || followsOn(this.#last, changes, mirror, inbox.display)) {
      return this.#apply(mirror, changes, hash);
    }
    this.#mirror = undefined;
    this.#lack(id);
    return "baseline";
  }

  ack(): Uint8Array {
    if (!this.#mirror || this.#lacks >= MAX_LACKS) {
      return packAck({ isEmpty: true, generation: 0, id: 0, body: this.#lackedId });
    }
    const id = this.#keptIds.at(-1) ?? this.#baselineId;
    return packAck({
      isEmpty: false,
      generation: this.#generation,
      id,
      body: this.#last.seq & 0xffff | this.#slots() << 16,
    });
  }

  #lack(id: number): void {
    this.#lacks = id === this.#lackedId ? this.#lacks + 1 : 1;
    this.#lackedId = id;
  }

  #slots(): number {
    let slots = 0;
    for (const { seq } of this.#kept) slots |= 1 << seq % WINDOW;
    return slots;
  }

  /** The changes stay spare until they are applied. */
  #readHeader(mirror: Mirror): Changes {
    const changes = this.#spare[Math.max(0, this.#spare.length - 1)] ??= new Changes();
    this.inbox.body.header(mirror, changes, true);
    return changes;
  }

  #late({ seq }: Changes): Refusal {
    return seq === this.#last.seq ? "duplicate" : "stale";
  }

  #apply(mirror: Mirror, changes: Changes, hash: number, isWhole?: boolean): undefined {
    // If the game's own constructor throws while this is shown, the next ack asks for a new start.
    this.#mirror = undefined;
    this.inbox.show(this, changes, isWhole);
    this.#mirror = mirror;
    this.#lacks = 0;
    this.#spare.splice(this.#spare.lastIndexOf(changes), 1);
    if (!this.#kept.includes(this.#last)) this.#spare.push(this.#last);
    this.#last = changes;
    if (!changes.isKept || this.#slots() & 1 << changes.seq % WINDOW) return;
    this.#keptIds.push(nextId(this.#keptIds.at(-1) ?? this.#baselineId, hash));
    this.#kept.push(changes);
  }

  #retireOldest(): void {
    const changes = this.#kept.shift()!;
    if (changes !== this.#last) this.#spare.push(changes);
    this.#retire(this.#baselineId);
    this.#baselineId = this.#keptIds.shift()!;
  }

  #retire(id: number): void {
    this.#retired[this.#retiredCount++ % RETIRED] = id;
  }
}
