import { COLUMN } from "./contexts.ts";
import type { Codes, Value } from "./value.ts";

/** A pace is the ratio of two spans of packets, in 64ths. The cap keeps a prediction within 32 bits. */
const EVEN_PACE = 64, MAX_PACE = 2047;
/** A longer span counts as this one. */
const MAX_SPAN = 1 << 20;
/** An entity that has rested for this many packets is no longer active, and longer rests are all alike. */
export const LONG_REST = 4;
const CONTEXTS_PER_REST = 2;
const { MOVING, WAKING, NEWBORN } = COLUMN;

/** Cut from an array of doubles, so that an engine stores it as it does the rows whose place it takes. */
const NO_CODES: Codes = /* @__PURE__ */ [0.5].slice(1);

/** The history of each item of a collection. Any may be missing. */
export type Histories = (History | undefined)[];
/** By the index of each field: the history of its option, or those of its items. Any may be missing. */
export type Children = (History | Histories | undefined)[];

/** What both ends of a link know of the recent past of one value, from which they predict the next. */
export class History {
  declare value: Value | undefined;
  /** The codes before those of the value, and those before that. */
  declare previous: Codes;
  declare earlier: Codes;
  /** The number of the packet that brought the value. */
  declare seq: number;
  /** How many packets lay between `previous` and the value, or 0 if the value is the first. */
  declare span: number;
  declare children: Children | undefined;

  /** The history of a value that has always been as it is. */
  constructor(value: Value | undefined) {
    this.value = value;
    this.previous = this.earlier = NO_CODES;
    this.seq = -LONG_REST;
    this.span = 0;
    this.children = undefined;
  }

  /** Where in each column the next row's contexts are. The value is known to have stayed up to packet `heldUntil`. */
  contextAfter(heldUntil: number): number {
    const rest = heldUntil - this.seq;
    if (rest > 0) return WAKING + (Math.min(rest, LONG_REST) - 1) * CONTEXTS_PER_REST;
    return this.span === 0 ? NEWBORN : MOVING;
  }

  /** The ratio of the span up to packet `seq` to the last span. */
  paceAt(seq: number): number {
    const span = seq - this.seq;
    return span === this.span ? EVEN_PACE : pace(span, this.span);
  }

  /** Lets go of the past, as packet `seq` has removed the value. */
  forget(seq: number): void {
    this.value = this.children = undefined;
    this.previous = this.earlier = NO_CODES;
    this.seq = seq;
  }

  /** Becomes the history that follows `old`, which may be itself, when packet `seq` brings a value. */
  follow(old: History, value: Value, children: Children | undefined, seq: number, heldUntil: number): this {
    const last = old.value, lastSeq = old.seq;
    if (last === undefined) this.span = 0;
    else {
      const hasRested = lastSeq < heldUntil;
      this.earlier = hasRested || old.span === 0 ? last.codes : old.previous;
      this.previous = last.codes;
      this.span = seq - (hasRested ? heldUntil : lastSeq);
    }
    this.value = value;
    this.seq = seq;
    this.children = children;
    return this;
  }
}

function pace(span: number, lastSpan: number): number {
  return Math.min(Math.min(span, MAX_SPAN) * EVEN_PACE / Math.min(lastSpan, MAX_SPAN) | 0, MAX_PACE);
}
