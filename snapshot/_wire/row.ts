import type { Decoder } from "../_entropy/decoder.ts";
import type { Encoder } from "../_entropy/encoder.ts";
import { COLUMN } from "../_model/contexts.ts";
import { History } from "../_model/history.ts";
import type { Layout } from "../_model/layout.ts";
import { type Codes, rowValue, type Value } from "../_model/value.ts";
import { readLanes, writeLanes } from "./lanes.ts";

/** By the form of a short decimal, what its mantissa is divided by. They are written out, as `**` may be inexact. */
const SCALES = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];

/** `writeLanes` and `readLanes` take the same arguments after their coder. */
type LaneArguments = Parameters<typeof readLanes> extends [unknown, ...infer Rest] ? Rest : never;

/** Writes the row that follows a history in packet `seq`. `offset` is where in each column its contexts start. */
export function writeRow(
  encoder: Encoder,
  layout: Layout,
  codes: Codes,
  history: History,
  offset: number,
  seq: number,
): void {
  if (layout.hasDecimals === false) return writeLanes(encoder, layout, 0, layout.width, codes, history, offset, seq);
  inSegments(writeLanes, encoder, layout, codes, history, offset, seq);
}

export function readRow(decoder: Decoder, layout: Layout, history: History, offset: number, seq: number): Codes {
  const codes = history.value!.codes.slice();
  if (layout.hasDecimals === false) readLanes(decoder, layout, 0, layout.width, codes, history, offset, seq);
  else inSegments(readLanes, decoder, layout, codes, history, offset, seq);
  return codes;
}

/** A new row follows its template, or else zeros. */
export function historyOfNew(layout: Layout, template: Value | undefined): History {
  return new History(template ?? rowValue(layout, layout.zeros));
}

export function offsetOfNew(template: Value | undefined): number {
  return template ? COLUMN.NEW_LIKE_TEMPLATE : COLUMN.NEW;
}

/** Each mantissa starts a segment of the row, as it is predicted from old mantissas with as many digits as it has. */
function inSegments<Coder>(
  codeLanes: (coder: Coder, ...rest: LaneArguments) => void,
  coder: Coder,
  layout: Layout,
  codes: Codes,
  history: History,
  offset: number,
  seq: number,
): void {
  const { previous, earlier } = history, rows = [history.value!.codes.slice(), previous.slice(), earlier.slice()];
  const known = new History(rowValue(layout, rows[0]));
  known.seq = history.seq, known.span = history.span;
  known.previous = rows[1], known.earlier = rows[2];
  let start = 0;
  for (const lane of layout.mantissas) {
    codeLanes(coder, layout, start, lane, codes, known, offset, seq);
    start = lane;
    for (const row of rows) if (row.length) restate(row, lane, codes[lane - 1]);
    // A reader skips a lane that has not changed, so the lane must start as the restated mantissa.
    if (codeLanes === readLanes as unknown) codes[lane] = rows[0][lane];
  }
  codeLanes(coder, layout, start, layout.width, codes, known, offset, seq);
}

/** Gives an old mantissa the digits of a new form, unless it is no short decimal or would grow too large. */
function restate(row: Codes, lane: number, form: number): void {
  const from = row[lane - 1], old = row[lane];
  if (from === form || from >= SCALES.length || form >= SCALES.length) return;
  const scale = SCALES[Math.abs(form - from)], mantissa = from < form ? old * scale : (old - old % scale) / scale;
  if (Number.isSafeInteger(mantissa)) row[lane] = mantissa;
}
