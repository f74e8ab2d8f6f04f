// What links, views and budgets do to a stream.
import * as t from "@tickpack/delta";
import { SnapshotReceiver } from "@tickpack/snapshot";
import { seeded } from "../delta/_testing/random.ts";
import { Arena, arena, PLAYER } from "./_arena.ts";
import type { Case } from "./_case.ts";
import { bodyDamager, damage } from "./_damage.ts";
import type { Value } from "./_json.ts";
import { type End, Session, type SessionOptions } from "./_session.ts";

const ORDERED = { ordered: true };
const ROUGH = { loss: 0.2, delay: 2, jitter: 3, duplicates: 0.1, late: 0.05, lateBy: 20 };

interface Game extends SessionOptions {
  ticks: number;
  players?: number;
  sender?: End;
  /** Runs before each tick, and may change its state. */
  before?(session: Session, tick: number, state: Value): void;
  mangle?(packet: Uint8Array, tick: number): Uint8Array[];
}

/** Plays the arena. */
export function play(name: string, game: Game): Case {
  const { ticks, players = 3, sender = { type: Arena }, before, mangle } = game;
  const session = new Session(name, sender, { stateEvery: 8, ...game }), next = arena(players);
  for (let tick = 0; tick < ticks; tick++) {
    const state = next();
    before?.(session, tick, state);
    session.play(state, undefined, mangle && ((packet) => mangle(packet, tick)));
  }
  return session.finish();
}

/** The same game on both kinds of link. */
export function onBothLinks(name: string, game: Game): Case[] {
  return [
    play(`${name}, ordered`, { ...game, connect: { ...game.connect, ...ORDERED } }),
    play(`${name}, lossy`, { weather: ROUGH, ...game }),
  ];
}

export function linkCases(): Case[] {
  const initial = arena(4)();
  return [
    ...onBothLinks("a plain game", { ticks: 60 }),
    ...onBothLinks("resyncs", { ticks: 30, before: ({ connection }, tick) => tick % 10 === 9 && connection.resync() }),
    ...onBothLinks("a sender that restarts", {
      ticks: 40,
      before: (session, tick) => tick === 15 && session.startSender({ type: Arena }),
    }),
    ...onBothLinks("an initial world", { ticks: 20, sender: { type: Arena, initial } }),
    play("a gap", { ticks: 12, connect: ORDERED, mangle: (packet, tick) => tick === 4 ? [] : [packet, packet] }),
    play("acks that take longer than the window", { ticks: 85, weather: { delay: 14, loss: 0.1 }, stateEvery: 20 }),
    play("learning inside a packet", { ticks: 4, players: 90, connect: ORDERED }),
    lateJoiner(),
    unevenTicks(),
    longGame("statistics that learn from fewer symbols", {}),
    longGame("a lean link", { view: { rows: { visible: () => true } } }),
  ];
}

export function viewCases(): Case[] {
  const view = { players: { visible: ({ at }: Value, key: number) => (Math.floor(at.x) + key) % 4 > 0 } };
  const Hidden = t.object({ players: t.map(t.int(), t.object({ ...PLAYER, health: t.secret(PLAYER.health) })) });
  const secrets = { "players.health": { reveal: ({ at }: Value) => Math.floor(at.x) % 2 === 0 } };
  const story = (tick: number) => Array.from({ length: 50 }, (_, i) => i * i + (i === 20 ? tick >> 4 : 0)).join();
  return [
    ...onBothLinks("a view", { ticks: 30, connect: { view } }),
    ...onBothLinks("a view of an initial world", {
      ticks: 15,
      connect: { view },
      sender: { type: Arena, initial: arena(4)() },
    }),
    ...onBothLinks("secrets", { ticks: 15, connect: { view: secrets }, sender: { type: Hidden } }),
    ...onBothLinks("a budget, and a sweep after a resync", {
      ticks: 50,
      players: 24,
      stateEvery: 12,
      connect: { maxBytes: 48 },
      before(session, tick, { players }) {
        if (tick === 25) session.connection.resync();
        if (tick >= 25) { for (const key of [3, 4, 5]) players.delete(key); }
      },
    }),
    play("a sweep on a lossy link", {
      ticks: 45,
      players: 16,
      stateEvery: 6,
      connect: { maxBytes: 48 },
      weather: { loss: 0.05 },
      before(session, tick, state) {
        // A transfer keeps the packets partial, so only a sweep can take the players away.
        if (tick === 20) session.connection.resync();
        if (tick >= 20) state.players = new Map([...state.players].slice(0, 2));
        if (tick >= 21) state.players.set(99, { at: { x: 0, y: 0 }, health: 1, name: story(0).repeat(4) });
      },
    }),
    ...onBothLinks("transfers", {
      ticks: 60,
      players: 2,
      connect: { maxBytes: 72 },
      before(_, tick, state) {
        state.news = story(tick);
        state.players.set(99, { at: { x: 0, y: 0 }, health: 1, name: story(0) });
      },
    }),
  ];
}

