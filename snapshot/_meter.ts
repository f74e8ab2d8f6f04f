import { Body } from "./_body.ts";
import { Decoder } from "./_decoder.ts";
import type { Origin } from "./_envelope.ts";
import { Inbox } from "./_inbox.ts";
import { branchesOf, HEADER_COLUMN, type Schema } from "./_layout.ts";
import { CONTEXTS } from "./_statistics.ts";
import type { Track } from "./_track.ts";

/** Costs are whole multiples of 1 / GRAIN bits, so their sums are exact. */
const GRAIN = 1024;

/** An account whose column belongs to no field. */
const ADDRESSES = 0;

/** A reader that notes what each part of a packet costs. Raw bits count with the symbol before them. */
export class Meter extends Decoder {
  /** The name of each account: one for each statistics column, then one for each again, for a map's spawns. */
  readonly accounts: string[];
  /** The bits of the last packet, by account. */
  readonly costs: Float64Array;
  /** The account that takes everything while a new entity is read, or 0. */
  spawning = 0;
  /** Whether the header column now tells the way to the entities of a partial packet. */
  isAddressing = false;
  #account = HEADER_COLUMN;
  #chargedTo = 0;

  constructor(readonly schema: Schema) {
    super();
    const names = schema.columns.map((name) => name || "(world)");
    this.accounts = [...names, ...names.map((name) => `${name} (spawns)`)];
    for (const { kind, column } of branchesOf(schema)) if (kind === "map") this.accounts[column] += " (bookkeeping)";
    this.accounts[ADDRESSES] = "(bookkeeping)";
    this.costs = new Float64Array(this.accounts.length);
  }

  /** A handover starts twice, and all before its second start is header. */
  override start(...packet: Parameters<Decoder["start"]>): void {
    super.start(...packet);
    this.costs.fill(0);
    this.spawning = this.#chargedTo = 0;
    this.isAddressing = false;
    this.#account = HEADER_COLUMN;
  }

  override adapt(): void {
    this.charge();
    super.adapt();
  }

  /** Books the steps that have been read since the last call. */
  charge(): void {
    for (const { steps, statistics } = this; this.#chargedTo < this.stepsEnd; this.#chargedTo += 2) {
      const step = steps[this.#chargedTo], column = (step >> 5) / CONTEXTS | 0;
      if (column) this.#account = this.spawning || (this.isAddressing && column === HEADER_COLUMN ? ADDRESSES : column);
      const bits = steps[this.#chargedTo + 1] - Math.log2(statistics.chanceOf(step));
      this.costs[this.#account] += Math.round(bits * GRAIN) / GRAIN;
    }
  }

  override expectEnd(): void {
    this.charge();
    super.expectEnd();
  }
}

class MeteredBody extends Body<Meter> {
  override entity(track: Track): void {
    const meter = this.coder, { spawning } = meter, branch = track.group?.branch;
    meter.charge();
    if (track.row < 0 && branch?.kind === "map") meter.spawning ||= meter.schema.columns.length + branch.column;
    super.entity(track);
    meter.charge();
    meter.spawning = spawning;
  }

  override unit(): boolean {
    this.coder.charge();
    this.coder.isAddressing = true;
    return super.unit();
  }
}

/** Reads packets as a receiver does, through a meter, and builds no entities. */
export class MeteredInbox extends Inbox {
  override readonly body: Body<Decoder>;

  constructor(origin: Origin, readonly meter: Meter = new Meter(origin.schema)) {
    super(origin, meter);
    this.body = new MeteredBody(meter);
    for (const { id } of origin.schema.layouts) this.display.bare[id] = true;
  }
}
