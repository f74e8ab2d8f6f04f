/** Arrivals count for this many milliseconds, but there are at least and at most so many. */
const MEMORY = 8000, FEWEST = 16, MOST = 256;
/** The usual arrival is that of this many last packets, so it follows a change of latency soon. */
const RECENT = 32;
/** The rate is measured once the arrivals span this many milliseconds. */
const RATE_SPAN = 1500;
/** A packet that is off by more milliseconds comes after a break, such as a pause of the server. */
export const BREAK = 500;

interface Arrival {
  tick: number;
  time: number;
  /** The delay that it called for when it came. */
  need: number;
}

/** When the recent packets came, and what that says of the sender's rate and of the link. */
export class Arrivals {
  /** The milliseconds from one tick to the next, as measured. */
  period: number;
  /** How many milliseconds after its usual time the newest packet came. */
  lateness = 0;
  /** How far behind the usual arrival a clock had to run, so as not to wait for a packet. One bad wait is let pass. */
  neededDelay = 0;
  #packets: Arrival[] = [];

  constructor(period: number) {
    this.period = period;
  }

  get count(): number {
    return this.#packets.length;
  }

  clear(): void {
    this.#packets = [];
  }

  /** Takes ticks that rise. */
  add(tick: number, time: number): void {
    const packets = this.#packets;
    const expectedAfter = (last: Arrival) => (tick - last.tick) * this.period;
    // Of packets that were held up and come in a bunch, only the last tells the time.
    let last = packets.at(-1);
    if (last && time - last.time < expectedAfter(last) / 4) packets.pop();
    last = packets.at(-1);
    if (last && Math.abs(time - last.time - expectedAfter(last)) > BREAK) packets.length = 0;
    packets.push({ tick, time, need: Infinity });
    while (packets.length > MOST || packets.length > FEWEST && time - packets[0].time > MEMORY) packets.shift();
    if (packets.length > 2 && time - packets[0].time >= RATE_SPAN) this.#measurePeriod();
    this.#measureDelay(tick, time);
  }

  /** Pairs that lie a fifth of the memory apart are far enough for jitter, and few straddle a change of latency. */
  #measurePeriod(): void {
    const packets = this.#packets, apart = Math.min(Math.ceil(packets.length / 2), Math.ceil(MEMORY / 5 / this.period));
    const periods = packets.slice(apart).map(({ tick, time }, i) =>
      (time - packets[i].time) / (tick - packets[i].tick)
    );
    const period = medianOf(periods);
    if (period > 0) this.period = period;
  }

  #measureDelay(newest: number, now: number): void {
    const packets = this.#packets, lagOf = (time: number, tick: number) => time - now - (tick - newest) * this.period;
    const recent = packets.slice(-RECENT);
    const usual = recent.reduce((sum, { time, tick }) => sum + lagOf(time, tick), 0) / recent.length;
    const needs = packets.slice(1).map((packet, i) => {
      // The picture needs a packet from the moment that it passes the tick of the one before.
      const need = lagOf(packet.time, packets[i].tick) - usual;
      if (packet.tick === newest) packet.need = need;
      // A packet that seems late by today's latency and rate only, or by those of its day only, was not.
      return Math.min(need, packet.need);
    });
    this.lateness = -usual;
    this.neededDelay = needs.length < 2 ? 0 : Math.min(sorted(needs).at(-2)!, medianOf(needs) + BREAK);
  }
}

function medianOf(numbers: number[]): number {
  return sorted(numbers)[numbers.length >> 1];
}

function sorted(numbers: number[]): Float64Array {
  return new Float64Array(numbers).sort();
}
