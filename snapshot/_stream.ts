import { Body } from "./_body.ts";
import type { Budget } from "./_budget.ts";
import { Capture } from "./_capture.ts";
import { REJECTED } from "./_coder.ts";
import { Encoder } from "./_encoder.ts";
import { GENERATION_BITS, KIND_BITS, LOSSY_KEY, ORDERED_KEY, type Origin, SEAL_LENGTH, VERSION } from "./_envelope.ts";
import type { Lens } from "./_lens.ts";
import { keepLessons } from "./_lessons.ts";
import type { Mirror } from "./_mirror.ts";
import { Plan } from "./_plan.ts";
import type { Changes } from "./_track.ts";

/** What all connections of one sender share. */
export class Source {
  declare readonly origin: Origin;
  declare readonly capture: Capture;
  readonly body: Body<Encoder> = new Body(new Encoder());
  tick = -1;
  /** How many captures have succeeded. */
  captures = 0;

  constructor(origin: Origin) {
    this.origin = origin;
    this.body.capture = this.capture = new Capture(origin.schema);
  }

  /** The coder's bytes as a packet, with its link byte and any seal still to be set. */
  packet(length: number): Uint8Array {
    const { coder } = this.body;
    const packet = coder.bytes.slice(0, length);
    packet[0] = VERSION;
    return packet;
  }
}

/** How a link's packets are made. */
export interface Terms {
  source: Source;
  lens: Lens;
  budget?: Budget;
}

/** The packets for one mirror. */
export class Stream {
  declare readonly terms: Terms;
  declare readonly mirror: Mirror;
  declare readonly plan: Plan;
  /** The number of the last packet. */
  seq = 0;

  constructor(terms: Terms, mirror: Mirror = terms.source.origin.newMirror()) {
    this.terms = terms;
    this.mirror = mirror;
    const { source, lens, budget } = terms;
    const watched = lens.leadsToRule.map((leads, id) => leads || !!budget?.leadsApart[id]);
    const apart = budget?.apart ?? mirror.schema.columns.map(() => false);
    this.plan = new Plan(source.capture, mirror, lens, apart, watched);
  }

  /** Makes the next packet, and notes its content in `changes`. Only a lossy link has a generation. */
  next(changes: Changes, generation?: number): Uint8Array {
    const { source, budget } = this.terms, { coder } = source.body;
    const isSealed = generation !== undefined || !this.mirror.commits;
    const limit = (budget?.maxBytes ?? 2 ** 30) - (isSealed ? SEAL_LENGTH : 0);
    changes.seq = this.seq + 1;
    changes.tick = source.tick;
    changes.frame = source.capture.frame;
    changes.isPartial = changes.isItemized = false;
    this.plan.prepare(changes.seq, changes.tick);
    const length = budget
      ? budget.fit(this.mirror.root, changes, limit, (cutoff) => this.#write(changes, generation, cutoff))
      : this.#write(changes, generation, limit);
    if (length > limit) throw new RangeError("Cannot encode a packet of over 1 GiB. Set maxBytes");
    this.seq++;
    keepLessons(changes, coder, this.mirror);
    const packet = source.packet(length + (isSealed ? SEAL_LENGTH : 0));
    budget?.sent(changes);
    return packet;
  }

  /** Returns the length, or Infinity if it is past `limit`. */
  #write(changes: Changes, generation: number | undefined, limit: number): number {
    const { mirror, terms: { source: { body, origin }, budget } } = this, { coder } = body;
    coder.start(!mirror.commits, limit);
    if (!mirror.commits) {
      coder.bits(KIND_BITS, generation === undefined ? ORDERED_KEY : LOSSY_KEY);
      coder.bits(32, origin.schema.type.fingerprint);
      coder.bits(32, origin.worldHash);
      if (generation !== undefined) coder.bits(GENERATION_BITS, generation);
    }
    body.apart = this.plan.apart;
    body.header(mirror, changes, generation !== undefined);
    try {
      if (changes.isItemized) budget!.itemize(body);
      else body.entity(mirror.root);
      return coder.flush();
    } catch (error) {
      if (error === REJECTED) return Infinity;
      throw error;
    }
  }
}
