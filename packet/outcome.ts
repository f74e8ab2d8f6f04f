import type { DecodeReason } from "@tickpack/bitstream";

/** Why a packet was skipped. */
export type RefusalReason =
  | DecodeReason
  | "unknown-kind"
  | "unknown-version"
  | "bad-checksum"
  | "no-baseline"
  | "wrong-baseline"
  | "not-allowed"
  | "failed-check"
  | "missing-target"
  | "threw";

/** A packet that was skipped. */
export interface Refusal {
  /** Tells it from {@link Accepted}. */
  readonly ok: false;
  /** The kind of fault. */
  readonly reason: RefusalReason;
  /** What was expected and what was found. */
  readonly message: string;
  /** The keys that lead to the field at fault. */
  readonly path: readonly (string | number)[];
  /** Where in the bytes the fault was found. For one found after reading, this is the end of the value. */
  readonly bitOffset: number;
  /** The error behind the refusal, if there was one. */
  readonly cause?: unknown;
}

/** A packet that passed every guard. */
export interface Accepted<T, Sent = T> {
  /** Tells it from {@link Refusal}. */
  readonly ok: true;
  /** The value in the newest version, without the entries that an allowlist skipped. */
  readonly value: T;
  /** The value before upgrades and guards: the baseline for this sender's next delta. */
  readonly sent: Sent;
  /** The version that the sender used. */
  readonly version: number;
  /** How many entries were skipped. */
  readonly skippedEntries: number;
  /** The bit at which the value ended. */
  readonly bitOffset: number;
}

/** What a packet type or link has received so far. */
export interface Counters {
  /** Packets that passed. */
  readonly accepted: number;
  /** Packets that were skipped, by reason. */
  readonly refused: { readonly [Reason in RefusalReason]?: number };
  /** Entries that allowlists took out of accepted packets. */
  readonly skippedEntries: number;
  /** Why the most recent skipped packet was skipped. */
  readonly lastRefusal: Refusal | undefined;
}

export type Outcome = Accepted<unknown> | Refusal;

export function refusal(
  reason: RefusalReason,
  message: string,
  bitOffset: number,
  path: Refusal["path"] = [],
  cause?: unknown,
): Refusal {
  return { ok: false, reason, message, path, bitOffset, cause };
}

export class Tally implements Counters {
  accepted = 0;
  refused: { [Reason in RefusalReason]?: number } = {};
  skippedEntries = 0;
  lastRefusal: Refusal | undefined;

  count<Counted extends Outcome>(outcome: Counted): Counted {
    if (outcome.ok) {
      this.accepted++;
      this.skippedEntries += outcome.skippedEntries;
    } else {
      this.refused[outcome.reason] = (this.refused[outcome.reason] ?? 0) + 1;
      this.lastRefusal = outcome;
    }
    return outcome;
  }
}
