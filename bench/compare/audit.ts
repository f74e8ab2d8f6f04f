import type { Field, Trace, Value } from "../traces/trace.ts";

/** Throws unless `received` holds the entities of a tick, each within its fields' precision. */
export function audit(trace: Trace, tick: number, received: ReadonlyMap<number, Record<string, Value>>): void {
  const fail = (problem: string) => new Error(`Tick ${tick} arrived wrong: ${problem}`);
  const frame = trace.frames[tick];
  if (received.size !== frame.length) throw fail(`${received.size} entities, not ${frame.length}`);
  const fields = Object.entries(trace.fields);
  for (const sent of frame) {
    const entity = received.get(sent.id);
    if (!entity) throw fail(`entity ${sent.id} is missing`);
    for (const [key, field] of fields) {
      if (!isClose(field, sent[key], entity[key])) {
        throw fail(`${key} of ${sent.id} is ${entity[key]}, not ${sent[key]}`);
      }
    }
  }
}

function isClose({ type, precision }: Field, sent: Value, received: Value): boolean {
  if (type === "quat") {
    return angleBetween(sent as number[], received as number[]) <= (3.48 + 10 * precision) * precision;
  }
  if (type !== "float") return sent === received;
  return Math.abs(+sent - +received) <= precision / 2 + Math.abs(+sent) * 1e-15;
}

function angleBetween(a: number[], b: number[]): number {
  const [lengthA, lengthB] = [Math.hypot(...a), Math.hypot(...b)];
  const chord = (sign: number) => Math.hypot(...a.map((part, i) => part / lengthA - sign * b[i] / lengthB));
  return 4 * Math.asin(Math.min(chord(1), chord(-1)) / 2);
}
