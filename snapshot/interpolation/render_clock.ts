/** The share of the estimate that a new packet takes, once enough have come. */
const SMOOTHING = 1 / 32;
/** In this many milliseconds, the clock makes up about two thirds of an error. */
const SETTLING = 500;
/** An error of more milliseconds is a break, such as a hidden tab, and is not smoothed. */
const BREAK = 500;

/** Options of {@link RenderClock}. */
export interface RenderClockOptions {
  /** The sender's ticks a second. */
  tickRate: number;
  /** How many milliseconds the clock runs behind the packets' usual arrival. The default is 100. */
  delay?: number;
}

/** Tells which tick to draw. It follows the packets' mean arrival, never runs backward and never passes the newest. */
export class RenderClock {
  readonly #ticksPerMs: number;
  readonly #delay: number;
  /** The mean of how long after its tick a packet arrives, by the caller's clock, and the packets in that mean. */
  #lag = 0;
  #count = 0;
  #newest = -Infinity;
  #tick = -Infinity;
  #now = -Infinity;

  /** One clock serves one sender. If its ticks start over, make a new clock. */
  constructor({ tickRate, delay = 100 }: RenderClockOptions) {
    check(tickRate, "tickRate", tickRate > 0, "a number above 0");
    check(delay, "delay", delay >= 0, "0 or more milliseconds");
    this.#ticksPerMs = tickRate / 1000;
    this.#delay = delay;
  }

  /** Notes that the packet of `tick` came at `nowMs`. A tick that is not the newest is ignored. */
  arrived(tick: number, nowMs: number): void {
    check(tick, "tick");
    check(nowMs, "nowMs");
    if (tick <= this.#newest || tick < 0) return;
    this.#newest = tick;
    const error = nowMs - tick / this.#ticksPerMs - this.#lag;
    if (Math.abs(error) > BREAK) this.#count = 0;
    this.#lag += error * Math.max(SMOOTHING, 1 / ++this.#count);
  }

  /** The fractional tick to draw at `nowMs`. Before the first packet it is -Infinity, which `sample` accepts. */
  tickAt(nowMs: number): number {
    check(nowMs, "nowMs");
    if (!this.#count || nowMs <= this.#now) return this.#tick;
    const elapsed = nowMs - this.#now, target = (nowMs - this.#lag - this.#delay) * this.#ticksPerMs;
    const behind = target - this.#tick - elapsed * this.#ticksPerMs;
    const tick = behind < BREAK * this.#ticksPerMs ? target - behind * Math.exp(-elapsed / SETTLING) : target;
    this.#now = nowMs;
    return this.#tick = Math.max(this.#tick, Math.min(tick, this.#newest));
  }
}

function check(value: number, name: string, isValid = true, expected = "a finite number"): void {
  if (!Number.isFinite(value) || !isValid) throw new RangeError(`Expected ${name} to be ${expected}, got ${value}`);
}
