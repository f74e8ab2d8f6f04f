// Measures the packets that arrive. Lost ones count for neither tickpack nor JSON.
import type { SnapshotReceiver } from "@tickpack/snapshot";
import { SnapshotEvents } from "@tickpack/snapshot/events";
import { BandwidthReport } from "@tickpack/snapshot/report";
import { messages, type World } from "../protocol.ts";
import { PageWorld } from "./replica.ts";

export class Meter {
  readonly #report = new BandwidthReport(PageWorld, { messages });
  #sums = { packets: 0, bytes: 0, updates: 0, jsonBytes: 0 };
  #since = performance.now();

  /** JSON is charged only for the entities that a packet updates, so fish that wait do not flatter tickpack. */
  constructor(receiver: SnapshotReceiver<World, typeof messages>) {
    const events = new SnapshotEvents(receiver);
    const count = (entity: unknown, key: number) => {
      this.#sums.updates++;
      this.#sums.jsonBytes += `"${key}":${JSON.stringify(entity)},`.length;
    };
    for (const path of ["fish", "boats"] as const) {
      events.onAdd(path, count);
      events.onChange(path, count);
    }
  }

  add(snapshot: Uint8Array): void {
    this.#report.add(snapshot);
    this.#sums.packets++;
    this.#sums.bytes += snapshot.length;
  }

  /** The figures since the last call. Rates are in kbit/s, which is bits a millisecond. */
  take(now: number) {
    const { packets, bytes, updates, jsonBytes } = this.#sums, elapsed = now - this.#since;
    const packed = bytes * 8 / elapsed, json = jsonBytes * 8 / elapsed;
    const fields = this.#report.rows().map(({ path, share }) => ({ path, rate: share * packed }));
    this.#report.reset();
    this.#sums = { packets: 0, bytes: 0, updates: 0, jsonBytes: 0 };
    this.#since = now;
    return { packed, json, fields, packetBytes: bytes / (packets || 1), updated: updates / (packets || 1) };
  }
}

export type Figures = ReturnType<Meter["take"]>;
