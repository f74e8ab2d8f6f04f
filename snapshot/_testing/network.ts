// A seeded network between one connection and its receiver.
import { below, type Random } from "../../delta/_testing/random.ts";

export interface Weather {
  loss: number;
  /** The chance that a burst of losses starts. */
  bursts: number;
  delay: number;
  jitter: number;
  duplicates: number;
  /** The chance that a message is held back for up to `lateBy` ticks. */
  late: number;
  lateBy: number;
}

export const CALM: Weather = { loss: 0, bursts: 0, delay: 0, jitter: 0, duplicates: 0, late: 0, lateBy: 0 };

export function randomWeather(random: Random): Weather {
  const sometimes = (most: number) => random() < 0.6 ? random() * most : 0;
  return {
    loss: sometimes(0.4),
    bursts: sometimes(0.03),
    delay: sometimes(22) | 0,
    jitter: sometimes(6) | 0,
    duplicates: sometimes(0.2),
    late: sometimes(0.1),
    lateBy: 60,
  };
}

/** One direction of a link. */
export class Wire {
  readonly #arrivals = new Map<number, Uint8Array[]>();
  #burst = 0;

  constructor(readonly random: Random, public weather: Weather) {}

  send(now: number, bytes: Uint8Array): void {
    const { random, weather: { loss, bursts, delay, jitter, duplicates, late, lateBy } } = this;
    if (random() < bursts) this.#burst = below(random, 40);
    if (this.#burst-- > 0 || random() < loss) return;
    do {
      const at = now + delay + below(random, jitter + 1) + (random() < late ? below(random, lateBy) : 0);
      this.#arrivals.set(at, [...this.#arrivals.get(at) ?? [], bytes]);
    } while (random() < duplicates);
  }

  take(now: number): Uint8Array[] {
    const arrived = this.#arrivals.get(now) ?? [];
    this.#arrivals.delete(now);
    return arrived;
  }
}
