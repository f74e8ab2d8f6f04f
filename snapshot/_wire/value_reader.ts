import { fromUtf8, toUtf8 } from "@tickpack/bitstream/utf8";
import type { TypedArrayShape } from "@tickpack/delta/shape";
import { type Decoder, refuse } from "../_entropy/decoder.ts";
import { FIELD } from "../_model/contexts.ts";
import { type Children, type Histories, History } from "../_model/history.ts";
import { mapKeyOf } from "../_model/keys.ts";
import { CHUNK, type Field, type Layout } from "../_model/layout.ts";
import { MAX_LEVELS } from "../_model/limits.ts";
import { Collection, type MapKey, NO_PARTS, type Part, Shell, sizeOfParts, Value } from "../_model/value.ts";
import { concat } from "./bytes.ts";
import { Edit, PartCoding, UNITS_PER_WEIGHT } from "./grammar.ts";
import { historyOfNew, offsetOfNew, readRow } from "./row.ts";
import { templateOfItem } from "./template.ts";

/** Reads what a `ValueWriter` wrote. It changes nothing that it is given. */
export class ValueReader {
  /** The histories of the parts of the last value that `update` gave. */
  children: Children | undefined = undefined;
  /** The same for the last part that was changed. */
  #partHistory: Children[number] = undefined;
  #seq = 0;
  #lastTag = 0;
  readonly #words: string[] = [];
  #depth = 0;
  #levels = 0;

  constructor(readonly decoder: Decoder) {}

