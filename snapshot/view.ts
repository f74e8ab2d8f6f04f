import type { FieldAt, MemberAt, PathOf } from "./paths.ts";

/**
 * Which entities of a map a connection sees, and which go first under a byte budget. The callbacks run during
 * `capture` and get the game's own objects. `owner` is the entity that holds the map, or else the world.
 */
export interface MapRule<Value, Key, Owner> {
  /** Whether the entity is sent. It is asked for every entity, or for those of `keys`. */
  visible?(value: Value, key: Key, owner: Owner): boolean;
  /** The entities to send, from the game's own index. The time taken follows their number. Unknown keys are ignored. */
  keys?(owner: Owner): Iterable<Key>;
  /** How fast a waiting entity gains on the others. The default is 1, and the least is 1/1024. */
  priority?(value: Value, key: Key, owner: Owner): number;
}

/** Who sees a `t.secret` field. Without such a rule nobody does. */
export interface SecretRule<Owner, Key> {
  /** Whether the field is sent. It gets the entity that holds the field and its key, or else the world. */
  reveal?(owner: Owner, key: Key): boolean;
}

/**
 * What one connection sees of a world: rules by the dotted path of a map or a secret, such as `"players.hand"`. A rule
 * inside a recursive type applies at every depth below the place that it names.
 */
export type View<T> = unknown extends T ? Record<string, MapRule<never, never, never> & SecretRule<never, never>>
  : {
    [Path in PathOf<T>]?:
      & MapRule<MemberAt<T, Path, 1>, MemberAt<T, Path, 0>, FieldAt<T, Path, "owner">>
      & SecretRule<FieldAt<T, Path, "owner">, FieldAt<T, Path, "key">>;
  };
