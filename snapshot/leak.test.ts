import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { below, pick, randomType, seeded } from "../delta/_testing/random.ts";
import { Client, eachSeed, routesWith } from "./_testing/client.ts";
import { withSeededSession } from "./_testing/seeded_session.ts";
import { LINKS, mapOf, range } from "./_testing/world.ts";
import { SnapshotSender } from "./mod.ts";

/** The packets for a game, which is played with a random source for all that the client cannot see. */
function packetsOf(type, route, newGame, hiddenSeed, options = {}) {
  const sender = new SnapshotSender(type, options), next = newGame(seeded(hiddenSeed), sender);
  const client = withSeededSession(1, () => new Client(sender, type, route, options));
  for (const now of range(60)) {
    sender.capture(next(now));
    if (now === 45) client.connection.resync();
    client.step();
  }
  assert.deepEqual(client.errors, []);
  return client.packets.map(String);
}

function assertNoLeak(type, route, newGame, options) {
  const [a, b] = [101, 202].map((hiddenSeed) => packetsOf(type, route, newGame, hiddenSeed, options));
  assert.equal(a.findIndex((packet, now) => packet !== b[now]), -1, "the packets differ");
}

function shuffled(list, random) {
  return list.map((item) => [random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
}

const PLACES = {
  "an entity": (type) => [t.map(t.int(), t.object({ v: type })), "", (all) => all],
  "an entry of a nested map": (type) => [
    t.map(t.int(), t.object({ bag: t.map(t.int(), t.object({ v: type })) })),
    "bag",
    (bag) => new Map([[1, { bag }]]),
  ],
  "an entry of a map in a list": (type) => [
    t.array(t.object({ bag: t.map(t.int(), t.object({ v: type })) })),
    "bag",
    (bag) => [{ bag }],
  ],
  "a secret": (type) => [t.map(t.int(), t.object({ v: t.secret(type) })), "v", (all) => all],
};

for (const [place, worldOf] of Object.entries(PLACES)) {
  test(`what ${place} of any type did while it was hidden never shows in the bytes`, () =>
    eachSeed(16, (random, seed) => {
      const { type, value, edit } = randomType(random), [World, path, wrap] = worldOf(type);
      const rule = path === "v" ? { reveal: ({ isSeen }) => isSeen } : { visible: ({ isSeen }) => isSeen };
      const route = { ...routesWith(70)[seed % 8][1], view: { [path]: rule } };
      assertNoLeak(World, route, (hidden, sender) => {
        const open = seeded(seed), truths = range(3).map(() => value(open)), seen = [false, false, false];
        return () => {
          const all = new Map();
          for (const id of range(3)) {
            if (open() < 0.2) seen[id] = !seen[id];
            if (open() < 0.5) truths[id] = edit(truths[id], open);
            all.set(id, { isSeen: seen[id], v: seen[id] ? truths[id] : edit(truths[id], hidden) });
          }
          if (path !== "v" && hidden() < 0.5) all.set(10 + below(hidden, 3), { isSeen: false, v: value(hidden) });
          if (!path) sender.broadcast("step", below(hidden, 99), { seeing: { "": 10 } });
          return wrap(all);
        };
      }, { messages: { step: t.int() } });
    }));
}

for (const [name, link] of LINKS) {
  test(`the order in which a hidden map or set gained its entries never shows on ${name}`, () => {
    const Hand = t.object({ cards: t.set(t.int()), counts: t.record(t.int()) });
    const World = t.object({ seats: t.map(t.int(), Hand), mine: t.secret(Hand) });
    const view = { seats: { visible: ({ isSeen }) => isSeen }, mine: { reveal: ({ mine }) => mine.isSeen } };
    assertNoLeak(World, { ...link, view }, (hidden) => {
      const draws = shuffled(range(8), hidden);
      return (now) => {
        const cards = draws.slice(0, now).sort(), counts = Object.fromEntries(cards.map((card) => [card, card]));
        const hand = { cards: new Set(cards), counts, isSeen: now > 20 };
        return { seats: new Map([[1, hand]]), mine: hand };
      };
    });
  });

  test(`cards that look alike can be shuffled, drawn, replaced and turned over unseen on ${name}`, () =>
    eachSeed(6, (_, seed) => {
      const Deck = t.array(t.object({ back: t.int(), face: t.secret(t.int()) }));
      assertNoLeak(Deck, { ...link, view: { face: { reveal: ({ isUp }) => !!isUp } } }, (hidden) => {
        const open = seeded(seed), joker = { back: 1, face: 0 };
        let deck = range(40).map((face) => ({ back: 0, face })), jokerAt = 5;
        return (now) => {
          if (hidden() < 0.5) deck = shuffled(deck, hidden);
          deck = deck.map((card) => hidden() < 0.1 ? { back: 0, face: below(hidden, 50) } : card);
          if (open() < 0.3) deck.splice(below(hidden, deck.length), 1);
          if (open() < 0.3) jokerAt = below(open, deck.length);
          const list = deck.toSpliced(jokerAt, 0, hidden() < 0.5 ? joker : { ...joker, face: now });
          return open() < 0.3 ? list.with(pick(open, [0, 3]), { back: 0, face: 7, isUp: true }) : list;
        };
      });
    }));

  test(`only true shows, and any answer but a boolean is an error, on ${name}`, () => {
    const World = t.map(t.int(), t.object({ bag: t.map(t.int(), t.int()), pin: t.secret(t.int()) }));
    const state = mapOf([1], () => ({ bag: new Map([[1, 2]]), pin: 1234 }));
    for (const answer of [Promise.resolve(false), 1, "yes", {}, undefined]) {
      for (const [path, callback] of [["", "visible"], ["bag", "visible"], ["pin", "reveal"]]) {
        const sender = new SnapshotSender(World);
        const client = new Client(sender, World, { ...link, view: { [path]: { [callback]: () => answer } } });
        assert.throws(() => sender.capture(state), /to return a boolean/);
        client.step();
        assert.deepEqual(
          client.state,
          path ? mapOf([1], () => ({ bag: path === "bag" ? new Map() : state.get(1).bag })) : new Map(),
        );
      }
    }
  });
}
