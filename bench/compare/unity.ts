// A size model of the snapshots of Unity's Netcode for Entities; it does not run Unity. Where a cost is uncertain it is
// left out: the header is a type and a tick, nothing is lost, and a string is an index into a table that is never sent.
import { defaultModel } from "@tickpack/huffman";
import type { Trace } from "../traces/trace.ts";
import { type Cell, type Column, columnsOf } from "./columns.ts";

const HEADER_BYTES = 5;

/** An entity as one snapshot held it. `mask` has a bit for each field that missed its prediction. */
interface Ghost {
  readonly cells: readonly number[];
  readonly mask: number[];
}

/** The cost of a packed integer delta. */
function deltaBits(baseline: number, value: number): number {
  const difference = baseline - value | 0;
  return defaultModel.sizeInBits((difference < 0 ? ~difference * 2 + 1 : difference * 2) >>> 0);
}

/** Extrapolates from three snapshots, newest first, if that would have beaten standing still the last time. */
function predict(history: readonly Ghost[], column: number, age: number): number {
  const newest = history[0].cells[column], middle = history[1].cells[column], oldest = history[2].cells[column];
  const velocity = newest - middle, formerVelocity = middle - oldest;
  return Math.abs(velocity - formerVelocity) < Math.abs(velocity) ? newest + velocity * age : newest;
}

/** Fills in a ghost's mask, and returns the cost of the mask and of the fields that it names. */
function ghostBits(columns: readonly Column[], { cells, mask }: Ghost, history: readonly Ghost[], age: number): number {
  const costs = columns.map(({ type, field }, column) => {
    const extrapolates = history.length === 3 && type !== "bool" && type !== "string";
    const predicted = extrapolates ? predict(history, column, age) : history[0]?.cells[column] ?? 0;
    if (predicted !== cells[column]) mask[field >> 5] |= 1 << field;
    return type === "bool" ? 1 : deltaBits(predicted, cells[column]);
  });
  let bits = mask.reduce((sum, word, i) => sum + deltaBits(history[0]?.mask[i] ?? 0, word), 0);
  columns.forEach(({ field }, column) => bits += mask[field >> 5] >> field & 1 ? costs[column] : 0);
  return bits;
}

/** Dynamic ghosts are always sent, and predicted. Static ones are sent only if they changed, and are not predicted. */
function totalBytes(trace: Trace, columns: readonly Column[], age: number, mode: "dynamic" | "static"): number {
  const strings = new Map<Cell, number>();
  const toInteger = (cell: Cell) =>
    typeof cell === "string" ? strings.get(cell) ?? strings.set(cell, strings.size).get(cell)! : Number(cell) | 0;
  const emptyMask = Array.from({ length: Math.ceil(Object.keys(trace.fields).length / 32) }, () => 0);
  const snapshots: Map<number, Ghost>[] = [];
  let bytes = 0;
  trace.frames.forEach((frame, tick) => {
    const snapshot = snapshots[tick] = new Map();
    const acknowledged = (mode === "dynamic" ? [0, 1, 2] : [0]).map((older) => snapshots[tick - age - older]);
    let bits = 0, expectedId = 0;
    for (const entity of frame.toSorted((a, b) => a.id - b.id)) {
      const ghost: Ghost = { cells: columns.map(({ read }) => toInteger(read(entity))), mask: emptyMask.slice() };
      snapshot.set(entity.id, ghost);
      const history: Ghost[] = [];
      for (let old; (old = acknowledged[history.length]?.get(entity.id));) history.push(old);
      const cost = ghostBits(columns, ghost, history, age);
      if (mode === "static" && history.length > 0 && !ghost.mask.some(Boolean)) continue;
      bits += deltaBits(expectedId, entity.id) + cost;
      expectedId = entity.id + 1;
    }
    snapshots[tick - age - 2]?.clear();
    for (const id of acknowledged[0]?.keys() ?? []) bits += snapshot.has(id) ? 0 : deltaBits(0, id);
    bytes += HEADER_BYTES + Math.ceil(bits / 8);
  });
  return bytes;
}

/** Bytes per tick in the better of Unity's two modes, when the newest baseline is `age` ticks old. */
export function unityBytesPerTick(trace: Trace, age: number): number {
  const columns = columnsOf(trace);
  const best = Math.min(totalBytes(trace, columns, age, "dynamic"), totalBytes(trace, columns, age, "static"));
  return best / trace.frames.length;
}
