import type { Display } from "./_display.ts";
import { type Mirror, resolve } from "./_mirror.ts";
import type { Changes, Track } from "./_track.ts";

let check = 0;

/**
 * Whether a complete packet can come from the sender of the one before it. That sender repeats every entity until the
 * baseline agrees with it. A restarted sender with the very same baseline would not, and would leave the entity wrong.
 */
export function followsOn(last: Changes, changes: Changes, mirror: Mirror, display: Display): boolean {
  check++;
  for (let i = 0; i < changes.count; i++) {
    const track = changes.tracks[i], isRemoval = changes.rows[i] < 0;
    const node = (isRemoval || track.row < 0) && display.find(track);
    if (node) node.claim = isRemoval ? -check : check;
    track.changedAt = isRemoval ? -check : check;
  }
  for (let i = 0; i < last.count; i++) {
    const track = resolve(last.tracks[i]), at = last.rows[i];
    if (at < 0 ? isCovered(track) : Math.abs(track.changedAt) === check || mirror.holds(track, last.frame, at)) {
      continue;
    }
    if (display.find(track)?.claim !== check && !isLeaving(track, display)) return false;
  }
  return true;
}

/** Whether the packet speaks of all that the baseline has in a track, as it must for one that the display has dropped. */
function isCovered({ row, changedAt, groups }: Track): boolean {
  if (row < 0 || changedAt === -check) return true;
  return changedAt === check && groups.every((group) => !group || group.known.every(isCovered));
}

function isLeaving(track: Track, display: Display): boolean {
  return display.find(track)?.claim === -check || !!track.group && isLeaving(track.group.owner, display);
}
