import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { below, pick, randomType } from "../delta/_testing/random.ts";
import { eachSeed } from "./_testing/client.ts";
import { CALM, randomWeather, Wire } from "./_testing/network.ts";
import { SnapshotEvents } from "./events/mod.ts";
import { SnapshotReceiver, SnapshotSender } from "./mod.ts";

const RUNS = 10, TICKS = 120, SETTLING = 120, MOST_TICKS = 3000;
const messages = { note: t.array(t.int()) };

/** The hints that take a world from one state to another. */
function hintsOf({ players: before }, { players }) {
  return { players: [...players.keys(), ...before.keys()].filter((id) => before.get(id) !== players.get(id)) };
}

/**
 * Plays `next(tick)` and some messages to clients that join late, skip ticks, resync and suffer bad weather, and then
 * lets the world rest.
 */
function simulate(random, type, first, next, clientOptions) {
  const shared = { messages, initial: random() < 0.3 ? first : undefined, onError: assert.ifError };
  const sender = new SnapshotSender(type, shared), history = new Map();
  const clients = Array.from({ length: 6 }, (_, id) => {
    const ordered = id < 4, weather = () => ordered ? { ...CALM, delay: below(random, 3) } : randomWeather(random);
    const [down, up] = [new Wire(random, weather()), new Wire(random, weather())];
    const joinAt = id && below(random, 40), skips = pick(random, [0, 0, 0.02, 0.5]), period = pick(random, [1, 1, 3]);
    const receiver = new SnapshotReceiver(type, shared), heard = [];
    new SnapshotEvents(receiver).onMessage("note", (note, tick) => heard.push([note, tick]));
    return {
      heard,
      told: [],
      ordered,
      down,
      up,
      joinAt,
      skips,
      period,
      receiver,
      ...clientOptions(id),
    };
  });
  let state = first, snapped, tick = pick(random, [0, 0, 1.7e12]);
  const stride = pick(random, [1, 1, 16]);

  const hasHints = first?.players instanceof Map && random() < 0.5;
  const isBusy = ({ connection, heard, told }) => connection.oversized.length || heard.length < told.length;

  for (
    let now = 0, busyAt = TICKS;
    now < Math.min(busyAt + SETTLING, MOST_TICKS);
    now++, tick += stride + (stride > 1 ? below(random, 3) : 0)
  ) {
    for (const client of clients) {
      if (now === client.joinAt) client.connection = sender.connect({ ordered: client.ordered, ...client.options });
      if (now === TICKS && !client.ordered) client.down.weather = client.up.weather = { ...CALM, loss: 0.1, delay: 1 };
    }
    const before = state;
    if (now >= TICKS && clients.some(isBusy)) busyAt = now;
    if (now < TICKS) state = next(state, now);
    while (now < TICKS && random() < 0.2) {
      const note = Array.from({ length: pick(random, [1, 1, 1, 60]) }, () => below(random, 999));
      const joined = clients.filter(({ connection }) => connection), only = random() < 0.5 && pick(random, joined);
      if (only) only.connection.send("note", note);
      else sender.broadcast("note", note);
      for (const { told } of only ? [only] : joined) told.push([note, tick]);
    }
    sender.capture(state, tick, hasHints && now ? { changed: hintsOf(before, state) } : {});
    if (now < TICKS) snapped = type.snap(state);
    history.set(tick, { now, state, snapped });
    for (const client of random() < 0.5 ? clients : clients.toReversed()) {
      const { connection, receiver, down, up, options } = client;
      if (!connection) continue;
      for (const ack of up.take(now)) connection.acknowledge(ack);
      if (now < TICKS && random() < 0.01) connection.resync();
      if (now >= TICKS || now % client.period === 0 && random() >= client.skips) {
        const packet = connection.encode();
        assert.ok(packet.length <= (options?.maxBytes ?? Infinity), `a packet has ${packet.length} bytes`);
        down.send(now, packet);
      }
      for (const packet of down.take(now)) {
        const before = receiver.tick;
        if (receiver.receive(packet)) {
          assert.ok(receiver.tick > before, "the tick went backward");
          client.check(receiver, history, client);
        } else assert.ok(!client.ordered && ["stale", "duplicate"].includes(receiver.refusal), receiver.refusal);
        up.send(now, receiver.ack());
      }
    }
  }
  for (const client of clients) {
    assert.equal(history.get(client.receiver.tick).state, state, "the client is behind");
    assert.deepEqual(client.heard, client.told);
    client.checkAtRest?.(client.receiver, history, client);
  }
}

