/// <reference lib="dom" />
import { SnapshotEvents } from "@tickpack/snapshot/events";
import { TICK_RATE } from "../boat.ts";
import { draw, ripple } from "./draw.ts";
import { Meter } from "./meter.ts";
import { controls, settings, showFigures, showNotice } from "./panel.ts";
import { Replica } from "./replica.ts";
import { keepConnected } from "./socket.ts";
import { steerFrom } from "./steering.ts";

const replica = new Replica(), { receiver, interpolator, clock } = replica, meter = new Meter(receiver);
new SnapshotEvents(interpolator).onAdd("boats", ripple);

/** A WebSocket loses nothing, so the page plays the bad network itself, in both directions. */
function overBadNetwork(deliver: () => void): void {
  if (Math.random() * 100 >= controls.loss.valueAsNumber) setTimeout(deliver, controls.latency.valueAsNumber / 2);
}

const send = keepConnected({
  onOpen: () => replica.rejoin(),
  onNotice: showNotice,
  onPacket: (snapshot) =>
    overBadNetwork(() => {
      meter.add(snapshot);
      replica.receive(snapshot, performance.now());
    }),
});

setInterval(() => {
  replica.prediction.steer(steerFrom(replica.prediction.boat?.position), performance.now());
  const input = replica.input(settings());
  overBadNetwork(() => send(input));
}, 1000 / TICK_RATE);

setInterval(() => showFigures(meter.take(performance.now()), receiver.state, clock.delay), 1000);

requestAnimationFrame(function frame(now) {
  const tick = clock.tickAt(now), isSmooth = controls.interpolate.checked;
  const predicted = controls.predict.checked ? replica.prediction.boatAt(isSmooth ? now : Infinity) : undefined;
  draw(interpolator.sample(isSmooth ? tick : Math.floor(tick)), now, replica.ownKey, predicted);
  requestAnimationFrame(frame);
});
