/// <reference lib="dom" />
import { Input, TICK_RATE, Update } from "../protocol.ts";
import { draw } from "./draw.ts";
import { controls, showBandwidth, showFields, showStatus } from "./panel.ts";
import { Replica } from "./replica.ts";
import { steerFrom } from "./steering.ts";

const openStream = (id: number) =>
  new Replica({ id, precision: controls.precision.valueAsNumber, budget: controls.budget.valueAsNumber });

// The old stream stays on the screen until the new one has begun.
let wanted = openStream(0), shown = wanted, ownBoat = -1;
for (const slider of [controls.precision, controls.budget]) {
  slider.addEventListener("change", () => wanted = openStream(wanted.stream.id + 1));
}

/** A WebSocket loses nothing, so the page plays the bad network itself, in both directions. */
function overBadNetwork(deliver: () => void): void {
  if (Math.random() * 100 >= controls.loss.valueAsNumber) setTimeout(deliver, controls.latency.valueAsNumber / 2);
}

const socket = new WebSocket(`ws://${location.host}`);
socket.binaryType = "arraybuffer";
socket.onopen = () => showStatus("Live");
socket.onclose = () => showStatus("Disconnected. Reload to try again.");

let bytes = 0, packets = 0;
socket.onmessage = ({ data }) => {
  bytes += data.byteLength;
  packets++;
  overBadNetwork(() => {
    const update = Update.decode(data);
    if (update?.stream === wanted.stream.id) shown = wanted;
    if (update?.stream !== shown.stream.id) return;
    ownBoat = update.boat;
    shown.receive(update.snapshot, performance.now());
  });
};

setInterval(() => {
  const steer = steerFrom(shown.receiver.state.boats.get(ownBoat)?.position);
  const input = Input.encode({ stream: wanted.stream, ack: wanted.receiver.ack(), steer });
  overBadNetwork(() => socket.readyState === WebSocket.OPEN && socket.send(input));
}, 1000 / TICK_RATE);

setInterval(() => {
  if (!shown.report.ticks || !packets) return;
  showBandwidth(bytes / packets, shown.jsonBytes(), shown.receiver.state);
  showFields(shown.report.rows());
  shown.report.reset();
  bytes = packets = 0;
}, 500);

requestAnimationFrame(function frame(now) {
  draw(controls.interpolate.checked ? shown.smoothWorld(now) : shown.receiver.state, ownBoat, now);
  requestAnimationFrame(frame);
});