test("every applied state is the captured one, for any type over any link", () =>
  eachSeed(RUNS, (random) => {
    const { type, value, edit } = randomType(random, 4);
    const check = ({ state, tick }, history) => assert.deepEqual(state, history.get(tick).snapped);
    simulate(random, type, value(random), (state) => random() < 0.2 ? state : edit(state, random), () => ({ check }));
  }));

test("views and budgets, alone and together, show whole entities that only move forward, and converge", () =>
  eachSeed(RUNS, (random) => {
    const [field, other] = [randomType(random, 2), randomType(random, 2)];
    const Player = t.object({
      editedAt: t.int(),
      field: field.type,
      hand: t.secret(t.array(t.int())),
      bag: t.map(t.string(), t.vec2({ step: 0.1 })),
    });
    const World = t.object({ players: t.map(t.int(), Player), other: other.type });
    const item = () => [pick(random, ["a", "b", "c", "d"]), { x: random() * 50, y: below(random, 3) }];

    function next(state, now) {
      const players = new Map(state.players);
      if (random() < 0.02) players.clear();
      for (let edits = below(random, pick(random, [3, 30])); edits--;) {
        const id = below(random, 30), old = players.get(id);
        const bag = new Map([...old?.bag ?? [], item()].filter(() => random() < 0.8));
        const value = old ? field.edit(old.field, random) : field.value(random);
        const team = old && random() < 0.8 ? old.team : below(random, 3);
        if (old && random() < 0.15) players.delete(id);
        else players.set(id, { editedAt: now, field: value, hand: [id, below(random, 3)], bag, team });
      }
      return { players, other: other.edit(state.other, random) };
    }

    function clientOptions() {
      const me = below(random, 3), rule = pick(random, ["all", "visible", "keys"]), filtersBag = random() < 0.4;
      const sees = (player, id) => rule === "all" || (rule === "keys" ? id % 3 !== me : player.team !== me);
      const view = {
        players: {
          ...rule === "visible" && { visible: sees },
          ...rule === "keys" &&
            { keys: () => Array.from({ length: 70 }, (_, i) => i * 8 % 35).filter((id) => sees({}, id)) },
          priority: (_, id) => id % 4,
        },
        "players.hand": { reveal: (player) => player.team === (me + 1) % 3 },
        ...filtersBag && { "players.bag": { visible: ({ y }) => y !== me } },
      };
      const maxBytes = pick(random, [undefined, 100, 300]);

      function expected({ state, snapped }) {
        const players = new Map();
        for (const [id, { hand, bag, ...rest }] of snapped.players) {
          const player = state.players.get(id);
          if (!sees(player, id)) continue;
          const shown = new Map([...bag].filter(([, { y }]) => !filtersBag || y !== me));
          players.set(id, { ...rest, bag: shown, ...player.team === (me + 1) % 3 && { hand } });
        }
        return { ...snapped, players };
      }

      const checkExact = ({ state, tick }, history) => assert.deepEqual(state, expected(history.get(tick)));
      if (!maxBytes) return { options: { view }, check: checkExact };

      let shown = new Map();
      function check({ state, tick }, history, { joinAt }) {
        const moments = [...history.values()].slice(0, Math.min(history.get(tick).now + 1, TICKS));
        for (const [id, player] of state.players) {
          assert.ok(player.editedAt >= (shown.get(id) ?? 0), `player ${id} moved backward`);
          if (player.editedAt === shown.get(id)) continue;
          // A map that the view names travels apart from its owner.
          const apart = filtersBag && { bag: undefined }, sent = expected(moments[player.editedAt]).players.get(id);
          assert.deepEqual({ ...player, ...apart }, { ...sent, ...apart });
        }
        for (const [id, since] of shown) {
          const left = () =>
            moments.slice(since).some(({ state: { players } }) => !players.has(id) || !sees(players.get(id), id));
          assert.ok(state.players.has(id) || left(), `player ${id} vanished from a client that joined at ${joinAt}`);
        }
        shown = new Map(Array.from(state.players, ([id, { editedAt }]) => [id, editedAt]));
      }

      return { options: { view, maxBytes }, check, checkAtRest: checkExact };
    }

    simulate(random, World, { players: new Map(), other: other.value(random) }, next, clientOptions);
  }));
