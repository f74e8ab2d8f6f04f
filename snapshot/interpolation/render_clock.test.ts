import assert from "node:assert/strict";
import { test } from "node:test";
import { seeded } from "../../delta/_testing/random.ts";
import { SCENES, simulate } from "../_testing/render_simulation.ts";
import { RenderClock } from "../interpolation/mod.ts";

/** The clock's tick in each frame of 10 ms, for 20 ticks a second that arrive when `arrivalOf` says. */
function frames(arrivalOf, seconds, options = { delay: 150 }) {
  const clock = new RenderClock({ tickRate: 20, ...options });
  const arrivals = Array.from({ length: seconds * 21 }, (_, tick) => [tick, arrivalOf(tick)]);
  arrivals.sort((a, b) => b[1] - a[1]);
  return Array.from({ length: seconds * 100 }, (_, frame) => {
    while (arrivals.at(-1)?.[1] <= frame * 10) clock.arrived(...arrivals.pop());
    return clock.tickAt(frame * 10);
  });
}

test("the clock runs its delay behind steady packets", () => {
  assert.ok(Math.abs(frames((tick) => tick * 50 + 30, 2)[118] - 20) < 1e-9);
});

test("jitter and drift change its speed by a few percent at most", () => {
  for (const period of [49.5, 50, 50.5]) {
    const random = seeded(1), ticks = frames((tick) => tick * period + random() * 80, 120);
    for (let i = 300; i < ticks.length; i++) assert.ok(Math.abs((ticks[i] - ticks[i - 1]) / 0.2 - 1) < 0.04);
    assert.ok(Math.abs(ticks.at(-1) - (119_990 - 40 - 150) / period) < 0.8);
  }
});

test("it waits out a pause at the newest tick, and then has its delay again", () => {
  const ticks = frames((tick) => tick * 50 + (tick > 40 ? 5000 : 0), 12);
  assert.equal(ticks[600], 40);
  assert.ok(ticks.every((tick, i) => !i || tick >= ticks[i - 1]));
  assert.ok(Math.abs(ticks[1100] - 117) < 0.01);
});

test("it jumps over an outage", () => {
  const ticks = frames((tick) => tick > 40 && tick < 140 ? Infinity : tick * 50, 8);
  assert.ok(Math.abs(ticks[701] - 137.2) < 1e-9);
});

test("it follows a sender far from its planned rate", () => {
  for (const period of [48, 55, 100]) {
    const ticks = frames((tick) => tick * period, 20);
    assert.ok(Math.abs(ticks[1900] - (19_000 - 150) / period) < 0.01, `${period}`);
  }
});

test("it starts over with the sender, and not for a packet that was overtaken", () => {
  for (const [first, pause] of [[5000, 0], [0, 0], [0, 2000]]) {
    const clock = new RenderClock({ tickRate: 20, delay: 100 });
    for (let i = 0; i < 40; i++) clock.arrived(first + i, i * 50), clock.tickAt(i * 50);
    clock.arrived(first + 36, 1960);
    assert.equal(clock.tickAt(1975), first + 37.5);
    for (let i = 0; i < 12; i++) clock.arrived(i, 2000 + pause + i * 50);
    assert.equal(clock.tickAt(2550 + pause), 9);
  }
});

test("the delay follows the interval between packets, and one stall or a new latency does not raise it", () => {
  const lagAt = (second, arrivalOf) => second * 1000 - frames(arrivalOf, second + 1, {})[second * 100] * 50;
  assert.equal(Math.round(lagAt(10, (tick) => tick * 50)), 66);
  assert.equal(Math.round(lagAt(10, (tick) => tick % 3 ? Infinity : tick * 50)), 166);
  assert.ok(lagAt(15, (tick) => tick > 200 && tick < 208 ? 10_400 : tick * 50) < 80);
  assert.ok(Math.abs(lagAt(16, (tick) => tick * 50 + (tick > 200 ? 200 : 0)) - 266) < 30);
  assert.ok(lagAt(16, (tick) => tick * 50 + (tick > 200 ? 0 : 200)) < 96);
});

test("it runs past the newest tick by no more than it may extrapolate", () => {
  const ticks = frames((tick) => tick > 40 ? Infinity : tick * 50, 4, { delay: 50, extrapolate: 2.5 });
  assert.deepEqual([ticks[210].toFixed(6), ticks[399]], ["41.000000", 42.5]);
});

const LAG_LIMITS = [110, 200, 210, 270, 330, 150, 190, 150, 150];
Object.entries(SCENES).forEach(([name, scene], i) =>
  test(`on the seeded network, the picture hardly freezes, races or lags: ${name}`, () => {
    const { frozen, topSpeed, lag } = simulate(scene);
    assert.ok(frozen < 0.006 && topSpeed < 1.26 && lag < LAG_LIMITS[i], JSON.stringify({ frozen, topSpeed, lag }));
  })
);

test("extrapolation hides the losses that a short delay shows", () => {
  const scene = SCENES["Jitter of 30 ms, 25% loss"];
  assert.ok(simulate(scene, { delay: 100 }).frozen > 0.02);
  assert.ok(simulate(scene, { delay: 100, extrapolate: 3 }).frozen < 0.002);
});

test("time that goes back, and bad numbers, leave it as it was", () => {
  const clock = new RenderClock({ tickRate: 10 });
  assert.equal(clock.tickAt(0), -Infinity);
  clock.arrived(50, 1000);
  assert.equal(clock.tickAt(1000), 49);
  assert.equal(clock.tickAt(500), 49);
  assert.throws(() => clock.arrived(51), /nowMs to be a finite number, got undefined/);
  assert.throws(() => new RenderClock({ tickRate: 0 }), /tickRate to be a number above 0/);
  assert.throws(() => new RenderClock({ tickRate: 10, dealy: 5 }), /dealy/);
  assert.throws(() => new RenderClock({ tickRate: 10, extrapolate: -1 }), /Cannot extrapolate by -1/);
  assert.equal(clock.tickAt(1050), 49.5);
});
