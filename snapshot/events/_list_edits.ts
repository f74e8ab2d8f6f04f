import { commonEnds } from "@tickpack/delta/shape";
import { matchEqual } from "../_model/match.ts";
import { PlaceCounts } from "./_place_counts.ts";

/** The places of the elements that left a list and of those that joined it, both ascending. */
export interface ListEdits {
  removed: number[];
  added: number[];
  /** The old and the new place of each object that changed places, in the order of the new. */
  moved: [number, number][];
}

/**
 * An object that is in both lists has moved, if moves are told. A number or a string has no identity, and so leaves and
 * joins.
 */
export function listEdits(before: readonly unknown[], after: readonly unknown[], tellsMoves = true): ListEdits {
  const [left, joined] = differences(before, after), added: number[] = [], moved: [number, number][] = [];
  if (!tellsMoves) return { removed: left, added: joined, moved };
  const placeOf = new Map(
    left.filter((from) => Object(before[from]) === before[from]).map((from) => [before[from], from]),
  );
  for (const to of joined) {
    const from = placeOf.get(after[to]);
    if (from === undefined) added.push(to);
    else moved.push([from, to]);
    placeOf.delete(after[to]);
  }
  const sources = new Set(moved.map(([from]) => from));
  return { removed: left.filter((from) => !sources.has(from)), added, moved };
}

/**
 * The moves as steps on the list without its removed elements, which had this length before. Each step has the element's
 * old place, the index to take it out at, and the index to put it in at.
 */
export function stepsOf({ removed, added, moved }: ListEdits, length: number): [number, number, number][] {
  const sourceOf = new Map(moved.map(([from, to]) => [to, from])), sources = new Set(sourceOf.values());
  const gone = new Set(removed), isAdded = new Set(added);
  const places = Array.from({ length }, (_, place) => place).filter((place) => !gone.has(place));
  const resting = places.filter((place) => !sources.has(place)).values();
  // Each goes behind the resting element that it follows in the end. So it counts toward that one's place, or toward -1.
  const counts = new PlaceCounts(length), steps: [number, number, number][] = [];
  for (const place of places) counts.add(place, 1);
  for (let to = 0, behind = -1; to < places.length + added.length; to++) {
    if (isAdded.has(to)) continue;
    const place = sourceOf.get(to);
    if (place === undefined) {
      behind = resting.next().value!;
      continue;
    }
    counts.add(place, -1);
    const from = counts.upTo(place), index = counts.upTo(behind);
    counts.add(behind, 1);
    if (index !== from) steps.push([place, from, index]);
  }
  return steps;
}

/**
 * The places of the elements that left `before` and of those that joined `after`, both ascending. What remains of the
 * two lists is the same, so an element that moved is in both.
 */
function differences(before: readonly unknown[], after: readonly unknown[]): [number[], number[]] {
  const [start, tail] = commonEnds(before.length, after.length, (from, to) => Object.is(before[from], after[to]));
  let oldEnd = before.length - tail, end = after.length - tail;

  // Equal elements pair off in order. The longest rising run of those pairs stays.
  const matches = matchEqual(before.slice(start, oldEnd), after.slice(start, end), 0)!, runs: Pair[] = [];
  for (let to = start; to < end; to++) {
    const from = start + matches[to - start];
    if (from < start || !Object.is(before[from], after[to])) continue;
    let low = 0;
    for (let high = runs.length; low < high;) {
      const middle = low + high >> 1;
      if (runs[middle].from < from) low = middle + 1;
      else high = middle;
    }
    runs[low] = { from, to, previous: low ? runs[low - 1] : undefined };
  }

  const removed: number[] = [], added: number[] = [];
  for (let pair = runs.at(-1);; pair = pair.previous) {
    while (--oldEnd > (pair?.from ?? start - 1)) removed.push(oldEnd);
    while (--end > (pair?.to ?? start - 1)) added.push(end);
    if (!pair) return [removed.reverse(), added.reverse()];
  }
}

interface Pair {
  from: number;
  to: number;
  previous: Pair | undefined;
}