export function refusalCases(): Case[] {
  const random = seeded(5), limited = (players: t.AnyType) => ({ type: t.object({ players }) });
  const forged = [true, false].map((ordered) => {
    const damageBody = bodyDamager(random);
    return play(`damaged bodies with good checks, ${ordered ? "ordered" : "lossy"}`, {
      ticks: 40,
      connect: { ordered },
      mangle: (packet) => [damageBody(packet), packet],
    });
  });
  return [
    ...onBothLinks("damaged packets", { ticks: 30, mangle: (packet) => [damage(packet, random), packet] }),
    ...forged,
    ...onBothLinks("other first bytes", {
      ticks: 8,
      weather: {},
      mangle: (packet, tick) => [packet.with(0, tick), Uint8Array.of(tick, 1, 2, 3, 4, 5), packet],
    }),
    ...onBothLinks("a missed start", { ticks: 12, mangle: (packet, tick) => tick ? [packet] : [] }),
    play("a receiver that lacks the baseline", {
      ticks: 16,
      // Another receiver answers the first packets.
      before({ sender, connection }, tick, state) {
        if (tick > 0) return;
        const other = new SnapshotReceiver(Arena);
        sender.capture(state);
        other.receive(connection.encode());
        connection.acknowledge(other.ack());
      },
    }),
    ...onBothLinks("another initial world", {
      ticks: 6,
      weather: {},
      receiver: { type: Arena, initial: arena(1)() },
    }),
    ...onBothLinks("too many entities", {
      ticks: 8,
      weather: {},
      receiver: limited(t.map(t.int(), t.object(PLAYER), { maxLength: 2 })),
    }),
    play("too large a world", { ticks: 6, receiver: limited(t.withMaxSize(t.map(t.int(), t.object(PLAYER)), 8)) }),
    play("too long a string", {
      ticks: 6,
      receiver: limited(t.map(t.int(), t.object({ name: t.string({ maxLength: 1 }) }))),
    }),
  ];
}

/** The receiver joins a stream that another client has begun. */
function lateJoiner(): Case {
  const session = new Session("a handover", { type: Arena }, { connect: ORDERED, stateEvery: 8 }), next = arena(2);
  const first = session.connection;
  for (let tick = 0; tick < 5; tick++) session.encode(next());
  session.connect();
  for (let tick = 0; tick < 30; tick++) {
    session.sender.capture(next());
    first.encode();
    const packet = session.connection.encode();
    session.deliver(packet);
    if (tick % 8 === 0) session.deliver(packet);
  }
  return session.finish();
}

function unevenTicks(): Case {
  const session = new Session("uneven ticks", { type: Arena }, { weather: ROUGH, stateEvery: 8 }), next = arena(1);
  for (let i = 0; i < 20; i++) session.play(next(), i * 3 + (i > 8 ? 2 ** 40 : 0) + i % 2);
  return session.finish();
}

/** Many symbols in few columns and few bytes, so that counts are halved and sampling skips. */
function longGame(name: string, connect: Value): Case {
  const type = t.object({ rows: t.map(t.int(), t.int()) });
  const session = new Session(name, { type }, { connect: { ...connect, ...ORDERED }, stateEvery: 1000 });
  for (let tick = 0; tick < 120; tick++) {
    const rows = Array.from({ length: 200 }, (_, key) => [key, key + tick + (key === tick ? 9 : 0)] as const);
    session.play({ rows: new Map(rows) });
  }
  return session.finish();
}
