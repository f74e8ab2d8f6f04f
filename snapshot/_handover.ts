import { withRoom } from "./_arrays.ts";
import { type Coder, reject } from "./_coder.ts";
import type { Mirror } from "./_mirror.ts";
import { CONTEXTS, FIRST_LEARNED, OTHER, Statistics, STEP, TABLE, TOTAL } from "./_statistics.ts";
import type { Track } from "./_track.ts";

/** Takes a number of the mirror, and gives the one to put in its place. */
type Exchange = (value: number) => number;

/**
 * Passes all that a mirror has learned through `exchange`: everything but its entities' values. Two mirrors of an
 * ordered link that hold the same world code alike once one has the other's numbers.
 */
export function exchangeLearning(mirror: Mirror, exchange: Exchange): void {
  const all = (array: Int32Array | Uint16Array, from = 0, to = array.length): void => {
    for (let i = from; i < to; i++) array[i] = exchange(array[i]);
  };
  const { statistics, commits } = mirror;
  const exchangeTrack = (track: Track): void => {
    const age = commits - track.heardAt;
    const freshness = exchange(track.history && age < 3 ? 3 - age : 0);
    track.heardAt = mirror.commits - 3 + freshness;
    if (freshness) {
      track.history = exchange(track.history);
      const { states, values } = mirror.predictorOf(track.layout), end = track.row + track.layout.width;
      for (let at = track.row; at < end; at++) {
        states[at] = exchange(states[at] >> 12) << 12 | exchange(states[at] & 0xfff);
      }
      states[end] = exchange(states[end]);
      values[end] = mirror.tick - exchange(mirror.tick - values[end]);
    }
    for (const group of track.groups) group?.known.forEach(exchangeTrack);
  };
  mirror.completeAt = mirror.commits = exchange(commits);
  exchangeTrack(mirror.root);

  for (const layout of mirror.schema.layouts) {
    const predictor = mirror.predictorOf(layout);
    predictor.updates = exchange(predictor.updates);
    for (const array of [predictor.successors, predictor.partners.links, predictor.partners.sums]) all(array);
  }

  statistics.borrowed = exchange(statistics.borrowed);
  statistics.end = exchange(statistics.end);
  if (statistics.end > 0xffff * TABLE) reject();
  all(statistics.index);
  const counts = statistics.counts = withRoom(statistics.counts, statistics.end);
  for (let table = FIRST_LEARNED; table < statistics.end; table += TABLE) {
    let total = 0;
    for (let at = table; at < table + TOTAL; at++) total += counts[at] = 1 + STEP * exchange(counts[at] / STEP | 0);
    counts[table + TOTAL] = total;
  }
}

export function learningOf(mirror: Mirror): number[] {
  const numbers: number[] = [];
  let zeros = 0;
  exchangeLearning(mirror, (value) => {
    if (value) numbers.push(zeros, value);
    zeros = value ? 0 : zeros + 1;
    return value;
  });
  return numbers;
}

/** `numbers` are pairs: a run of zeros, and the number after it. */
export function teach(mirror: Mirror, numbers: number[]): void {
  let at = 0, zeros = 0;
  exchangeLearning(mirror, () => {
    if (at === numbers.length || zeros++ < numbers[at]) return 0;
    zeros = 0;
    return numbers[(at += 2) - 1];
  });
}

export function codeLearning(coder: Coder, numbers: number[]): number[] {
  coder.statistics = new Statistics(2);
  coder.adapting = true;
  const key = CONTEXTS + OTHER;
  const length = coder.count(key, numbers.length);
  if (coder.reading && length > coder.end * 16) reject();
  for (let i = 0, size = 0; i < length; i += 2) {
    numbers[i] = coder.count(key + 1 + size, numbers[i]);
    numbers[i + 1] = coder.integer(key + 12 + size, numbers[i + 1]);
    size = Math.min(32 - Math.clz32(Math.abs(numbers[i + 1])), 10);
  }
  return numbers;
}
