// Rules that no usual stream meets. Some of these packets are put together by hand, as the specification has them.
import { crc32 } from "node:zlib";
import * as t from "@tickpack/delta";
import { Encoder } from "../snapshot/_entropy/encoder.ts";
import { PACKET, TABLE } from "../snapshot/_model/contexts.ts";
import { Body } from "./_body.ts";
import type { Case } from "./_case.ts";
import type { Value } from "./_json.ts";
import { Session } from "./_session.ts";

const KEY = 2, HANDOVER = 3, MESSAGES = 4, DESCRIPTION = 5;
const KEY_BODY = 13, PARTIAL = 1, OPERATES = 16;
const ORDERED = { connect: { ordered: true } };
const Counter = { type: t.int() };

export function cornerCases(): Case[] {
  const Loop: t.AnyType = t.optional(t.lazy(() => Loop));
  const short = t.withMaxSize(t.lazy(() => t.string()), 2);
  const negative = { min: -3, max: -1, bits: 4 };
  const elements = [t.float(negative), t.float({ ...negative, clamp: true }), t.angle({ bits: 8 })];
  return [
    messageWithoutTick(),
    badDescription("a description whose length is no varint", Array(9).fill(255)),
    badDescription("a description of no type", [2, 1, 7]),
    shortHandovers(),
    messageWithDefault(),
    keyPacketsThatStartOtherwise(),
    keyPacketWithOtherMessages(),
    ...depthCases(),
    ...eitherCases(),
    equalKeys("keys of 0 and -0", t.tuple([t.float64()]), t.numberKey(), [[0], [-0]]),
    equalKeys("bigint keys with leading zeros", t.bytes(), t.bigint(), [Uint8Array.of(2), Uint8Array.of(0, 2)]),
    evolved("layers that repeat", t.optional(t.int()), Loop, 1),
    evolved("a size limit on a lazy element", t.array(t.lazy(() => t.string())), t.array(short), ["long"]),
    evolved("a size limit on a lazy field", t.lazy(() => t.string()), short, "long"),
    evolved("no option of either fits", t.object({ a: t.string() }), t.either([t.int(), t.object({ a: t.int() })]), {
      a: "",
    }),
    alike("a size limit on a lazy option", t.optional(t.lazy(() => t.string())), t.optional(short), "long"),
    new Session("blank typed arrays", {
      type: t.tuple(elements.map((element) => t.typedArray(Float64Array, { element, length: 2 }))),
    }).finish(),
    ...tagCases(),
    strayKeyPackets(),
    partialThatOperates(),
    allUpdateOfTwo(),
  ];
}

function sealed(kind: number, chain: number, rest: Iterable<number>): Uint8Array {
  const body = Uint8Array.from(rest), hash = crc32(body, chain);
  return Uint8Array.of(kind, hash, hash >> 8, hash >> 16, ...body);
}

function slice(kind: number, data: number[], inner: Uint8Array, place = 1): Uint8Array {
  return sealed(kind, kind, [place, data.length, ...data, ...inner]);
}

function wordOf(number: number): number[] {
  return [0, 8, 16, 24].map((shift) => number >>> shift & 255);
}

/** The key packet, as if a sender with this fingerprint had made it. */
function withFingerprint(packet: Uint8Array, fingerprint: number): Uint8Array {
  return sealed(KEY, 0, [...wordOf(fingerprint), ...packet.subarray(8)]);
}

/** The second link's stream has no record of a tick. */
function messageWithoutTick(): Case {
  const session = new Session("a message before any tick", { ...Counter, messages: { ping: t.literal(1) } }, ORDERED);
  session.sender.broadcast("ping", 1);
  const first = session.encode(1, 7), [, , , , , length, , , ...rest] = first;
  session.deliver(first);
  session.connection.resync();
  // The new key packet repeats the message, in a slice of the same length.
  const key = session.encode(2, 8).subarray(6 + length);
  session.deliver(slice(MESSAGES, rest.slice(0, length - 2), key));
  return session.finish();
}

function messageWithDefault(): Case {
  const damage = t.float({ step: 0.1 });
  const session = new Session("a default in a message", { ...Counter, messages: { shot: t.object({ by: t.int() }) } }, {
    receiver: { ...Counter, messages: { shot: t.object({ damage }) }, messageDefaults: { "shot.damage": 0.3 } },
  });
  for (let tick = 0; tick < 3; tick++) {
    session.sender.broadcast("shot", { by: tick });
    session.play(tick);
  }
  return session.finish();
}

function badDescription(name: string, stream: number[]): Case {
  const session = new Session(name, Counter, ORDERED);
  const key = withFingerprint(session.encode(1), crc32(Uint8Array.from(stream.slice(1))));
  for (const length of [1, stream.length, 0]) session.deliver(slice(DESCRIPTION, stream.slice(0, length), key));
  return session.finish();
}

