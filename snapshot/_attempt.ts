import type { Body } from "./_body.ts";
import { REJECTED, START } from "./_coder.ts";
import type { Encoder } from "./_encoder.ts";
import type { Track } from "./_track.ts";

/** Writes one entity, giving up past `cutoff`, and takes it back if it ends past `limit`. Returns where it ended. */
export function attemptUnit(body: Body<Encoder>, track: Track, cutoff: number, limit: number): number {
  const { coder, changes } = body, { low, range, at, stepsEnd, end } = coder, { count, runsEnd } = changes;
  const carryAt = lastBelowFF(coder), carried = coder.bytes[carryAt];
  let reached = Infinity;
  coder.end = cutoff;
  try {
    body.unit(wayTo(track));
    coder.write();
    reached = coder.at;
  } catch (error) {
    if (error !== REJECTED) throw error;
  }
  coder.end = end;
  if (reached <= limit) return reached;
  Object.assign(coder, { low, range, at, stepsEnd, writtenTo: stepsEnd });
  coder.bytes.fill(0xff, carryAt, at)[carryAt] = carried;
  Object.assign(changes, { count, runsEnd });
  if (runsEnd) changes.runs[runsEnd - 1] = Math.min(changes.runs[runsEnd - 1], count);
  return reached;
}

/** The earliest byte that a carry can change. */
function lastBelowFF({ bytes, at }: Encoder): number {
  while (--at >= START && bytes[at] === 0xff);
  return at;
}

function wayTo(track: Track): Track[] {
  return track.group ? [...wayTo(track.group.owner), track] : [track];
}
