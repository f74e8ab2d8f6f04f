import { checkOptions } from "@tickpack/bitstream/options";
import { Arrivals, BREAK } from "./_arrivals.ts";
import { checkExtrapolate } from "./options.ts";

/** In this many milliseconds, the clock makes up about two thirds of an error. */
const SETTLING = 500;
/** It runs at most this many times as fast as the sender. */
const TOP_SPEED = 1.25;
/** The least delay in milliseconds, until so many packets have been measured. */
const FIRST_DELAY = 100, FIRST_PACKETS = 10;
/** The milliseconds on top of a measured delay. They cover the wait for the next frame. */
const MARGIN = 16;
/** No packet is overtaken by this many milliseconds of others. */
const REORDERING = 5000;

/** Options of {@link RenderClock}. */
export interface RenderClockOptions {
  /** The sender's ticks a second, as planned. The clock measures the real rate. */
  tickRate: number;
  /** How many milliseconds the clock runs behind the packets' usual arrival. By default, what jitter and loss call for. */
  delay?: number;
  /** How many ticks the clock may run past the newest. Give it the interpolator's `extrapolate`. The default is 0. */
  extrapolate?: number;
}

/** Tells which tick to draw. It follows the packets' arrival, and runs backward only when the sender starts over. */
export class RenderClock {
  readonly #arrivals: Arrivals;
  readonly #delay: number | undefined;
  readonly #extrapolate: number;
  /** The newest tick, and when it came. */
  #newest = -Infinity;
  #arrivedAt = -Infinity;
  /** The last answer, and the time that it was for. */
  #tick = -Infinity;
  #now = -Infinity;

  /** Starts with no packet seen. */
  constructor(options: RenderClockOptions) {
    checkOptions(options, ["tickRate", "delay", "extrapolate"], "new RenderClock");
    const { tickRate, delay, extrapolate = 0 } = options;
    check(tickRate, "tickRate", tickRate > 0, "a number above 0");
    if (delay !== undefined) check(delay, "delay", delay >= 0, "0 or more milliseconds");
    checkExtrapolate(extrapolate);
    this.#arrivals = new Arrivals(1000 / tickRate);
    this.#delay = delay;
    this.#extrapolate = extrapolate;
  }

  /** The delay that the clock aims for, in milliseconds. */
  get delay(): number {
    const { neededDelay, count } = this.#arrivals;
    return this.#delay ?? Math.max(neededDelay + MARGIN, count < FIRST_PACKETS ? FIRST_DELAY : 0);
  }

  /** Notes that the packet of `tick` came at `nowMs`. One that has been overtaken is ignored. */
  arrived(tick: number, nowMs: number): void {
    check(tick, "tick");
    check(nowMs, "nowMs");
    if (tick < 0 || tick === this.#newest) return;
    if (tick < this.#newest) {
      const hasRestarted = nowMs - this.#arrivedAt > BREAK ||
        (this.#newest - tick) * this.#arrivals.period > REORDERING;
      if (!hasRestarted) return;
      this.#arrivals.clear();
      this.#tick = this.#now = -Infinity;
    }
    this.#newest = tick;
    this.#arrivedAt = nowMs;
    this.#arrivals.add(tick, nowMs);
  }

  /** The fractional tick to draw at `nowMs`. Before the first packet it is -Infinity, which `sample` accepts. */
  tickAt(nowMs: number): number {
    check(nowMs, "nowMs");
    const { count, period, lateness } = this.#arrivals, elapsed = nowMs - this.#now;
    if (!count || elapsed <= 0) return this.#tick;
    const target = this.#newest + (nowMs - this.#arrivedAt + lateness - this.delay) / period;
    // In milliseconds, as it would be after running on at the sender's rate.
    const behind = (target - this.#tick) * period - elapsed;
    const gain = Math.min(behind * (1 - Math.exp(-elapsed / SETTLING)), (TOP_SPEED - 1) * elapsed);
    const tick = behind < BREAK ? this.#tick + (elapsed + gain) / period : target;
    this.#now = nowMs;
    return this.#tick = Math.max(this.#tick, Math.min(tick, this.#newest + this.#extrapolate));
  }
}

function check(value: number, name: string, isValid = true, expected = "a finite number"): void {
  if (!Number.isFinite(value) || !isValid) throw new RangeError(`Expected ${name} to be ${expected}, got ${value}`);
}
