import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { SnapshotEvents } from "@tickpack/snapshot/events";
import { Interpolator } from "@tickpack/snapshot/interpolation";
import { BandwidthReport } from "@tickpack/snapshot/report";
import { bench, do_not_optimize, group } from "mitata";
import { seededRandom } from "./traces/random.ts";

const Unit = t.object({ position: t.vec3({ step: 0.01 }), rotation: t.quaternion({ step: 0.001 }), health: t.int() });
const World = t.object({ units: t.map(t.int(), Unit) });

const TICKS = 100;

/** Each opens a client, which takes a packet and its tick. */
const CLIENTS: Record<string, () => (packet: Uint8Array, tick: number) => unknown> = {
  "receive alone": () => {
    const receiver = new SnapshotReceiver(World);
    return (packet) => receiver.receive(packet);
  },
  "receive, with events for entities and a field": () => {
    const receiver = new SnapshotReceiver(World), events = new SnapshotEvents(receiver);
    events.onChange("units", do_not_optimize);
    events.onChange("units.health", do_not_optimize);
    return (packet) => receiver.receive(packet);
  },
  "receive, with an interpolated sample": () => {
    const receiver = new SnapshotReceiver(World), interpolator = new Interpolator(receiver);
    return (packet, tick) => receiver.receive(packet) && interpolator.sample(tick - 5.5);
  },
  "bandwidth report": () => {
    const report = new BandwidthReport(World);
    return (packet) => report.add(packet);
  },
};

function record(count: number, moving: number): Uint8Array[] {
  const { between, chance } = seededRandom(1), sender = new SnapshotSender(World);
  const connection = sender.connect({ ordered: true });
  const units = Array.from({ length: count }, () => Unit.initial()), state = { units: new Map(units.entries()) };
  return Array.from({ length: TICKS + 1 }, (_, tick) => {
    for (const unit of units.slice(0, moving)) {
      unit.position.x += between(0.1, 0.2);
      Object.assign(unit.rotation, { y: Math.sin(tick / 20), w: Math.cos(tick / 20) });
      if (chance(0.05)) unit.health--;
    }
    sender.capture(state);
    return connection.encode();
  });
}

export function register(): void {
  for (const [count, moving] of [[100, 100], [10_000, 100], [10_000, 2000]]) {
    const packets = record(count, moving);
    group(`snapshot extras: ${TICKS} packets after the first, for ${count} entities of which ${moving} move`, () => {
      for (const [name, open] of Object.entries(CLIENTS)) {
        // mitata calls the function at index 0 for each sample's argument, outside the timing.
        bench(name, function* () {
          yield {
            0() {
              const client = open();
              client(packets[0], 0);
              return client;
            },
            bench(client: ReturnType<typeof open>) {
              for (let tick = 1; tick <= TICKS; tick++) client(packets[tick], tick);
            },
          };
        });
      }
    });
  }
}
