import type { ByteSource } from "@tickpack/bitstream";
import { decode, openInput } from "./_decode.ts";
import { encode } from "./_encode.ts";
import { type Definition, type Format, toFormat } from "./_format.ts";
import { checkCallOptions } from "./_options.ts";
import { type Guard, type Rule, toRule } from "./guard.ts";
import { type Accepted, type Counters, type Outcome, type Refusal, refusal, Tally } from "./outcome.ts";
import type { Newest, Upgrades, Value, Versions } from "./versions.ts";

/** What sender and receiver must agree on. */
export type PacketDefinition<V extends Versions> =
  & {
    /** A packer for each version. The highest is the newest. */
    versions: V;
    /** Adds a CRC-32, for a link that has no checksum of its own. Default false. */
    checksum?: boolean;
    /** The largest packet to write or read. Default 16 MiB. */
    maxBytes?: number;
  }
  & ([Exclude<keyof V, Newest<V>>] extends [never] ? { upgrades?: Record<number, never> } : {
    /** For each version but the newest, a function that turns its value into the next version's. */
    upgrades: Upgrades<V>;
  });

/** How to encode one packet. */
export interface EncodeOptions<V extends Versions, Version extends keyof V = Newest<V>> {
  /** The version to write, whose type the value must have. Default the newest. */
  version?: Version;
  /** An old value that the receiver holds too. The packet is then a delta against it. */
  baseline?: V[Version] extends { write: unknown; read: unknown } ? Value<V, Version> | undefined : undefined;
  /** A buffer to fill from its start. Any of it may be overwritten, and the result is a view of it. */
  into?: ByteSource;
}

/** How to decode one packet. */
export interface DecodeOptions<V extends Versions> {
  /** The old value, in case the packet is a delta. It is never changed, but the result may share parts of it. */
  baseline?: Value<V, keyof V> | undefined;
}

/** One kind of message, in all its versions. */
export interface Packet<V extends Versions> {
  /** The packet for a value. Throws if the value does not fit its type, `into` or `maxBytes`. */
  encode<Version extends keyof V = Newest<V>>(
    value: Value<V, NoInfer<Version>>,
    options?: EncodeOptions<V, Version>,
  ): Uint8Array<ArrayBuffer>;
  /** The value in the newest version, or undefined if the packet is refused. No input makes it throw. */
  decode(input: unknown, options?: DecodeOptions<V>): Value<V> | undefined;
  /** Like `decode`, but says which version came, or why and where the packet was refused. No input makes it throw. */
  inspect(input: unknown, options?: DecodeOptions<V>): Accepted<Value<V>, Value<V, keyof V>> | Refusal;
  /**
   * Decodes, finds the value's target and updates it. Returns false if the packet is refused or the target is
   * undefined or null. Only errors of the two callbacks are thrown.
   */
  apply<Target>(
    input: unknown,
    find: (value: Value<V>) => Target | undefined | null,
    update: (target: Target, value: Value<V>) => void,
    options?: DecodeOptions<V>,
  ): boolean;
  /** The same format with one more guard, and counters of its own. Guards see the upgraded value. */
  guard(guard: Guard<Value<V>>): Packet<V>;
  /** Live counts of what was accepted and refused. */
  readonly counters: Counters;
}

/** What a link needs of a packet. */
export interface Parts {
  readonly format: Format;
  readonly rules: readonly Rule[];
  readonly tally: Tally;
}

export const partsOf: WeakMap<object, Parts> = /* @__PURE__ */ new WeakMap();

/**
 * Defines a packet from any packers, hand-written or from `@tickpack/delta`. A bad definition throws `TypeError`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { definePacket } from "@tickpack/packet";
 *
 * const Score = definePacket({
 *   versions: { 1: t.int(), 2: t.object({ points: t.int(), team: t.string() }) },
 *   upgrades: { 1: (points) => ({ points, team: "red" }) },
 * });
 * assert.deepEqual(Score.decode(Score.encode(7, { version: 1 })), { points: 7, team: "red" });
 * ```
 */
export function definePacket<V extends Versions>(definition: PacketDefinition<V>): Packet<V> {
  return createPacket(toFormat(definition as Definition), []) as unknown as Packet<V>;
}

function createPacket(format: Format, rules: readonly Rule[]): object {
  type Options = { baseline?: unknown };
  const tally = new Tally();

  function read(input: unknown, options?: Options): Outcome {
    checkCallOptions(options, ["baseline"], "decode");
    const bytes = openInput(input);
    return bytes instanceof Uint8Array ? decode(format, rules, bytes, 0, options?.baseline) : bytes;
  }

  const packet = {
    counters: tally,
    encode: (value: unknown, options?: Options) => encode(format, value, options),
    inspect: (input: unknown, options?: Options) => tally.count(read(input, options)),
    guard: (guard: unknown) => createPacket(format, [...rules, toRule(guard)]),
    decode(input: unknown, options?: Options) {
      const outcome = tally.count(read(input, options));
      return outcome.ok ? outcome.value : undefined;
    },
    apply(
      input: unknown,
      find: (value: unknown) => unknown,
      update: (target: unknown, value: unknown) => void,
      options?: Options,
    ) {
      let outcome = read(input, options);
      const target = outcome.ok ? find(outcome.value) : undefined;
      if (outcome.ok && (target === undefined || target === null)) {
        outcome = refusal("missing-target", "The packet's target does not exist", outcome.bitOffset);
      }
      tally.count(outcome);
      if (outcome.ok) update(target, outcome.value);
      return outcome.ok;
    },
  };
  partsOf.set(packet, { format, rules, tally });
  return packet;
}
