import type { EntityKeyOf } from "@tickpack/delta";

/** A dotted path with one more key. */
export type JoinPath<Path extends string, Key extends string> = Path extends "" ? Key : `${Path}.${Key}`;

/** The key and the value of the entries of a `Map`, a record or `entities`, and otherwise `never`. */
export type EntryOf<T> = T extends ReadonlyMap<infer Key, infer Value> ? [Key, Value]
  : T extends readonly (infer Entity)[] ? [EntityKeyOf<T>] extends [never] ? never : [EntityKeyOf<T>, Entity]
  : T extends object ? string extends keyof T ? [string, T[keyof T]] : never
  : never;

/** As {@link EntryOf}, but a list has entries too, by index. A tuple has none. */
export type MemberOf<T> = T extends readonly (infer Element)[]
  ? [EntityKeyOf<T>] extends [never] ? number extends T["length"] ? [number, Element] : never : EntryOf<T>
  : EntryOf<T>;

/**
 * Every field of a world, as `{ path, value, owner, key }`. The path leaves out the keys of maps and lists, and
 * `owner` and `key` are those of the innermost entity.
 */
export type FieldsOf<T, Path extends string = "", Owner = T, Key = undefined, Trail extends unknown[] = []> =
  | { path: Path; value: T; owner: Owner; key: Key }
  | FieldsInside<T, Path, Owner, Key, Trail>;

/** The fields of {@link FieldsOf} that lie inside a value. Where the value may lack one, it may be undefined. */
export type FieldsInside<T, Path extends string, Owner, Key, Trail extends unknown[], Whole = T> = "8" extends
  keyof Trail ? never
  // Not ReadonlySet: before ES2025, a Map is one too.
  : T extends ArrayBufferView | Set<unknown> | Date | ((...args: never[]) => unknown) ? never
  : [MemberOf<T>] extends [never] ? T extends object ? {
        [K in keyof T & string]: K extends (T extends readonly unknown[] ? `${number}` : string)
          ? T[K] extends (...args: never[]) => unknown ? never
          : FieldsOf<ValueAt<Whole, K>, JoinPath<Path, K>, Owner, Key, Deeper<Trail, Whole>>
          : never;
      }[keyof T & string]
    : never
  : FieldsOfEntry<MemberOf<T>[1], Path, MemberOf<T>[0], Trail>;

/** The types on the way to a field, of which there may be 9. One that recurs counts as 4, or paths would multiply. */
export type Deeper<Trail extends unknown[], T> = [NonNullable<T>] extends [Trail[number]]
  ? [...Trail, never, never, never, never]
  : [...Trail, NonNullable<T>];

/** The value under a key, and undefined for each member of a union that lacks it. */
export type ValueAt<T, Key extends string> = T extends unknown ? Key extends keyof T ? T[Key] : undefined : never;

/** The fields of {@link FieldsOf} that lie in an entry of a map or list. One that is itself either is named `*`. */
export type FieldsOfEntry<T, Path extends string, Key, Trail extends unknown[]> = [MemberOf<T>] extends [never]
  ? FieldsInside<T, Path, T, Key, Trail>
  : FieldsOf<T, JoinPath<Path, "*">, T, Key, Deeper<Trail, T>>;

/** The path of every field of a world, or any path if the world's type is not known. */
export type PathOf<T> = unknown extends T ? string
  : FieldsOf<T> extends { path: infer Path extends string } ? Path
  : never;

/** The path of every map and list of a world. */
export type CollectionPathOf<T> = unknown extends T ? string
  : FieldsOf<T> extends infer Field
    ? Field extends { path: infer Path extends string; value: infer Value }
      ? [MemberOf<Value>] extends [never] ? never : Path
    : never
  : never;

/** The `value`, `owner` or `key` of the fields at one path. */
export type FieldAt<T, Path, Part extends "value" | "owner" | "key"> = unknown extends T ? T
  : FieldsOf<T> extends infer Field ? Field extends { path: Path } & Record<Part, infer Found> ? Found : never
  : never;

/** The key (0) or the value (1) of the members of the map or list at one path. */
export type MemberAt<T, Path, Part extends 0 | 1> = unknown extends T ? T
  : MemberOf<FieldAt<T, Path, "value">> extends [infer Key, infer Value] ? [Key, Value][Part]
  : never;