/** An older connection's first packet counts as a reconnect, and its resync only once the link is broken. */
function strayKeyPackets(): Case {
  const session = new Session("key packets of an older connection", Counter, ORDERED);
  const older = session.sender.connect({ ordered: true }),
    [first, resync] = [1, 2].map((count) => {
      session.sender.capture(count);
      older.resync();
      return older.encode();
    });
  const [key, delta, next] = [3, 4, 5].map((count) => session.encode(count));
  for (const packet of [key, resync, delta, first, key, next, resync]) session.deliver(packet);
  return session.finish();
}

/** The second packet differs only in its flags, and is right. */
function partialThatOperates(): Case {
  const session = new Session("a partial packet with the flag for operations", Counter);
  const envelope = session.encode(0).subarray(4, KEY_BODY);
  for (const flags of [PARTIAL | OPERATES, PARTIAL]) {
    // The rest of the header, and no operations.
    const body = new Body().symbol(flags).counts(0, 0).bits(0, 1).counts(0);
    session.deliver(sealed(KEY, 0, [...envelope, ...body.finish()]));
  }
  return session.finish();
}

/** The last packet has 2 in place of the 0 that says that not all active entries update. */
function allUpdateOfTwo(): Case {
  const session = new Session("a flag for all updates that is 2", Counter, ORDERED), { symbol } = Encoder.prototype;
  for (const count of [1, 2]) session.deliver(session.encode(count));
  Encoder.prototype.symbol = function (context, value) {
    symbol.call(this, context, context === PACKET.SIZE + TABLE.ALL_UPDATE ? 2 : value);
  };
  try {
    session.deliver(session.encode(2));
  } finally {
    Encoder.prototype.symbol = symbol;
  }
  return session.finish();
}

function shortHandovers(): Case {
  const session = new Session("handovers that are too short", Counter, ORDERED);
  const key = session.encode(1), chain = crc32(key.subarray(4));
  session.deliver(key);
  session.deliver(sealed(HANDOVER, chain, [1, 2, 3]));
  // One zero byte holds statistics with no distributions.
  for (const delta of [[], [8], [8, 0]]) {
    session.deliver(sealed(HANDOVER, chain, [...wordOf(chain), ...wordOf(delta.length), 0, ...delta]));
  }
  session.deliver(session.encode(2));
  return session.finish();
}

/** The second key packet comes from a connection with a view, whose table starts empty. */
function keyPacketsThatStartOtherwise(): Case {
  const initial = new Map([[1, 1], [2, 2]]);
  const session = new Session("key packets that start otherwise", { type: t.map(t.int(), t.int()), initial });
  const other = session.sender.connect({ view: { "": { visible: () => false } } } as Value);
  session.deliver(session.encode(initial));
  other.encode();
  session.sender.capture(initial);
  session.deliver(other.encode());
  return session.finish();
}

/** Only the data of a slice of messages tells two such packets apart. Here that is the record of a tick. */
function keyPacketWithOtherMessages(): Case {
  const session = new Session("a key packet that comes again with other messages", Counter, ORDERED);
  const key = session.encode(1), withTick = (tick: number, place?: number) => slice(MESSAGES, [0, tick], key, place);
  const packets = [key, key, withTick(1), withTick(1), withTick(1, 0), withTick(2), key];
  for (const packet of [...packets, slice(DESCRIPTION, [9], key), slice(MESSAGES, [], key)]) session.deliver(packet);
  return session.finish();
}

/** An entity of 801 levels, and then one of 800. It counts two itself, each link one, and the end `levels`. */
function depthCases(): Case[] {
  const ends: [string, t.AnyType, Value, number][] = [
    ["numbers", t.int(), 1, 0],
    ["a typed array", t.typedArray(Int8Array), Int8Array.of(1), 1],
    ["a set", t.set(t.string()), new Set(["a"]), 3],
  ];
  return ends.map(([name, end, value, levels]) => {
    const Link: t.AnyType = t.tuple([t.either([end, t.lazy(() => Link, { maxDepth: 1000 })])]);
    // No sender writes 801 levels. But empty bytes travel as an empty list does, and count one level less.
    const worldWith = (empty: t.AnyType) => ({ type: t.map(t.int(), t.tuple([empty, Link])) });
    const session = new Session(`the depth limit, with ${name} at the end`, worldWith(t.bytes()), {
      ...ORDERED,
      receiver: worldWith(t.array(t.literal(0))),
    });
    for (const depth of [801, 800]) {
      let link = [value];
      for (let level = 2 + levels; level < depth; level++) link = [link];
      session.connection.resync();
      const key = session.encode(new Map([[1, [new Uint8Array(), link]]]));
      session.deliver(withFingerprint(key, session.finish().schema.fingerprint));
    }
    return session.finish();
  });
}

