import { checkOptions } from "@tickpack/bitstream/options";
import { decode, openInput } from "./_decode.ts";
import { encode, type Options } from "./_encode.ts";
import { checkCallOptions } from "./_options.ts";
import { type Accepted, type Counters, type Refusal, refusal, Tally } from "./outcome.ts";
import { type DecodeOptions, type EncodeOptions, type Packet, type Parts, partsOf } from "./packet.ts";
import type { Newest, Value, Versions } from "./versions.ts";

/** @internal */
type Kinds = { readonly [kind: string]: { readonly id: number; readonly packet: { readonly counters: Counters } } };

/** @internal */
type VersionsOf<Kind extends Kinds[string]> = Kind["packet"] extends Packet<infer V extends Versions> ? V : never;

/** @internal */
type LinkOptions<K extends Kinds> = {
  /** For each kind that may come as a delta, its baseline. */
  baselines?: { readonly [Kind in keyof K]?: DecodeOptions<VersionsOf<K[Kind]>>["baseline"] };
};

/** @internal */
type Inspected<K extends Kinds> = {
  [Kind in keyof K]:
    & { readonly kind: Kind }
    & Accepted<Value<VersionsOf<K[Kind]>>, Value<VersionsOf<K[Kind]>, keyof VersionsOf<K[Kind]>>>;
}[keyof K];

/** A value and its kind, which narrows it. */
export type Message<K extends Kinds> = {
  [Kind in keyof K]: { kind: Kind; value: Value<VersionsOf<K[Kind]>> };
}[keyof K];

/** Several kinds of packet on one connection. */
export interface Link<K extends Kinds> {
  /** The kind's id as one byte, and then its packet. */
  encode<Kind extends keyof K, Version extends keyof VersionsOf<K[Kind]> = Newest<VersionsOf<K[Kind]>>>(
    kind: Kind,
    value: Value<VersionsOf<K[Kind]>, NoInfer<Version>>,
    options?: EncodeOptions<VersionsOf<K[Kind]>, Version>,
  ): Uint8Array<ArrayBuffer>;
  /** The message, or undefined if it is refused. No input makes it throw. */
  decode(input: unknown, options?: LinkOptions<K>): Message<K> | undefined;
  /** Like `decode`, but says which version came, or why and where the message was refused. No input makes it throw. */
  inspect(input: unknown, options?: LinkOptions<K>): Inspected<K> | Refusal;
  /**
   * Calls the handler of the message's kind. Returns false if the message is refused, as one of a kind without a
   * handler is. Only a handler's errors are thrown.
   */
  dispatch(
    input: unknown,
    handlers: { readonly [Kind in keyof K]?: (value: Value<VersionsOf<K[Kind]>>) => void },
    options?: LinkOptions<K>,
  ): boolean;
  /** Live counts over all kinds. Each packet's own counters count its kind. */
  readonly counters: Counters;
}

type ByKind<T> = Record<string, T | undefined>;
type Handlers = ByKind<(value: unknown) => void>;
type Baselines = { baselines?: ByKind<unknown> };
type Route = Parts & { readonly kind: string; readonly id: number };

/**
 * Gives each kind of packet a name for the code and an id, 0 to 255, for the wire.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 * import { defineLink, definePacket } from "@tickpack/packet";
 *
 * const link = defineLink({
 *   chat: { id: 1, packet: definePacket({ versions: { 1: t.string() } }) },
 *   ping: { id: 2, packet: definePacket({ versions: { 1: t.int() } }) },
 * });
 * assert.deepEqual(link.decode(link.encode("ping", 40)), { kind: "ping", value: 40 });
 * ```
 */
export function defineLink<K extends Kinds>(kinds: K): Link<K> {
  const tally = new Tally();
  const byId = toRoutes(kinds);
  const byKind = new Map(byId.flatMap((route) => route ? [[route.kind, route]] : []));

  function read(input: unknown, options?: Baselines, handlers?: Handlers) {
    checkCallOptions(options, ["baselines"], "decode");
    const bytes = openInput(input);
    if (!(bytes instanceof Uint8Array)) return tally.count(bytes);
    const route = byId[bytes[0]];
    if (!route) return tally.count(refusal("unknown-kind", `Kind ${bytes[0]} is not defined`, 0));
    const { kind, format, rules } = route;
    if (handlers && !lookUp(handlers, kind)) return tally.count(refusal("unknown-kind", `No handler for ${kind}`, 0));
    const outcome = tally.count(route.tally.count(decode(format, rules, bytes, 1, lookUp(options?.baselines, kind))));
    return outcome.ok ? { ok: true as const, kind, accepted: outcome } : outcome;
  }

  return {
    counters: tally,
    encode(kind: string, value: unknown, options?: Options) {
      const route = byKind.get(kind);
      if (!route) throw new RangeError(`Cannot encode kind ${kind}: the link has ${[...byKind.keys()].join(", ")}`);
      return encode(route.format, value, options, route.id);
    },
    decode(input: unknown, options?: Baselines) {
      const found = read(input, options);
      return found.ok ? { kind: found.kind, value: found.accepted.value } : undefined;
    },
    inspect(input: unknown, options?: Baselines) {
      const found = read(input, options);
      return found.ok ? { kind: found.kind, ...found.accepted } : found;
    },
    dispatch(input: unknown, handlers: Handlers, options?: Baselines) {
      const found = read(input, options, handlers);
      if (found.ok) handlers[found.kind]!(found.accepted.value);
      return found.ok;
    },
  } as unknown as Link<K>;
}

function toRoutes(kinds: Kinds): (Route | undefined)[] {
  const byId = new Array<Route | undefined>(256).fill(undefined);
  for (const [kind, entry] of Object.entries(kinds)) {
    const { id, packet } = entry;
    const fail = (problem: string) => new TypeError(`Cannot define kind ${kind}: ${problem}`);
    const parts = partsOf.get(packet);
    if (!parts) throw fail("give it { id, packet }, with a packet from definePacket()");
    checkOptions(entry, ["id", "packet"], "defineLink");
    if (!Number.isInteger(id) || id < 0 || id > 255) throw fail(`id ${id} is not an integer from 0 to 255`);
    if (byId[id]) throw fail(`id ${id} belongs to ${byId[id].kind}`);
    byId[id] = { ...parts, kind, id };
  }
  return byId;
}

/** Finds a class's methods too, but not what every object inherits, as a kind may be named "constructor". */
function lookUp<T>(object: ByKind<T> | undefined, kind: string): T | undefined {
  return object && (Object.hasOwn(object, kind) || !(kind in Object.prototype)) ? object[kind] : undefined;
}
