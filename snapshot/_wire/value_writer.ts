import { toUtf8 } from "@tickpack/bitstream/utf8";
import { editsBetween } from "@tickpack/delta/shape";
import { type Encoder, OVERFLOW } from "../_entropy/encoder.ts";
import { FIELD } from "../_model/contexts.ts";
import { type Children, type Histories, History } from "../_model/history.ts";
import type { Field } from "../_model/layout.ts";
import type { Collection, Part, Value } from "../_model/value.ts";
import { Edit, PartCoding, UNITS_PER_WEIGHT } from "./grammar.ts";
import { historyOfNew, offsetOfNew, writeRow } from "./row.ts";
import { templateOfItem } from "./template.ts";

/** A shorter string is not worth editing. */
const EDITABLE_LENGTH = 12;

/** Gives the tags of the elements with these ids, which are new in the list that has this name within its entity. */
export type Tagger = (list: string, ids: number[]) => Map<number, number>;

/** Writes values: as a change of an old one, or as new ones. `ValueReader` has the same methods. */
export class ValueWriter {
  /** The number of the packet, and the last tag in it. */
  #seq = 0;
  lastTag = 0;
  #tagger: Tagger | undefined = undefined;
  /** With a tagger, the ids of the values that are open. They name a list. */
  #openIds: number[] | undefined = undefined;
  /** The strings that the packet has held so far, each with its place among them. */
  readonly #words = new Map<string, number>();

  constructor(readonly encoder: Encoder) {}

  start(seq: number): void {
    this.#seq = seq;
    this.lastTag = 0;
    if (this.#tagger !== undefined) this.tagWith(undefined);
    if (this.#words.size) this.#words.clear();
  }

  /** Call it before each entity whose new elements are to have tags, and with undefined before any other. */
  tagWith(tagger: Tagger | undefined): void {
    this.#tagger = tagger;
    this.#openIds = tagger && [];
  }

  get wordCount(): number {
    return this.#words.size;
  }

  /** Forgets all strings but the first `count`. */
  rewind(count: number): void {
    for (const [word, place] of this.#words) if (place >= count) this.#words.delete(word);
  }

  /** Writes the value that follows a history, and returns the histories of its parts. */
  update(value: Value, history: History, heldUntil: number): Children | undefined {
    const { encoder } = this, { layout, codes } = value;
    writeRow(encoder, layout, codes, history, history.contextAfter(heldUntil), this.#seq);
    const children = layout.hasCodedFields === true ? this.updateParts(value, history, heldUntil) : undefined;
    encoder.checkpoint();
    return children;
  }

  /** Writes a value that has no past. The template is one of the same layout that is likely to resemble it. */
  create(value: Value, template: Value | undefined): void {
    const { encoder } = this, { layout, codes, parts } = value;
    encoder.weight += layout.weight;
    writeRow(encoder, layout, codes, historyOfNew(layout, template), offsetOfNew(template), 0);
    this.#openIds?.push(value.id);
    for (const field of layout.codedFields) {
      this.#createPart(field, field.context + FIELD.NEW, parts[field.index], template?.parts[field.index]);
    }
    this.#openIds?.pop();
    encoder.checkpoint();
  }

  /** The part of `update` that follows the row. */
  updateParts(
    { layout: { codedFields }, parts, id }: Value,
    history: History,
    heldUntil: number,
  ): Children | undefined {
    const olds = history.value!.parts;
    let { children } = history;
    this.#openIds?.push(id);
    for (let i = 0; i < codedFields.length; i++) {
      const field = codedFields[i], { index } = field;
      if (parts[index] === olds[index]) this.encoder.symbol(field.context + FIELD.CHANGE, PartCoding.SAME);
      else {
        if (children === history.children) children = children?.slice() ?? [];
        const partHeldUntil = Math.max(heldUntil, history.seq);
        children![index] = this.#changePart(field, parts[index], olds[index], children![index], partHeldUntil);
      }
    }
    this.#openIds?.pop();
    return children;
  }

  #changePart(field: Field, part: Part, old: Part, history: Children[number], heldUntil: number): Children[number] {
    const { encoder } = this, { kind } = field, context = field.context + FIELD.CHANGE;
    if (kind === "string" || kind === "bytes") {
      if (this.#editBytes(field, part as string | Uint8Array, old as string | Uint8Array)) return;
    } else if (kind !== "choice") {
      encoder.symbol(context, PartCoding.EDITED);
      return this.#editItems(field, part as Collection, old as Collection, history as Histories, heldUntil);
    } else if ((part as Value).id === (old as Value).id && (part as Value).layout === (old as Value).layout) {
      encoder.symbol(context, PartCoding.EDITED);
      return this.#updateChild(part as Value, history as History ?? new History(old as Value), heldUntil);
    }
    this.#createPart(field, context, part, undefined);
  }

  #updateChild(value: Value, history: History, heldUntil: number): History {
    const children = this.update(value, history, heldUntil);
    return new History(undefined).follow(history, value, children, this.#seq, heldUntil);
  }

  #createPart(field: Field, context: number, part: Part, template: Part): void {
    const { encoder } = this;
    if (field.kind === "string") return this.#createString(field, context, part as string, template);
    if (field.kind === "choice") {
      const { layout } = part as Value;
      encoder.count(context, PartCoding.NEW + field.layouts.indexOf(layout));
      return this.create(part as Value, (template as Value)?.layout === layout ? template as Value : undefined);
    }
    const tags = this.#isTagged(field) ? this.#tagsOf(field, (part as Collection).items) : undefined;
    encoder.symbol(context, tags ? PartCoding.TAGGED : PartCoding.NEW);
    if (field.kind === "bytes") return encoder.blob(field.context + FIELD.LENGTH, part as Uint8Array);
    const { items, length } = part as Collection;
    encoder.count(field.context + FIELD.LENGTH, length);
    for (let i = 0; i < items.length; i++) {
      if (tags) this.#writeTag(field, tags.get(items[i].id)!);
      this.#createItem(items[i], templateOfItem(template as Collection, items.length, i, items[i - 1]));
    }
  }

  /** A number or a string has no identity to keep. */
  #isTagged({ kind, layouts }: Field): boolean {
    if (this.#tagger === undefined || kind !== "list") return false;
    const { shape } = layouts[0].type;
    return shape.kind === "numeric" ? !!shape.parts : shape.kind !== "string";
  }

  #tagsOf({ context }: Field, inserted: Value[]): Map<number, number> | undefined {
    return inserted.length ? this.#tagger!(`${context} ${this.#openIds}`, inserted.map(({ id }) => id)) : undefined;
  }

  #writeTag({ context }: Field, tag: number): void {
    this.encoder.integer(context + FIELD.WORD, tag - this.lastTag - 1);
    this.lastTag = tag;
  }

  #createItem(item: Value, template: Value | undefined): void {
    if (item.key) this.create(item.key.value, template?.key?.value);
    this.create(item, template);
  }