/** Each packet changes an empty collection. Its items have no lanes and no fields, so a tag is all that they hold. */
function tagCases(): Case[] {
  const EDITED = 1, NEW = 2, TAGGED = 3, END = 0, INSERT = 3, INSERT_TAGGED = 6, SAFE = Number.MAX_SAFE_INTEGER;
  type Change = (body: Body) => Body;
  const tagged = (...gaps: number[]): Change => (body) => body.counts(TAGGED, gaps.length).integers(...gaps);
  const inserted = (gap: number): Change => (body) => body.counts(EDITED, INSERT_TAGGED).integers(gap).counts(END);
  const untagged: Change = (body) => body.counts(NEW, 0);

  function caseOf(name: string, type: t.AnyType, empty: Value, changes: Change[]): Case {
    const session = new Session(name, { type: t.array(type), initial: [empty] });
    for (const change of changes) {
      session.connection.resync();
      const envelope = session.encode([empty]).subarray(4, KEY_BODY);
      // The header, table 1, an update of that box, and an edit of the outer list that updates its one item.
      const body = new Body().symbol(OPERATES).counts(0).bits(0, 1).counts(1, 1).counts(2, 0).counts(EDITED, 1);
      session.deliver(sealed(KEY, 0, [...envelope, ...change(body).counts(END, END).finish()]));
    }
    return session.finish();
  }

  const Item = t.object({});
  return [
    caseOf("tags in a new list", t.array(Item), [], [tagged(0, 4, -3), tagged(SAFE - 1), tagged(0)]),
    caseOf("tags in an insertion", t.array(Item), [], [inserted(SAFE - 1), inserted(0)]),
    caseOf("tags out of range", t.array(Item), [], [tagged(-1), tagged(SAFE - 1, 0), inserted(-1), inserted(SAFE)]),
    caseOf("tags in a set", t.set(Item), new Set(), [
      tagged(0),
      inserted(0),
      (body) => body.counts(EDITED, INSERT, END),
    ]),
    caseOf("tags in a typed array", t.typedArray(Int8Array), new Int8Array(), [tagged(), untagged]),
    caseOf("tags in bytes", t.bytes(), new Uint8Array(), [tagged(), untagged]),
  ];
}

/** Each option rounds in its own way, so a wrong choice shows in the hash of the initial world, or in the default. */
function eitherCases(): Case[] {
  const [tens, ones] = [10, 1].map((step) => t.float({ step })), lazy = (type: t.AnyType) => t.lazy(() => type);
  const Loop: t.AnyType = t.either([t.bool(), t.lazy(() => Loop), lazy(ones)]);
  const eithers = [
    [lazy(t.bool()), lazy(tens), lazy(ones)],
    [lazy(tens), ones],
    [lazy(tens), t.any()],
    [t.optional(t.any()), tens],
    [t.either([t.bool(), t.nullable(lazy(tens))]), lazy(ones)],
    [t.optional(lazy(t.any())), lazy(tens)],
    [lazy(Loop)],
  ].map((options) => t.either([t.string(), ...options]));
  const type = t.object({ all: t.tuple(eithers) }), all = eithers.map(() => 12.5);
  const initial = new Session("eithers in an initial world", { type, initial: { all } }, ORDERED);
  initial.play({ all });
  const lacking = new Session("eithers in a default", { type: t.object({}) }, {
    receiver: { type, defaults: { all } },
  });
  for (let tick = 0; tick < 2; tick++) lacking.play({});
  return [initial.finish(), lacking.finish()];
}

/** A sender whose type has the same layouts as the receiver's passes for one with that type. */
function alike(name: string, sent: t.AnyType, own: t.AnyType, value: Value): Case {
  const session = new Session(name, { type: t.array(sent) }, { ...ORDERED, receiver: { type: t.array(own) } });
  session.deliver(withFingerprint(session.encode([value]), session.finish().schema.fingerprint));
  return session.finish();
}

function equalKeys(name: string, sent: t.AnyType, own: t.AnyType, keys: Value[]): Case {
  return alike(name, t.map(sent, t.bool()), t.map(own, t.bool()), new Map(keys.map((key) => [key, true])));
}

function evolved(name: string, sent: t.AnyType, own: t.AnyType, field: Value): Case {
  const session = new Session(name, { type: t.object({ field: sent, extra: t.int() }) }, {
    receiver: { type: t.object({ field: own }) },
  });
  for (let extra = 0; extra < 3; extra++) session.play({ field, extra });
  return session.finish();
}