  start(seq: number): void {
    this.#seq = seq;
    this.#depth = this.#levels = this.#lastTag = 0;
    if (this.#words.length) this.#words.length = 0;
  }

  update(history: History, heldUntil: number): Value {
    const old = history.value!, { layout } = old;
    const codes = readRow(this.decoder, layout, history, history.contextAfter(heldUntil), this.#seq);
    this.children = history.children;
    const parts = layout.hasCodedFields === true ? this.#updateParts(history, heldUntil) : undefined;
    this.decoder.checkpoint();
    const isSame = parts === undefined || parts === old.parts;
    return new Value(codes, isSame ? old.shell : new Shell(layout, parts, sizeOf(layout, parts), old.id, old.key));
  }

  /** Until a new element is shown, its id is 0 less its tag. */
  create(layout: Layout, template: Value | undefined, key?: MapKey, tag = 0): Value {
    const { decoder } = this;
    decoder.weigh(layout.weight);
    const codes = readRow(decoder, layout, historyOfNew(layout, template), offsetOfNew(template), 0);
    const parts: Part[] = layout.fields.length ? layout.fields.map(() => undefined) : NO_PARTS;
    this.#enter(layout);
    for (const field of layout.codedFields) {
      const coding = decoder.count(field.context + FIELD.NEW);
      parts[field.index] = this.#createPart(field, coding, template?.parts[field.index]);
    }
    this.#leave(layout);
    decoder.checkpoint();
    return new Value(codes, new Shell(layout, parts, sizeOf(layout, parts), 0 - tag, key));
  }

  #enter({ maxDepth, levels }: Layout): void {
    if (maxDepth !== undefined && ++this.#depth > maxDepth) refuse("limit");
    if ((this.#levels += levels) > MAX_LEVELS) refuse("limit");
  }

  #leave({ maxDepth, levels }: Layout): void {
    if (maxDepth !== undefined) this.#depth--;
    this.#levels -= levels;
  }

  #updateParts(history: History, heldUntil: number): Part[] {
    const { layout, parts: olds } = history.value!;
    this.#enter(layout);
    let parts = olds, { children } = history;
    for (const field of layout.codedFields) {
      const { index } = field, coding = this.decoder.count(field.context + FIELD.CHANGE);
      if (coding === PartCoding.SAME) continue;
      if (parts === olds) {
        parts = olds.slice();
        children = children?.slice() ?? [];
      }
      const isEdited = coding === PartCoding.EDITED;
      parts[index] = isEdited
        ? this.#editPart(field, olds[index], children![index], Math.max(heldUntil, history.seq))
        : this.#createPart(field, coding, undefined);
      children![index] = isEdited ? this.#partHistory : undefined;
    }
    this.#leave(layout);
    this.children = children;
    return parts;
  }

  #editPart(field: Field, old: Part, history: Children[number], heldUntil: number): Part {
    if (old instanceof Collection) return this.#editItems(field, old, history as Histories, heldUntil);
    if (old instanceof Value) {
      return (this.#partHistory = this.#updateChild(history as History ?? new History(old), heldUntil)).value;
    }
    this.#partHistory = undefined;
    if (typeof old === "string") return checked(field, fromUtf8(this.#editBytes(field, toUtf8(old))));
    return checked(field, this.#editBytes(field, old!));
  }

  #updateChild(history: History, heldUntil: number): History {
    const value = this.update(history, heldUntil);
    return new History(undefined).follow(history, value, this.children, this.#seq, heldUntil);
  }

  #createPart(field: Field, coding: number, template: Part): Part {
    const { decoder } = this, { kind, context } = field;
    if (kind === "string") {
      const text = this.#createString(field, coding, template);
      decoder.weigh(Math.floor(text.length / UNITS_PER_WEIGHT));
      return checked(field, text);
    }
    if (kind === "choice") {
      const layout = field.layouts[coding - PartCoding.NEW] ?? refuse();
      return this.create(layout, (template as Value)?.layout === layout ? template as Value : undefined);
    }
    const isTagged = coding === PartCoding.TAGGED;
    if (coding !== PartCoding.NEW && !(isTagged && kind === "list")) refuse();
    if (kind === "bytes") return checked(field, decoder.blob(context + FIELD.LENGTH));
    const length = decoder.count(context + FIELD.LENGTH), items: Value[] = [];
    const count = kind === "typedArray" ? Math.ceil(length / CHUNK) : length;
    if (length > field.maxLength) refuse("limit");
    for (let i = 0; i < count; i++) {
      items.push(this.#createItem(field, templateOfItem(template as Collection, count, i, items[i - 1]), isTagged));
    }
    return collectionOf(field, items, length, true);
  }

  #createItem(field: Field, template: Value | undefined, isTagged: boolean): Value {
    if (isTagged) this.#lastTag += 1 + this.decoder.integer(field.context + FIELD.WORD);
    if (isTagged && !(this.#lastTag > 0 && this.#lastTag <= Number.MAX_SAFE_INTEGER)) refuse();
    const key = field.keyLayout && mapKeyOf(field, this.create(field.keyLayout, template?.key?.value));
    return this.create(field.layouts[0], template, key, isTagged ? this.#lastTag : 0);
  }

  #createString({ context }: Field, coding: number, template: Part): string {
    if (coding === PartCoding.SAME) return template as string | undefined ?? refuse();
    if (coding === PartCoding.KNOWN) return this.#words[this.decoder.count(context + FIELD.WORD)] ?? refuse();
    if (coding !== PartCoding.NEW) refuse();
    const text = fromUtf8(this.decoder.blob(context + FIELD.LENGTH));
    if (text) this.#words.push(text);
    return text;
  }

  #editBytes({ context }: Field, old: Uint8Array): Uint8Array {
    const { decoder } = this, pieces: Uint8Array[] = [];
    let cursor = 0;
    for (let splices = decoder.count(context + FIELD.EDIT); splices > 0; splices--) {
      const at = cursor + decoder.count(context + FIELD.OFFSET), end = at + decoder.count(context + FIELD.RUN);
      const inserted = decoder.blob(context + FIELD.LENGTH);
      if (end > old.length || end === at && !inserted.length) refuse();
      pieces.push(old.subarray(cursor, at), inserted);
      cursor = end;
    }
    pieces.push(old.subarray(cursor));
    return concat(pieces);
  }

  #editItems(field: Field, old: Collection, pasts: Histories | undefined, heldUntil: number): Collection {
    const { decoder } = this, { context } = field, olds = old.items;
    const items: Value[] = [], histories: Histories = [];
    const growth = field.kind === "typedArray" ? decoder.integer(context + FIELD.WORD) : undefined;
    let cursor = 0, edit: number = Edit.END, hasInserts = false;
    // No old item may be used twice, which only a jump could bring about.
    let used: Set<Value> | undefined;
    do {
      const lastEdit = edit;
      edit = decoder.symbol(context + FIELD.EDIT + lastEdit * 2 + (cursor === olds.length ? 1 : 0));
      const isTagged = edit === Edit.INSERT_TAGGED && field.kind === "list";
      if (isTagged) edit = Edit.INSERT;
      if (edit === Edit.INSERT) {
        items.push(this.#createItem(field, items[items.length - 1] ?? olds[0], isTagged));
        histories.push(undefined);
        hasInserts = true;
      } else if (edit === Edit.JUMP) {
        used ??= new Set(olds.slice(0, cursor));
        cursor += decoder.integer(context + FIELD.OFFSET);
        decoder.checkpoint();
        if (lastEdit === Edit.JUMP || cursor < 0 || cursor >= olds.length) refuse();
      } else if (edit !== Edit.END) {
        let count = edit === Edit.UPDATE ? 1 : olds.length - cursor;
        if (edit === Edit.KEEP) count = decoder.count(context + FIELD.RUN) + 1;
        if (edit > Edit.KEEP_REST || cursor + count > olds.length) refuse();
        for (const end = cursor + count; cursor < end; cursor++) {
          if (used && used.size === used.add(olds[cursor]).size) refuse();
          let history = pasts?.[cursor];
          if (edit === Edit.UPDATE) history = this.#updateChild(history ?? new History(olds[cursor]), heldUntil);
          items.push(edit === Edit.UPDATE ? history!.value! : olds[cursor]);
          histories.push(history);
        }
      }
    } while (edit !== Edit.END && edit !== Edit.KEEP_REST);

    const length = growth === undefined ? items.length : old.length + growth;
    const collection = collectionOf(field, items, length, hasInserts);
    if (hasInserts) collection.newestBaselineId = olds.reduce((newest, { id }) => Math.max(newest, id), 0);
    this.#partHistory = histories;
    return collection;
  }
}

function checked<T extends string | Uint8Array>({ maxLength }: Field, part: T): T {
  return part.length <= maxLength ? part : refuse("limit");
}

function collectionOf(field: Field, items: Value[], length: number, hasInserts: boolean): Collection {
  const { kind, shape, maxLength } = field;
  if (length > maxLength) refuse("limit");
  if (kind === "map" && hasInserts && new Set(items.map(({ key }) => key!.name)).size < items.length) refuse();
  if (kind === "typedArray") {
    if (length < (shape as TypedArrayShape).minLength || Math.ceil(length / CHUNK) !== items.length) refuse();
  }
  return new Collection(items, length);
}

function sizeOf(layout: Layout, parts: Part[]): number {
  const size = sizeOfParts(layout, parts);
  return size < Infinity ? size : refuse("limit");
}
