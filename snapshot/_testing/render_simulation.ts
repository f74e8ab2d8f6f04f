// A sender, the seeded network, and a client that draws 60 frames a second. Run it to print the figures of the docs.
import * as t from "@tickpack/delta";
import { seeded } from "../../delta/_testing/random.ts";
import { Interpolator, RenderClock, type RenderClockOptions } from "../interpolation/mod.ts";
import { CALM, type Weather, Wire } from "./network.ts";
import { pair } from "./pair.ts";

const TICK_RATE = 20, FRAME = 1000 / 60, WARM_UP = 5000;

/** The network's times are in milliseconds. */
export interface Scene {
  weather?: Partial<Weather>;
  /** The server's real ticks a second at a time. */
  rate?(now: number): number;
  /** Whether what is sent at a time is lost. */
  isDown?(now: number): boolean;
  /** Whether the client draws nothing at a time, and whether it also takes no packets. */
  isHidden?(now: number): boolean;
  isSuspended?(now: number): boolean;
}

const during = (length: number, every: number) => (now: number) => now % every >= every - length;

export const SCENES: Record<string, Scene> = {
  "Steady": {},
  "Jitter of 80 ms": { weather: { jitter: 80 } },
  "Jitter of 30 ms, 5% loss": { weather: { jitter: 30, loss: 0.05 } },
  "Jitter of 30 ms, 25% loss": { weather: { jitter: 30, loss: 0.25 } },
  "Bursts: 200 ms lost every 3 s": { weather: { jitter: 30 }, isDown: during(200, 3000) },
  "Server 10% slow": { weather: { jitter: 30 }, rate: () => 18 },
  "Server 10% slow in spells of 15 s": {
    weather: { jitter: 30 },
    rate: (now) => during(15_000, 30_000)(now) ? 18 : 20,
  },
  "Tab hidden for 10 s in 25": { weather: { jitter: 30 }, isHidden: during(10_000, 25_000) },
  "Tab suspended for 10 s in 25": { weather: { jitter: 30 }, isSuspended: during(10_000, 25_000) },
};

/**
 * Draws a body that moves by one each tick, for a minute. Gives the share of frames in which it moved under a tenth of
 * its due, its top speed against the server's, and its mean and worst lag behind the server in milliseconds.
 */
export function simulate(scene: Scene, options: Partial<RenderClockOptions> = {}, seed = 1) {
  const { rate = () => TICK_RATE, isDown, isHidden, isSuspended } = scene, random = seeded(seed);
  const [down, up] = [0, 1].map(() => new Wire(random, { ...CALM, delay: 40, ...scene.weather }));
  const { encode, receiver, connection } = pair(t.float({ step: 0.01 }), {});
  const interpolator = new Interpolator(receiver, { extrapolate: options.extrapolate });
  const clock = new RenderClock({ tickRate: TICK_RATE, ...options });
  const speeds: number[] = [], lags: number[] = [], waiting: Uint8Array[] = [];
  let serverTick = 0, nextTick = 0, frame = 0, last = NaN;
  for (let now = 0; now < WARM_UP + 60_000; now++, serverTick += rate(now) / 1000) {
    if (serverTick >= nextTick - 1e-6) {
      const packet = encode(nextTick++);
      if (!isDown?.(now)) down.send(now, packet);
    }
    for (const ack of up.take(now)) connection.acknowledge(ack);
    waiting.push(...down.take(now));
    for (const packet of isSuspended?.(now) ? [] : waiting.splice(0)) {
      if (receiver.receive(packet)) clock.arrived(receiver.tick, now);
      up.send(now, receiver.ack());
    }
    if (now < frame * FRAME) continue;
    const time = frame++ * FRAME, isDrawn = !isHidden?.(now) && !isSuspended?.(now);
    const drawn = isDrawn ? interpolator.sample(clock.tickAt(time)) as number : NaN, period = 1000 / rate(now);
    if (now > WARM_UP && isDrawn) lags.push((serverTick - drawn) * period);
    if (now > WARM_UP && isDrawn && !Number.isNaN(last)) speeds.push((drawn - last) * period / FRAME);
    last = drawn;
  }
  return {
    frozen: speeds.filter((speed) => speed < 0.1).length / speeds.length,
    topSpeed: Math.max(...speeds),
    lag: lags.reduce((sum, lag) => sum + lag) / lags.length,
    worstLag: Math.max(...lags),
  };
}

if (import.meta.main) {
  for (const options of [{}, { delay: 100 }, { extrapolate: 2 }]) {
    console.log(options);
    for (const [name, scene] of Object.entries(SCENES)) {
      const { frozen, topSpeed, lag, worstLag } = simulate(scene, options);
      const figures = [`${(frozen * 100).toFixed(1)}%`, topSpeed.toFixed(2), Math.round(lag), Math.round(worstLag)];
      console.log(`| ${name} | ${figures.join(" | ")} |`);
    }
  }
}
