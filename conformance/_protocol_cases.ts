// Messages, and senders whose types differ from the receiver's.
import * as t from "@tickpack/delta";
import { Arena, arena, PLAYER } from "./_arena.ts";
import type { Case } from "./_case.ts";
import type { Value } from "./_json.ts";
import { onBothLinks, play } from "./_link_cases.ts";
import { Session } from "./_session.ts";

const messages = { shot: t.object({ by: t.int(), at: t.vec2({ step: 0.1 }) }), chat: t.string() };

function talk({ sender, connection }: Session, tick: number): void {
  if (tick % 3 === 0) sender.broadcast("shot", { by: tick, at: { x: tick / 2, y: 1 } });
  if (tick % 6 === 0) connection.send("chat", "hello ".repeat(tick));
  if (tick === 20) connection.resync();
}

export function messageCases(): Case[] {
  const sender = { type: Arena, messages };
  return [
    ...onBothLinks("messages", { ticks: 30, players: 1, sender, before: talk }),
    ...onBothLinks("messages in slices", { ticks: 30, players: 1, sender, before: talk, connect: { maxBytes: 64 } }),
    ...onBothLinks("messages of a server that restarts within a round trip", {
      ticks: 24,
      players: 1,
      sender,
      weather: { delay: 4 },
      before(session, tick) {
        if (tick === 2) session.startSender(sender);
        if (tick < 8) session.connection.send("chat", `at ${tick}`);
      },
    }),
    play("messages that are lost", {
      ticks: 266,
      players: 1,
      sender,
      connect: { ordered: true },
      before: ({ connection }, tick) => (tick === 2 || tick === 262) && connection.send("chat", `at ${tick}`),
      mangle: (packet, tick) => tick < 2 || tick > 262 ? [packet] : [],
    }),
  ];
}

const variants = (...names: string[]) => t.union("kind", Object.fromEntries(names.map((name) => [name, t.object({})])));
const Item = t.object({ id: t.int(), n: t.int() });
const Chain: t.AnyType = t.object({ next: t.optional(t.lazy(() => Chain)) });

/** By name: the sender's type of a field, the receiver's, a value, and perhaps the receiver's default. */
const CHANGES: Record<string, [t.AnyType, t.AnyType, Value, Value?]> = {
  "a float for an int": [t.float({ step: 0.5 }), t.int({ min: 0, max: 1 }), 7.5],
  "another layout": [t.vec2({ step: 1 }), t.vec2({ step: 0.1, layout: "array" }), { x: 1, y: 2 }],
  "an enum for a string": [t.enum(["a", "b"]), t.string(), "b"],
  "an unknown enum value": [t.enum(["a", "c"]), t.enum(["a", "b"]), "c"],
  "no value for null": [t.optional(t.int()), t.nullable(t.int()), undefined],
  "no value for a default": [t.optional(t.int()), t.int(), undefined, 5],
  "an unknown variant": [variants("b", "c"), variants("a", "b"), { kind: "c" }],
  "a plain type for either": [t.vec2({ step: 1 }), t.either([t.int(), t.vec2({ step: 1, layout: "array" })]), {
    x: 1,
    y: 2,
  }],
  "anything for any": [t.array(Item), t.any(), [{ id: 1, n: 2 }]],
  "a map for entities": [
    t.map(t.int(), t.object({ n: t.int() })),
    t.entities(Item, { key: "id" }),
    new Map([[1, { n: 2 }]]),
  ],
  "a record for a map": [t.record(t.int()), t.map(t.string(), t.int()), { a: 1 }],
  "a longer tuple": [t.tuple([t.int(), t.string()]), t.tuple([t.int()]), [1, "x"]],
  "another typed array": [t.typedArray(Int8Array), t.typedArray(Float32Array), Int8Array.of(-1, 2)],
  "a recursive type": [Chain, Chain, { next: { next: {} } }],
  "no fit: a string for a number": [t.string(), t.int(), "x"],
  "no fit: null for an object": [t.literal(null), t.object({ x: t.int() }), null],
  "no fit: no value": [t.optional(t.int()), t.int(), 1],
  "no fit: a missing field": [t.array(t.object({ id: t.int() })), t.array(Item), []],
  "no fit: another turn": [t.angle({ turn: 360, bits: 8 }), t.angle({ bits: 8 }), 0],
  "no fit: a narrower class": [t.typedArray(Int16Array), t.typedArray(Int8Array), Int16Array.of(1)],
  "no fit: nested lists": [t.array(t.array(t.bool())), t.array(t.array(t.int())), []],
};

export function evolutionCases(): Case[] {
  const Player = t.object({ mana: t.int(), at: PLAYER.at, title: t.optional(t.string()) });
  const type = t.object({ players: t.map(t.int(), Player), time: t.number() });
  const receiver = { type, defaults: { "players.mana": 50 }, messages: { shot: t.object({ by: t.int() }) } };
  const game = { ticks: 40, players: 2, receiver, sender: { type: Arena, messages }, before: talk };
  const changes = Object.entries(CHANGES).map(([name, [sent, own, field, fallback]]) => {
    const session = new Session(name, { type: t.object({ field: sent, extra: t.int() }) }, {
      receiver: { type: t.object({ field: own }), defaults: fallback && { field: fallback } },
    });
    for (let extra = 0; extra < 3; extra++) session.play({ field, extra });
    return session.finish();
  });
  return [
    ...changes,
    ...onBothLinks("fields and messages that come and go", game),
    ...onBothLinks("a description in slices", { ...game, ticks: 60, connect: { maxBytes: 120 } }),
    ...onBothLinks("a waived initial world", { ticks: 25, receiver, sender: { type: Arena, initial: arena(2)() } }),
    play("a sender that changes its types", {
      ticks: 16,
      stateEvery: 1,
      players: 1,
      before: (session, tick) => tick === 5 && session.startSender({ type: Arena, messages }),
    }),
  ];
}
