import type { Packer } from "@tickpack/bitstream";

/** A packer for each version, from 1 to 255. */
// deno-lint-ignore no-explicit-any
export type Versions = { readonly [version: number]: Packer<any> };

/** The type of a version's values: the newest version's, unless others are named. */
export type Value<V extends Versions, Version = Newest<V>> = Version extends keyof V & number
  ? ReturnType<V[Version]["unpack"]>
  : never;

/** @internal */
export type Newest<V> = Ascending<keyof V> extends [...unknown[], infer Last extends keyof V] ? Last : never;

/** @internal */
export type Upgrades<V extends Versions, Order = Ascending<keyof V>> = Order extends
  [infer From extends number, infer To, ...infer Rest]
  ? { readonly [_ in From]: (value: Value<V, From>) => Value<V, To> } & Upgrades<V, [To, ...Rest]>
  : unknown;

/**
 * Types cannot compare numbers, so this counts up from 0 and collects the ones in `Numbers`.
 *
 * @internal
 */
type Ascending<Numbers, Count extends 0[] = [], Found extends number[] = []> = [Numbers] extends [never] ? Found
  : Count["length"] extends 256 ? Found
  : Ascending<
    Exclude<Numbers, Count["length"]>,
    [...Count, 0],
    Count["length"] extends Numbers ? [...Found, Count["length"]] : Found
  >;
