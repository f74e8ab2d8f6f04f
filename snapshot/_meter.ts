import { Body } from "./_body.ts";
import { Coder } from "./_coder.ts";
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
export class Meter extends Coder {
  /** The name of each account: one for each statistics column, then one for each again, for a map's spawns. */
  readonly accounts: string[];
  /** The bits of the last packet, by account. */
  readonly costs: Float64Array;
  /** The account that takes everything while a new entity is read, or 0. */
  spawning = 0;
  /** Whether the header column now tells the way to the entities of a partial packet. */
  isAddressing = false;
  #account = HEADER_COLUMN;
  #position = 0;

  constructor(readonly schema: Schema) {
    super(true);
    const names = schema.columns.map((name) => name || "(world)");
    this.accounts = [...names, ...names.map((name) => `${name} (spawns)`)];
    for (const { kind, column } of branchesOf(schema)) if (kind === "map") this.accounts[column] += " (bookkeeping)";
    this.accounts[ADDRESSES] = "(bookkeeping)";
    this.costs = new Float64Array(this.accounts.length);
  }

  /** A handover starts twice, and all before its second start is header. */
  override start(...packet: Parameters<Coder["start"]>): void {
    super.start(...packet);
    this.charge(HEADER_COLUMN);
    this.costs.fill(0);
    this.spawning = 0;
    this.isAddressing = false;
  }

  override symbol(key: number, symbol: number): number {
    const column = key / CONTEXTS | 0;
    this.charge(this.spawning || (this.isAddressing && column === HEADER_COLUMN ? ADDRESSES : column));
    return super.symbol(key, symbol);
  }

  /** Ends the present account's turn, and gives the next to `account`. */
  charge(account: number): void {
    const position = Math.round((this.at * 8 - Math.log2(this.range)) * GRAIN) / GRAIN;
    this.costs[this.#account] += position - this.#position;
    this.#position = position;
    this.#account = account;
  }
}

class MeteredBody extends Body {
  override entity(track: Track): void {
    const meter = this.coder as Meter, { spawning } = meter, branch = track.group?.branch;
    if (track.row < 0 && branch?.kind === "map") meter.spawning ||= meter.schema.columns.length + branch.column;
    super.entity(track);
    meter.spawning = spawning;
  }

  override unit(): boolean {
    (this.coder as Meter).isAddressing = true;
    return super.unit();
  }
}

/** Reads packets as a receiver does, through a meter, and builds no entities. */
export class MeteredInbox extends Inbox {
  override readonly body: Body;

  constructor(origin: Origin, readonly meter: Meter = new Meter(origin.schema)) {
    super(origin, meter);
    this.body = new MeteredBody(meter);
    for (const { id } of origin.schema.layouts) this.display.bare[id] = true;
  }
}
