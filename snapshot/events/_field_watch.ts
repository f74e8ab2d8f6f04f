import type { FieldReader } from "./_field_readers.ts";

/** A copy of what a field last held. */
interface Copy {
  reader: FieldReader;
  value: unknown;
}

/** Keeps a copy of one field of each entity, to tell when it changes. */
export class FieldWatch {
  readonly #copies = new WeakMap<object, Copy>();

  constructor(readonly path: string, readonly readers: Map<string | undefined, FieldReader[]>) {}

  /**
   * Renews the copy for an entity, which `token` stands for, in the collection with this path. Gives the field's value
   * and its last one if it had one and they differ.
   */
  check(token: object, collection: string | undefined, entity: unknown): [unknown, unknown] | undefined {
    const readers = this.readers.get(collection);
    if (!readers) return;
    let reader = readers[0], value = reader.read(entity);
    for (let i = 1; i < readers.length && value === undefined; i++) value = (reader = readers[i]).read(entity);
    const last = this.#copies.get(token), type = Object(value) === value ? reader.type : undefined;
    let copy = value;
    try {
      if (last && (type ? last.reader === reader && type.equals(last.value, value) : Object.is(last.value, value))) {
        return;
      }
      if (type) copy = type.snap(value);
    } catch {
      // A newer sender's value, such as a new variant, need not fit the receiver's type. It counts as a change.
    }
    this.#copies.set(token, { reader, value: copy });
    return last && [value, last.value];
  }
}
