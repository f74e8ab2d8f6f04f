import assert from "node:assert/strict";
import { test } from "node:test";
import { seeded } from "../../delta/_testing/random.ts";
import { RenderClock } from "../interpolation/mod.ts";

/** The clock's tick in each frame of 10 ms, for 20 ticks a second that arrive when `arrivalOf` says. */
function frames(arrivalOf, seconds) {
  const clock = new RenderClock({ tickRate: 20, delay: 150 });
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

test("time that goes back, and bad numbers, leave it as it was", () => {
  const clock = new RenderClock({ tickRate: 10 });
  assert.equal(clock.tickAt(0), -Infinity);
  clock.arrived(50, 1000);
  assert.equal(clock.tickAt(1000), 49);
  assert.equal(clock.tickAt(500), 49);
  assert.throws(() => clock.arrived(51), /nowMs to be a finite number, got undefined/);
  assert.throws(() => new RenderClock({ tickRate: 0 }), /tickRate to be a number above 0/);
  assert.equal(clock.tickAt(1050), 49.5);
});
