// The page's use of tickpack: snapshots in, a world to draw out.
import { SnapshotReceiver } from "@tickpack/snapshot";
import { Interpolator, RenderClock } from "@tickpack/snapshot/interpolation";
import { BandwidthReport } from "@tickpack/snapshot/report";
import { STEPS, type Stream, TICK_RATE, type World, worldType } from "../protocol.ts";

export class Replica {
  readonly receiver: SnapshotReceiver<World>;
  readonly report: BandwidthReport<World>;
  readonly #interpolator: Interpolator<World>;
  readonly #clock = new RenderClock({ tickRate: TICK_RATE, delay: 150 });

  constructor(readonly stream: Stream) {
    const type = worldType(STEPS[stream.precision]);
    this.receiver = new SnapshotReceiver(type);
    this.report = new BandwidthReport(type);
    this.#interpolator = new Interpolator(this.receiver);
  }

  receive(snapshot: Uint8Array, now: number): void {
    this.report.add(snapshot);
    if (this.receiver.receive(snapshot)) this.#clock.arrived(this.receiver.tick, now);
  }

  smoothWorld(now: number): World {
    return this.#interpolator.sample(this.#clock.tickAt(now));
  }

  /** The size of the same world as JSON, rounded alike. */
  jsonBytes(): number {
    return JSON.stringify(this.receiver.state, (_, value) => value instanceof Map ? Object.fromEntries(value) : value)
      .length;
  }
}
