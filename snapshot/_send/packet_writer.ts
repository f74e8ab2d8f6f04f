import { Encoder, type Mark, OVERFLOW } from "../_entropy/encoder.ts";
import type { Baseline } from "../_model/baseline.ts";
import { COLUMN, PACKET, TABLE } from "../_model/contexts.ts";
import { type Children, History } from "../_model/history.ts";
import { valueOfKey } from "../_model/keys.ts";
import type { Origin } from "../_model/origin.ts";
import type { Fragment, Packet } from "../_model/packet.ts";
import type { Value } from "../_model/value.ts";
import { Action, OFF_BEAT, OPERATES, Operation, PARTIAL, SWEEPS, UNKEPT } from "../_wire/grammar.ts";
import { writeRow } from "../_wire/row.ts";
import { writeSession } from "../_wire/session.ts";
import { firstTemplateOf, type SpawnTemplate } from "../_wire/template.ts";
import { ValueWriter } from "../_wire/value_writer.ts";
import type { ElementTags } from "./element_tags.ts";
import { rebase } from "./rebase.ts";
import { RowMemo } from "./row_memo.ts";
import type { Track, TrackTable } from "./track.ts";

/** The most bytes of a packet or a transfer. Their bits must be countable in 31 bits. */
export const MAX_BYTES = 1 << 27;

/** With more streams than this, a row's symbols are worth remembering for the others. */
const FEW_STREAMS = 2;

const { REST, UPDATE, REMOVE } = Action, { FLAGS } = PACKET, { ACTION, ALL_UPDATE } = TABLE, { MOVING } = COLUMN;

/** What the next operation is coded against. */
interface Cursor {
  table: TrackTable;
  operation: number;
  rank: number;
  template: SpawnTemplate | undefined;
}

/** A place between two operations. */
interface Bookmark {
  mark: Mark;
  cursor: Cursor;
  updateCount: number;
  turnoverCount: number;
  wordCount: number;
  lastTag: number;
}

/** Writes the body of one packet at a time, and notes in the packet what it says. One serves all of a sender's links. */
export class PacketWriter {
  readonly encoder: Encoder = new Encoder();
  readonly #values = new ValueWriter(this.encoder);
  #packet!: Packet<Track>;
  #baseline!: Baseline<TrackTable>;
  readonly #cursor: Cursor = { table: undefined!, operation: Operation.END, rank: -1, template: undefined };
  #tags: ElementTags | undefined = undefined;

  constructor(readonly origin: Origin) {}

  /** Writes the header, after `at` bytes of envelope. Any method may throw `OVERFLOW` once the limit is passed. */
  start(
    packet: Packet<Track>,
    baseline: Baseline<TrackTable>,
    tags: ElementTags | undefined,
    at: number,
    limit: number,
  ): void {
    // Only a lossy stream has tags.
    const isLossy = (this.#tags = tags) !== undefined;
    const { encoder } = this, { seq, isComplete, spawnsAfter } = packet, packets = seq - baseline.seq;
    this.#packet = packet;
    this.#baseline = baseline;
    if (packet.operates === true) this.#turnTo(baseline.tables[0], Operation.END);
    this.#values.start(seq);
    encoder.start(baseline.statistics, at, limit);
    if (isComplete) encoder.learnInside();

    const tickMiss = packet.tick - baseline.tick - packets * baseline.tickPace;
    encoder.symbol(FLAGS, flagsOf(packet) | (tickMiss === 0 ? 0 : OFF_BEAT));
    if (isLossy) encoder.count(PACKET.SEQ, packets - 1);
    if (tickMiss !== 0) encoder.integer(PACKET.TICK, tickMiss);
    if (isLossy && !isComplete) encoder.count(PACKET.SPAWNS_AFTER, spawnsAfter && seq - spawnsAfter);
    if (packet.isKey === true) this.#endKeyHeader(packet, baseline);
  }

  #endKeyHeader(packet: Packet<Track>, baseline: Baseline<TrackTable>): void {
    const { encoder } = this;
    encoder.bits(packet.isLean ? 1 : 0, 1);
    for (const { layout: { map, index }, feed } of baseline.tables) {
      if (map && this.origin.entities[index].size) encoder.bits(feed.startsEmpty ? 1 : 0, 1);
    }
    if (this.origin.protocol.messages.length) writeSession(encoder, packet.session);
  }

