/**
 * Where the bits of a connection's packets go.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { SnapshotSender } from "@tickpack/snapshot";
 * import { BandwidthReport } from "@tickpack/snapshot/report";
 *
 * const World = t.object({ score: t.int() });
 * const sender = new SnapshotSender(World);
 * const report = new BandwidthReport(World);
 * sender.capture({ score: 1000 });
 * report.add(sender.connect().encode());
 * assert.deepEqual(report.rows().map((row) => row.path), ["(headers)", "score", "(bookkeeping)"]);
 * ```
 *
 * @module
 */
import { type ByteSource, toBytes } from "@tickpack/bitstream";
import { checkOptions } from "@tickpack/bitstream/options";
import type { Type } from "@tickpack/delta";
import { protocolOf } from "../_model/protocol.ts";
import { MESSAGES } from "../_wire/envelope.ts";
import { unwrap } from "../_wire/slice.ts";
import { Inbox } from "../_receive/inbox.ts";
import { Outbox } from "../_receive/outbox.ts";
import { SNAPSHOT_OPTIONS, type SnapshotOptions } from "../options.ts";
import { HEADERS, Meter } from "./_meter.ts";

/** What one part of the packets costs. */
export interface BandwidthRow {
  /** A field's dotted path, or a name in parentheses for what is no field: `(headers)`, `players (spawns)`. */
  path: string;
  /** The mean over the report's `ticks`. */
  bitsPerTick: number;
  /** Its part of all the bits, from 0 to 1. */
  share: number;
}

/** What one part of a single packet costs. */
export interface PacketRow {
  /** As in a {@link BandwidthRow}. */
  path: string;
  /** The coder spends fractions of a bit. */
  bits: number;
}

/** Decodes one connection's packets, from its first on, and sums what each field costs in them. */
export class BandwidthReport<T> {
  readonly #inbox: Inbox;
  readonly #meter = new Meter();
  readonly #bits = new Map<string, number>();
  #lastPacket: PacketRow[] = [];
  #total = 0;
  #ticks = 0;

  /** Takes the same type and options as the receiver. */
  constructor(type: Type<T>, options: SnapshotOptions<NoInfer<T>> = {}) {
    const { initial, messages, onError } = checkOptions(options, SNAPSHOT_OPTIONS, "new BandwidthReport");
    this.#inbox = new Inbox(protocolOf(type, messages), initial, this.#meter, new Outbox(onError));
  }

  /** How many of the sender's ticks the sums cover, those whose packets were lost or never made included. */
  get ticks(): number {
    return this.#ticks || +(this.#total > 0);
  }

  /** Counts a packet. Pass each one that the client got, in that order. */
  add(packet: ByteSource): void {
    const bytes = toBytes(packet), inbox = this.#inbox, { tick: before } = inbox;
    if (!bytes) {
      throw new TypeError(`Cannot add the packet: expected a Uint8Array or ArrayBuffer, got ${typeof packet}`);
    }
    let rest = bytes.length * 8;
    this.#meter.clear();
    this.#lastPacket = [];
    if (inbox.receive(bytes)) return this.#count("(refused)", rest);
    inbox.display.notify();
    this.#ticks += before < 0 || inbox.tick < before ? 1 : inbox.tick - before;
    const messageBits = bytes[0] === MESSAGES ? rest - unwrap(bytes).inner.length * 8 : 0;
    this.#count("(messages)", messageBits);
    rest -= messageBits;
    for (const [path, bits] of this.#meter.costs(inbox.display.schema)) {
      if (path === HEADERS) continue;
      this.#count(path, bits);
      rest -= bits;
    }
    this.#count(HEADERS, rest);
  }

  /** All that has cost anything, largest first. The rows add up to the size of the packets. */
  rows(): BandwidthRow[] {
    return [...this.#bits]
      .sort((a, b) => b[1] - a[1])
      .map(([path, bits]) => ({ path, bitsPerTick: bits / this.ticks, share: bits / this.#total }));
  }

  /** What each part of the last packet cost, largest first. The rows add up to its size. */
  lastPacket(): PacketRow[] {
    return [...this.#lastPacket].sort((a, b) => b.bits - a.bits);
  }

  /** The rows and their total, as a Markdown table that also lines up in a terminal. */
  table(): string {
    const total = { path: "(total)", bitsPerTick: this.#total / (this.ticks || 1), share: +(this.#total > 0) };
    const lines = [
      ["Path", "Bits per tick", "Share"],
      ...[...this.rows(), total].map(({ path, bitsPerTick, share }) => [
        // A field's name must not steer the terminal or the table.
        path.replace(/[\\|<[`]/g, "\\$&").replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, " "),
        bitsPerTick.toFixed(1),
        `${(share * 100).toFixed(1)}%`,
      ]),
    ];
    const widths = lines[0].map((_, i) => lines.reduce((width, line) => Math.max(width, line[i].length), 0));
    lines.splice(1, 0, widths.map((width, i) => (i ? ":" : "").padStart(width, "-")));
    const pad = (cell: string, i: number) => i ? cell.padStart(widths[i]) : cell.padEnd(widths[i]);
    return lines.map((line) => `| ${line.map(pad).join(" | ")} |`).join("\n");
  }

  /** Sets the sums to zero. Decoding carries on, so go on adding packets. */
  reset(): void {
    this.#bits.clear();
    this.#total = this.#ticks = 0;
  }

  #count(path: string, bits: number): void {
    if (!bits) return;
    this.#bits.set(path, (this.#bits.get(path) ?? 0) + bits);
    this.#lastPacket.push({ path, bits });
    this.#total += bits;
  }
}
