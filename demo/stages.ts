import { meanSize, play } from "../bench/compare/codec.ts";
import { deltas, lossySnapshots, orderedSnapshots, wholeStates } from "../bench/compare/tickpack.ts";
import type { Entity, Trace, Value } from "../bench/traces/trace.ts";

export interface Stage {
  readonly name: string;
  readonly bytesPerTick: number;
  /** The stage that this one improves on. */
  readonly after?: Stage;
}

const encoder = new TextEncoder();

/** Numbers take 4 bytes, booleans 1, and strings their UTF-8 and a length. */
function rawSize(value: Value): number {
  if (typeof value === "string") return 1 + encoder.encode(value).length;
  return Array.isArray(value) ? 4 * value.length : typeof value === "number" ? 4 : 1;
}

/** Sends a trace through each stage of the pipeline and verifies what arrives. `packets` are the ordered snapshots. */
export function runStages(trace: Trace): { stages: Stage[]; packets: Uint8Array[] } {
  const keys = [...new Set(["id", ...Object.keys(trace.fields)])];
  const perTick = (size: (frame: readonly Entity[]) => number) =>
    trace.frames.reduce((sum, frame) => sum + size(frame), 0) / trace.frames.length;
  const jsonSize = perTick((frame) => encoder.encode(JSON.stringify(frame, keys)).length);
  const floatSize = perTick((frame) =>
    frame.flatMap((entity) => keys.map((key) => rawSize(entity[key]))).reduce((sum, size) => sum + size, 0)
  );
  const [whole, differences, packets, lossy] = [wholeStates, deltas, orderedSnapshots, lossySnapshots]
    .map((codec) => play(codec(trace)(), trace));

  const json = { name: "JSON", bytesPerTick: jsonSize };
  const floats = { name: "raw floats", bytesPerTick: floatSize, after: json };
  const quantized = { name: "quantized", bytesPerTick: meanSize(whole), after: floats };
  const delta = { name: "delta", bytesPerTick: meanSize(differences), after: quantized };
  const ordered = { name: "snapshot, ordered link", bytesPerTick: meanSize(packets), after: delta };
  // Deltas need a link that loses nothing, so the stage to beat here is the whole state.
  const withLoss = { name: "snapshot, 100 ms and 5% loss", bytesPerTick: meanSize(lossy), after: quantized };
  return { stages: [json, floats, quantized, delta, ordered, withLoss], packets };
}
