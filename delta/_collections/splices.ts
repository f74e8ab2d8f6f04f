import type { BitReader, BitWriter } from "@tickpack/bitstream";
import type { Context } from "../_core/context.ts";
import { readCount, writeCount } from "../_core/count.ts";
import { readLength, spend } from "../_core/limits.ts";

/** At index `at` of the old sequence, `removed` items give way to `inserted` ones from index `from` of the new. */
export interface Splice {
  /** An index into the old sequence. */
  at: number;
  /** How many old items go. */
  removed: number;
  /** An index into the new sequence. */
  from: number;
  /** How many new items come. */
  inserted: number;
}

/** The lengths of the common start and end of two sequences. They do not overlap. */
export function commonEnds(oldLength: number, length: number, same: (old: number, index: number) => boolean): number[] {
  const shorter = Math.min(oldLength, length);
  let head = 0, tail = 0;
  while (head < shorter && same(head, head)) head++;
  while (head + tail < shorter && same(oldLength - 1 - tail, length - 1 - tail)) tail++;
  return [head, tail];
}

/** The splices around `matches`, which start at `offset` in both. Runs under `minRun` are not worth a splice. */
export function splicesAround(matches: Int32Array, oldLength: number, offset: number, minRun: number): Splice[] {
  const splices: Splice[] = [];
  let at = 0, from = 0;
  function spliceUpTo(oldIndex: number, index: number): void {
    if (oldIndex === at && index === from) return;
    splices.push({ at: offset + at, removed: oldIndex - at, from: offset + from, inserted: index - from });
  }
  for (let i = 0, run; i < matches.length; i += run || 1) {
    for (run = 0; matches[i] >= 0 && matches[i + run] === matches[i] + run;) run++;
    if (run < minRun) continue;
    spliceUpTo(matches[i], i);
    at = matches[i] + run;
    from = i + run;
  }
  spliceUpTo(oldLength, matches.length);
  return splices;
}

export function writeSplices(
  writer: BitWriter,
  splices: Splice[],
  context: Context,
  writeItems: (from: number, to: number) => void,
): void {
  writeCount(writer, splices.length);
  let next = 0;
  for (const { at, removed, from, inserted } of splices) {
    writeCount(writer, at - next);
    writeCount(writer, removed);
    writeCount(writer, inserted);
    spend(context, inserted);
    writeItems(from, from + inserted);
    next = at + removed;
  }
}

/** Calls `keep` and `insert` in the order of the new sequence. */
export function readSplices(
  reader: BitReader,
  oldLength: number,
  maxLength: number,
  context: Context,
  keep: (from: number, to: number) => void,
  insert: (count: number) => void,
): void {
  let next = 0;
  for (let left = readCount(reader, oldLength + 1); left; left--) {
    keep(next, next += readCount(reader, oldLength - next));
    next += readCount(reader, oldLength - next);
    insert(readLength(reader, maxLength, context));
  }
  keep(next, oldLength);
}
