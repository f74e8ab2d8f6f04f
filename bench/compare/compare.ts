import { measure } from "mitata";
import { formatTable } from "../_table.ts";
import { describe, type Trace } from "../traces/trace.ts";
import { type Codec, type Link, meanSize, play } from "./codec.ts";
import { meanDeflatedSize } from "./deflate.ts";
import { bitecs, colyseus, msgpackr } from "./peers.ts";
import { deltas, lossySnapshots, orderedSnapshots, roundTripTicks } from "./tickpack.ts";
import { unityBytesPerTick } from "./unity.ts";

/** Bytes, then microseconds to encode and to decode, each per tick. Some contenders have only a size. */
type Figures = readonly number[];

const CONTENDERS: Record<string, (trace: Trace) => Figures | Promise<Figures>> = {
  "tickpack snapshot, ordered": (trace) => sizeAndSpeed(orderedSnapshots, trace),
  "tickpack snapshot, 100 ms, 5% loss": (trace) => [meanSize(play(lossySnapshots(trace)(), trace))],
  "tickpack delta": (trace) => sizeAndSpeed(deltas, trace),
  "Unity size model, ordered": (trace) => [unityBytesPerTick(trace, 1)],
  "Unity size model, 100 ms": (trace) => [unityBytesPerTick(trace, roundTripTicks(trace))],
  "Colyseus Schema": (trace) => sizeAndSpeed(colyseus, trace),
  "Colyseus Schema with deflate": async (trace) => [await meanDeflatedSize(play(colyseus(trace)(), trace))],
  "bitECS": (trace) => sizeAndSpeed(bitecs, trace),
  "msgpackr, whole state": (trace) => sizeAndSpeed(msgpackr, trace),
};

async function sizeAndSpeed(codec: Codec, trace: Trace): Promise<Figures> {
  const open = codec(trace);
  const packets = play(open(), trace);
  async function microsecondsPerTick(work: (link: Link, tick: number) => void): Promise<number> {
    // mitata calls the function at index 0 for each sample's argument, outside the timing.
    const { p50 } = await measure(function* () {
      yield { 0: open, bench: (link: Link) => packets.forEach((_, tick) => work(link, tick)) };
    }, { min_cpu_time: 2e8, min_samples: 7, batch_threshold: 0 });
    return p50 / 1000 / packets.length;
  }
  return [
    meanSize(packets),
    await microsecondsPerTick((link, tick) => link.encode(tick)),
    await microsecondsPerTick((link, tick) => link.decode(packets[tick])),
  ];
}

function print(title: string, results: readonly Figures[]): void {
  const rows = Object.keys(CONTENDERS).map((
    name,
    i,
  ) => [name, ...[0, 1, 2].map((j) => results[i][j]?.toFixed(1) ?? "")]);
  console.log(`${title}\n\n${formatTable(["Per tick", "Bytes", "Encode, µs", "Decode, µs"], rows)}\n`);
}

/** Prints a table of sizes and speeds for each trace, and one of their geometric means. */
export async function compare(traces: readonly Trace[]): Promise<void> {
  const tables: Figures[][] = [];
  for (const trace of traces) {
    const results = [];
    for (const contender of Object.values(CONTENDERS)) results.push(await contender(trace));
    print(describe(trace), results);
    tables.push(results);
  }
  if (traces.length < 2) return;
  const mean = (i: number, j: number) =>
    tables.reduce((product, table) => product * table[i][j] ** (1 / tables.length), 1);
  print("Geometric means", tables[0].map((figures, i) => figures.map((_, j) => mean(i, j))));
}
