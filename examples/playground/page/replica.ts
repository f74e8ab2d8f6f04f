// The page's use of tickpack: snapshots in, a world to draw and inputs out.
import { SnapshotReceiver } from "@tickpack/snapshot";
import { SnapshotEvents } from "@tickpack/snapshot/events";
import { Interpolator, RenderClock } from "@tickpack/snapshot/interpolation";
import { TICK_RATE } from "../boat.ts";
import { Input, messages, type Settings, worldType } from "../protocol.ts";
import { Prediction } from "./prediction.ts";

/** A receiver also reads senders of any other precision, and its fish keep their objects meanwhile. */
export const PageWorld = worldType(0.02);
const extrapolate = 2;

export class Replica {
  readonly receiver = new SnapshotReceiver(PageWorld, { messages });
  readonly clock = new RenderClock({ tickRate: TICK_RATE, extrapolate });
  // A newcomer may get the key of a boat that has just left from somewhere else.
  readonly interpolator = new Interpolator(this.receiver, {
    blend: ["fish.fear"],
    teleport: { "boats.position": 4 },
    extrapolate,
  });
  readonly prediction = new Prediction();
  ownKey: number | undefined;
  #inputs = 0;

  constructor() {
    new SnapshotEvents(this.receiver).onMessage("welcome", (key) => this.ownKey = key);
  }

  /** A new socket brings a new boat. The receiver, the interpolator and the clock go on by themselves. */
  rejoin(): void {
    this.ownKey = undefined;
    this.prediction.forget();
  }

  receive(snapshot: Uint8Array, now: number): boolean {
    if (!this.receiver.receive(snapshot)) return false;
    this.clock.arrived(this.receiver.tick, now);
    const boat = this.receiver.state.boats.get(this.ownKey!);
    if (boat) this.prediction.correct(boat);
    return true;
  }

  input(settings: Settings): Uint8Array {
    const { steers, firstSteer } = this.prediction;
    return Input.encode({ number: this.#inputs++, settings, ack: this.receiver.ack(), steers, firstSteer });
  }
}
