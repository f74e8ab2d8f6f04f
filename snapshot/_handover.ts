import { type Coder, reject } from "./_coder.ts";
import type { Mirror } from "./_mirror.ts";
import { CONTEXTS, OTHER, Statistics } from "./_statistics.ts";
import type { Track } from "./_track.ts";

/** The statistics key for the length of the delta in a handover. */
export const INNER_LENGTH = CONTEXTS + OTHER + 23;

/** Takes a number of the mirror, and gives the one to put in its place. */
type Exchange = (value: number) => number;

/**
 * Passes all that a mirror has learned through `exchange`: everything but its entities' values. Two mirrors of an
 * ordered link that hold the same world code alike once one has the other's numbers.
 */
function exchangeLearning(mirror: Mirror, exchange: Exchange, isPupil: boolean): void {
  const { commits } = mirror;
  const exchangeTrack = (track: Track): void => {
    const age = commits - track.heardAt;
    const freshness = exchange(age < 3 ? 3 - age : 0);
    track.heardAt = mirror.commits - 3 + freshness;
    if (freshness) {
      track.history = exchange(track.history);
      const { states } = mirror.predictorOf(track.layout), end = track.row + track.layout.width;
      for (let at = track.row; at < end; at++) {
        states[at] = exchange(states[at] >> 12) << 12 | exchange(states[at] & 0xfff);
      }
      track.span = exchange(track.span);
      track.tick = mirror.tick - exchange(mirror.tick - track.tick);
    }
    if (isPupil && !freshness) track.history = 0;
    for (const group of track.groups) {
      if (!group) continue;
      if (isPupil) group.active.length = 0;
      for (const child of group.known) {
        exchangeTrack(child);
        if (isPupil && child.history) group.active.push(child);
      }
    }
  };
  mirror.completeAt = mirror.commits = exchange(commits);
  exchangeTrack(mirror.root);

  for (const layout of mirror.schema.layouts) {
    const predictor = mirror.predictorOf(layout);
    predictor.unobserved = exchange(predictor.unobserved);
    for (const array of [predictor.traits, predictor.partners.sums]) array.set(array.map(exchange));
  }

  if (isPupil) mirror.statistics = new Statistics(mirror.schema.columns.length);
  mirror.statistics.exchange(exchange, isPupil);
}

export function learningOf(mirror: Mirror): number[] {
  const numbers: number[] = [];
  let zeros = 0;
  exchangeLearning(mirror, (value) => {
    if (value) numbers.push(zeros, value);
    zeros = value ? 0 : zeros + 1;
    return value;
  }, false);
  return numbers;
}

/** `numbers` are pairs: a run of zeros, and the number after it. */
export function teach(mirror: Mirror, numbers: number[]): void {
  let at = 0, zeros = 0;
  exchangeLearning(mirror, () => {
    if (at === numbers.length || zeros++ < numbers[at]) return 0;
    zeros = 0;
    return numbers[(at += 2) - 1];
  }, true);
}

export function codeLearning(coder: Coder, numbers: number[]): number[] {
  const key = CONTEXTS + OTHER;
  const length = coder.count(key, numbers.length);
  if (length > coder.end * 16) reject();
  for (let i = 0, size = 0; i < length; i += 2) {
    if (i % 64 === 32) coder.adapt();
    numbers[i] = coder.count(key + 1 + size, numbers[i]);
    numbers[i + 1] = coder.integer(key + 12 + size, numbers[i + 1]);
    size = Math.min(32 - Math.clz32(Math.abs(numbers[i + 1])), 10);
  }
  return numbers;
}
