import type { Decoder } from "../_entropy/decoder.ts";
import type { Encoder } from "../_entropy/encoder.ts";
import { COLUMN } from "../_model/contexts.ts";
import type { History } from "../_model/history.ts";
import type { Layout } from "../_model/layout.ts";
import type { Codes, Value } from "../_model/value.ts";
import { type Past, readLanes, writeLanes } from "./lanes.ts";

/** By the form of a short decimal, what its mantissa is divided by. They are written out, as `**` may be inexact. */
const SCALES = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];

/** What the row of packet `seq` is predicted from. The history's value is known to have held up to `heldUntil`. */
export function pastOf(history: History, heldUntil: number, seq: number): Past {
  const last = history.value!.codes, offset = history.contextAfter(heldUntil);
  if (offset !== COLUMN.MOVING) return withoutMotion(last, offset);
  const { previous, earlier } = history;
  return { last, previous, earlier, pace: history.paceAt(seq), lastPace: history.pace, offset };
}

export function pastOfNew({ zeros }: Layout, template: Value | undefined): Past {
  return template ? withoutMotion(template.codes, COLUMN.NEW_LIKE_TEMPLATE) : withoutMotion(zeros, COLUMN.NEW);
}

/** A row is coded in runs of lanes. Each mantissa starts one, as it is predicted in the form that precedes it. */
export function writeRow(encoder: Encoder, layout: Layout, codes: Codes, past: Past): void {
  const { mantissas, width } = layout;
  let start = 0, known = past;
  for (let i = 0; i < mantissas.length; i++) {
    writeLanes(encoder, layout, start, start = mantissas[i], codes, known);
    known = inForm(codes[start - 1], start, past, known);
  }
  if (width) writeLanes(encoder, layout, start, width, codes, known);
}

export function readRow(decoder: Decoder, layout: Layout, past: Past): Codes {
  const { mantissas, width } = layout;
  if (!width) return past.last;
  const codes = past.last.slice();
  let start = 0, known = past;
  for (let i = 0; i < mantissas.length; i++) {
    readLanes(decoder, layout, start, start = mantissas[i], codes, known);
    known = inForm(codes[start - 1], start, past, known);
  }
  readLanes(decoder, layout, start, width, codes, known);
  return codes;
}

function withoutMotion(last: Codes, offset: number): Past {
  return { last, previous: last, earlier: last, pace: 0, lastPace: 0, offset };
}

/** Restates the old mantissas of a lane with this many digits. It does so in `known`, once that is a copy of `past`. */
function inForm(form: number, lane: number, past: Past, known: Past): Past {
  const { last, previous, earlier } = past;
  if (form >= SCALES.length || last[lane - 1] === form && previous[lane - 1] === form && earlier[lane - 1] === form) {
    return known;
  }
  if (known === past) known = { ...past, last: last.slice(), previous: previous.slice(), earlier: earlier.slice() };
  for (const row of [known.last, known.previous, known.earlier]) {
    const from = row[lane - 1];
    if (from >= SCALES.length) continue;
    const mantissa = from < form
      ? row[lane] * SCALES[form - from]
      : (row[lane] - row[lane] % SCALES[from - form]) / SCALES[from - form];
    if (Number.isSafeInteger(mantissa)) row[lane] = mantissa;
  }
  return known;
}