  /** Says of each active track of a table what has become of it. Among many streams, it shares its rows. */
  actions({ active, layout: { context, layout } }: TrackTable, streamCount: number): void {
    const { encoder } = this, { seq, completeSeq } = this.#baseline, packet = this.#packet, { updates } = packet;
    const isShared = streamCount > FEW_STREAMS, { hasCodedFields } = layout;
    // Less a track's `seq`, this is the context for how long it has rested.
    const contexts = context + ACTION + seq;
    const allUpdate = active.every(isUpdated);
    encoder.symbol(context + ALL_UPDATE, allUpdate ? 1 : 0);
    for (let i = 0; i < active.length; i++) {
      const track = active[i], value = track.entity.value!;
      if (!allUpdate) {
        const action = isUpdated(track) ? UPDATE : value === undefined ? REMOVE : REST;
        encoder.symbol(contexts - track.seq | 0, action);
        if (action === REMOVE) packet.remove(track);
        if (action !== UPDATE) continue;
      }
      // These are the steps of `ValueWriter.update`, but the row may come from a memo.
      const offset = track.contextAfter(completeSeq);
      if (isShared && offset === MOVING) this.#writeSharedRow(track, value);
      else writeRow(encoder, layout, value.codes, track, offset, packet.seq);
      const children = hasCodedFields === true ? this.#updateParts(track, value) : undefined;
      encoder.checkpoint();
      updates.add(track, value, children);
    }
  }

  /** Names a track, and gives it this value or removes it. */
  change(track: Track, value: Value | undefined): void {
    const packet = this.#packet;
    this.#tagFor(track);
    if (value === undefined) {
      if (track.value !== undefined) this.#operationByRank(track, Operation.REMOVE);
      else {
        this.#operationOn(track, Operation.REMOVE_KEY);
        this.#values.create(valueOfKey(track.table.layout.map!, track.key)!, this.#template().key);
      }
      packet.remove(track);
    } else if (track.isSpawn) {
      this.#beginSpawn(track);
      this.#cursor.template = this.#spawn(this.#values, track, value, this.#template());
      packet.spawn(track, value, track.life);
    } else {
      this.#operationByRank(track, Operation.UPDATE);
      packet.updates.add(track, value, this.#values.update(value, track, this.#baseline.completeSeq));
    }
  }

  /** The bytes of a transfer that gives a track this value. They stand alone, but for the track's old value. */
  transferOf(track: Track, value: Value): Uint8Array {
    const encoder = new Encoder(), values = new ValueWriter(encoder);
    encoder.start(this.origin.schema.statistics, 0, MAX_BYTES);
    encoder.learnInside();
    try {
      if (track.isSpawn) this.#spawn(values, track, value, { key: undefined, value: undefined });
      else values.update(value, new History(track.value), 0);
      return encoder.finish();
    } catch (error) {
      if (error !== OVERFLOW) throw error;
      const path = JSON.stringify(track.table.layout.path);
      throw new RangeError(`Cannot encode: one value in ${path} takes over ${MAX_BYTES} bytes. Split it up`);
    }
  }

  /** Applies the transfer that has arrived. */
  transferred(track: Track, value: Value): void {
    this.#operationOn(track, Operation.TRANSFERRED);
    if (track.isSpawn) {
      this.#beginSpawn(track);
      this.#packet.spawn(track, value, track.life);
    } else {
      this.#operationByRank(track, Operation.UPDATE);
      this.#packet.updates.add(track, value, undefined);
    }
  }

  fragment(fragment: Fragment): void {
    const { encoder } = this;
    this.#operation(Operation.FRAGMENT);
    for (const count of [fragment.id, fragment.length, fragment.offset]) encoder.count(PACKET.FRAGMENT, count);
    encoder.blob(PACKET.FRAGMENT, fragment.bytes);
    this.#packet.fragment = fragment;
  }

  bookmark(): Bookmark {
    const { updates: { length: updateCount }, turnover: { length: turnoverCount } } = this.#packet,
      { wordCount, lastTag } = this.#values;
    return { mark: this.encoder.mark(), cursor: { ...this.#cursor }, updateCount, turnoverCount, wordCount, lastTag };
  }

  /** Takes back all operations since the bookmark. */
  rewind({ mark, cursor, updateCount, turnoverCount, wordCount, lastTag }: Bookmark): void {
    this.encoder.rewind(mark);
    Object.assign(this.#cursor, cursor);
    this.#packet.updates.length = updateCount;
    this.#packet.turnover.length = turnoverCount;
    // A fragment comes last.
    this.#packet.fragment = undefined;
    this.#values.rewind(wordCount);
    this.#values.lastTag = lastTag;
  }

  /** Ends the packet, and returns it in the encoder's own bytes. */
  finish(): Uint8Array {
    const { encoder } = this, packet = this.#packet;
    if (packet.operates === true) this.#operation(Operation.END);
    const bytes = encoder.finish();
    if (packet.isKept) packet.samples.pick(this.#baseline.statistics, encoder.symbols, 0, encoder.symbolCount);
    return bytes;
  }

  /** The first stream to write a moving row leaves it for the others to copy. */
  #writeSharedRow(track: Track, value: Value): void {
    const { encoder } = this, { seq } = this.#packet;
    const memo = track.entity.memo ??= new RowMemo(), pace = track.paceAt(seq), isKnown = memo.isFor(value);
    if (isKnown && memo.replay(encoder, track, pace)) return;
    const mark = encoder.mark();
    writeRow(encoder, value.layout, value.codes, track, MOVING, seq);
    if (!isKnown) memo.record(encoder, mark, value, track, pace);
  }

  #updateParts(track: Track, value: Value): Children | undefined {
    this.#tagFor(track);
    return this.#values.updateParts(value, track, this.#baseline.completeSeq);
  }

  #turnTo(table: TrackTable, operation: number): void {
    const cursor = this.#cursor;
    cursor.table = table;
    cursor.operation = operation;
    cursor.rank = -1;
    cursor.template = undefined;
  }

  #operation(operation: number): void {
    const cursor = this.#cursor;
    this.encoder.symbol(cursor.table.layout.context + TABLE.OPERATION + cursor.operation, operation);
    cursor.operation = operation;
  }

  #operationOn({ table }: Track, operation: number): void {
    if (table !== this.#cursor.table) {
      this.#operation(Operation.TABLE);
      this.encoder.count(PACKET.TABLE, table.layout.index);
      this.#turnTo(table, Operation.TABLE);
    }
    this.#operation(operation);
  }

