import { withRoom } from "./_arrays.ts";
import type { Coder } from "./_coder.ts";
import type { Mirror } from "./_mirror.ts";
import type { Changes } from "./_track.ts";

/** A packet with more symbols teaches a sample of them, which bounds the time and memory that it takes. */
const MAX_LESSONS = 512;
/** After each so many commits one more symbol is skipped for each that is learned, up to a limit. */
const THINNING = 600, MAX_THINNING = 2;

/** Keeps a sample of a packet's symbols: all of a small packet at first, and fewer once there is less to learn. */
export function keepLessons(changes: Changes, { steps, stepsEnd }: Coder, { commits }: Mirror): void {
  const stride = Math.max(Math.ceil(stepsEnd / (2 * MAX_LESSONS)), Math.min(1 + commits / THINNING | 0, MAX_THINNING));
  const kept = changes.lessons = withRoom(changes.lessons, stepsEnd / 2 / stride + 1 | 0);
  let count = 0;
  // The offset varies, or a stride that divides a row's width would teach some fields only.
  for (let at = commits % stride * 2; at < stepsEnd; at += stride * 2) kept[count++] = steps[at];
  changes.lessonCount = count;
}
