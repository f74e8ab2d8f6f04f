/** A dotted path with one more key. */
export type JoinPath<Path extends string, Key extends string> = Path extends "" ? Key : `${Path}.${Key}`;

/** The key and the value of the entries of a `Map` or a record, and otherwise `never`. */
export type EntryOf<T> = T extends ReadonlyMap<infer Key, infer Value> ? [Key, Value]
  : T extends object ? string extends keyof T ? [string, T[keyof T]] : never
  : never;

/**
 * Every field of a world, as `{ path, value, owner, key }`. The path leaves out the keys of maps and lists, and
 * `owner` and `key` are those of the innermost entity.
 */
export type FieldsOf<T, Path extends string = "", Owner = T, Key = undefined, Depth extends 0[] = []> =
  Depth["length"] extends 7 ? never
    : { path: Path; value: T; owner: Owner; key: Key } | FieldsInside<T, Path, Owner, Key, [...Depth, 0]>;

/** The fields of {@link FieldsOf} that lie inside a value. */
export type FieldsInside<T, Path extends string, Owner, Key, Depth extends 0[]> = T extends
  ArrayBufferView | ReadonlySet<unknown> | Date | ((...args: never[]) => unknown) ? never
  : [EntryOf<T>] extends [never] ? T extends readonly (infer Element)[] ? FieldsOfEntry<Element, Path, number, Depth>
    : T extends object
      ? { [K in keyof T & string]: FieldsOf<T[K], JoinPath<Path, K>, Owner, Key, Depth> }[keyof T & string]
    : never
  : FieldsOfEntry<EntryOf<T>[1], Path, EntryOf<T>[0], Depth>;

/** The fields of {@link FieldsOf} that lie in an entry of a map or list. One that is itself a map is named `*`. */
export type FieldsOfEntry<T, Path extends string, Key, Depth extends 0[]> = Depth["length"] extends 7 ? never
  : [EntryOf<T>] extends [never] ? FieldsInside<T, Path, T, Key, [...Depth, 0]>
  : FieldsOf<T, JoinPath<Path, "*">, T, Key, Depth>;