  /** A rank is written as how many entries lie between it and the last, going round. */
  #operationByRank(track: Track, operation: number): void {
    this.#operationOn(track, operation);
    const { table } = track, { length } = table.entries, rank = table.rankOf(track);
    this.encoder.count(table.layout.context + TABLE.RANK, (rank - this.#cursor.rank - 1 + length) % length);
    this.#cursor.rank = rank;
  }

  #beginSpawn(track: Track): void {
    const { layout, feed } = track.table;
    this.#operationOn(track, Operation.SPAWN);
    this.encoder.count(layout.context + TABLE.LIFE, feed.lifeOf(track.key));
  }

  #tagFor(track: Track): void {
    if (this.#tags === undefined) return;
    const hasNewParts = track.table.layout.layout.hasCodedFields && track.entity.value?.parts !== track.value?.parts;
    this.#values.tagWith(hasNewParts || track.isSpawn ? this.#tags.taggerOf(track, this.#packet.seq) : undefined);
  }

  #template(): SpawnTemplate {
    return this.#cursor.template ??= firstTemplateOf(this.#cursor.table);
  }

  /** An entity whose key the origin has is written as a change of that one. Returns the template for the next. */
  #spawn(values: ValueWriter, { table: { layout }, key }: Track, value: Value, template: SpawnTemplate): SpawnTemplate {
    const keyValue = valueOfKey(layout.map!, key)!, original = this.origin.entities[layout.index].get(key);
    values.create(keyValue, template.key);
    if (original) {
      // Rebasing takes the elements' own ids away.
      values.tagWith(undefined);
      values.update(rebase(value, original), new History(original), 0);
    } else values.create(value, template.value);
    return { key: keyValue, value };
  }
}

function flagsOf({ isComplete, operates, sweeps, isKept }: Packet<Track>): number {
  const kind = isComplete === true ? (operates === true ? OPERATES : 0) : PARTIAL | (sweeps ? SWEEPS : 0);
  return isKept === true ? kind : kind | UNKEPT;
}

/** Whether an active track has a new value. One whose key has passed to another entity rests until that spawns. */
function isUpdated({ entity: { value }, value: old, life, committedLife }: Track): boolean {
  return value !== old && value !== undefined && life === committedLife;
}