  #createString(field: Field, context: number, text: string, template: Part): void {
    const { encoder } = this, place = this.#words.get(text);
    encoder.weight += Math.floor(text.length / UNITS_PER_WEIGHT);
    if (text === template) return encoder.symbol(context, PartCoding.SAME);
    encoder.symbol(context, place === undefined ? PartCoding.NEW : PartCoding.KNOWN);
    if (place !== undefined) return encoder.count(field.context + FIELD.WORD, place);
    if (text.length > encoder.limit) throw OVERFLOW;
    encoder.blob(field.context + FIELD.LENGTH, toUtf8(text));
    if (text) this.#words.set(text, this.#words.size);
  }

  /** Writes splices if they are worthwhile, and returns whether it did. */
  #editBytes({ context }: Field, part: string | Uint8Array, old: string | Uint8Array): boolean {
    if (old.length < EDITABLE_LENGTH || typeof part === "string" && this.#words.has(part)) return false;
    const { encoder } = this, bytes = bytesOf(part), splices = editsBetween(bytesOf(old), bytes);
    if (!splices) return false;
    encoder.symbol(context + FIELD.CHANGE, PartCoding.EDITED);
    encoder.count(context + FIELD.EDIT, splices.length);
    let cursor = 0;
    for (const { at, removed, from, inserted } of splices) {
      encoder.count(context + FIELD.OFFSET, at - cursor);
      encoder.count(context + FIELD.RUN, removed);
      encoder.blob(context + FIELD.LENGTH, bytes.subarray(from, from + inserted));
      cursor = at + removed;
    }
    return true;
  }

  /** An item continues the old one with the same id. */
  #editItems(field: Field, collection: Collection, old: Collection, pasts: Histories | undefined, heldUntil: number) {
    const { encoder } = this, { context } = field, { items } = collection, olds = old.items;
    const histories: Histories = [];
    let cursor = 0, lastEdit: number = Edit.END, placeById: Map<number, number> | undefined;
    let tags: Map<number, number> | undefined;
    const write = (edit: number) => {
      encoder.symbol(context + FIELD.EDIT + lastEdit * 2 + (cursor === olds.length ? 1 : 0), edit);
      lastEdit = edit === Edit.INSERT_TAGGED ? Edit.INSERT : edit;
    };

    if (field.kind === "typedArray") encoder.integer(context + FIELD.WORD, collection.length - old.length);
    while (histories.length < items.length) {
      const index = histories.length, item = items[index];
      const place = cursor < olds.length && olds[cursor].id === item.id
        ? cursor
        : (placeById ??= new Map(olds.map(({ id }, place) => [id, place]))).get(item.id);
      if (place === undefined) {
        if (this.#isTagged(field)) tags ??= this.#tagsOf(field, items.filter(({ id }) => !placeById!.has(id)));
        write(tags ? Edit.INSERT_TAGGED : Edit.INSERT);
        if (tags) this.#writeTag(field, tags.get(item.id)!);
        this.#createItem(item, items[index - 1] ?? olds[0]);
        histories.push(undefined);
        continue;
      }
      if (place !== cursor) {
        write(Edit.JUMP);
        encoder.integer(context + FIELD.OFFSET, place - cursor);
        encoder.checkpoint();
        cursor = place;
      }
      if (item !== olds[cursor]) {
        write(Edit.UPDATE);
        histories.push(this.#updateChild(item, pasts?.[cursor] ?? new History(olds[cursor]), heldUntil));
        cursor++;
        continue;
      }
      let end = cursor;
      for (; end < olds.length && items[histories.length] === olds[end]; end++) histories.push(pasts?.[end]);
      if (end === olds.length && histories.length === items.length) return write(Edit.KEEP_REST), histories;
      write(Edit.KEEP);
      encoder.count(context + FIELD.RUN, end - cursor - 1);
      cursor = end;
    }
    write(Edit.END);
    return histories;
  }
}

function bytesOf(part: string | Uint8Array): Uint8Array {
  return typeof part === "string" ? toUtf8(part) : part;
}
