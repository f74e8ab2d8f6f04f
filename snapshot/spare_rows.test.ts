// A capture may fill a row that the only stream has dropped. No one else's past may change by that.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { below, pick, seeded } from "../delta/_testing/random.ts";
import { WORLD } from "./_send/world.ts";
import { pair } from "./_testing/pair.ts";
import { assertShows, LINKS, mapOf, noise, play, range } from "./_testing/world.ts";
import { Rewind } from "./interpolation/mod.ts";
import { SnapshotReceiver, SnapshotSender } from "./mod.ts";

const Dots = t.map(t.int(), t.object({ x: t.int(), y: t.int() }));
const dotsAt = (tick) => mapOf(range(3), (id) => ({ x: tick * id, y: tick && noise(tick, id) }));

for (const [name, options] of LINKS) {
  test(`each entity goes round a few rows while ${name} is the only one`, () => {
    const link = pair(Dots, options), rows = new Set();
    for (const tick of range(100)) {
      play(link, [tick], dotsAt);
      rows.add(link.sender[WORLD].tables[1].byKey.get(1).value.codes);
    }
    assert.ok(rows.size <= 8, `${rows.size} rows`);
  });
}

for (const [name, options] of Object.entries({ "zeros": {}, "an initial world": { initial: dotsAt(0) } })) {
  test(`a link that starts late, or over, still starts from ${name}`, () => {
    const firstPacket = () => pair(Dots, { ordered: true }, options).send(dotsAt(1)), before = firstPacket();
    const link = pair(Dots, { ordered: true }, options);
    play(link, range(20), dotsAt);
    link.connection.resync();
    play(link, range(20, 20), dotsAt);
    const receiver = new SnapshotReceiver(Dots, options);
    assert.ok(receiver.receive(link.sender.connect().encode()));
    assertShows(receiver, 39, dotsAt);
    assert.deepEqual(firstPacket(), before);
  });
}

test("a rewind keeps the past of a world with a lone ordered link", () => {
  const link = pair(Dots);
  play(link, range(10), dotsAt);
  const rewind = new Rewind(link.sender);
  play(link, range(12, 10), dotsAt);
  for (const tick of range(12, 10)) assert.deepEqual(rewind.sample(tick), dotsAt(tick));
});

test("clients that come, lag, resync and go all see each world as it was captured", () => {
  for (let seed = 0; seed < 60; seed++) {
    const random = seeded(seed), sender = new SnapshotSender(Dots), dots = new Map(), clients = [];
    const kinds = [{ ordered: true }, { ordered: true }, { ordered: true, view: { "": { visible: isEven } } }, {}];
    for (let tick = 0; tick < 300; tick++) {
      if (clients.length && random() < 0.02 * clients.length ** 2) {
        clients.splice(below(random, clients.length), 1)[0].connection.close();
      }
      if (!clients.length || random() < 0.02) {
        const options = pick(random, kinds);
        clients.push({ options, connection: sender.connect(options), receiver: new SnapshotReceiver(Dots) });
      }
      for (const id of range(4)) {
        if (random() < 0.03) dots.delete(id);
        else if (random() < 0.7) dots.set(id, { x: below(random, 3), y: tick * id });
      }
      if (random() < 0.05) {
        const moved = new Map([...dots].map(([id, { x, y }]) => [id, { x: x + 5, y }]));
        assert.throws(() => sender.capture(moved.set(9, { x: NaN, y: 0 }), tick), t.PackError);
      }
      sender.capture(dots, tick);
      for (const { options, connection, receiver } of clients) {
        if (random() < 0.2) continue;
        if (random() < 0.01) connection.resync();
        const packet = connection.encode();
        if (!options.ordered && random() < 0.2) continue;
        assert.ok(receiver.receive(packet), `seed ${seed}`);
        if (random() < 0.5) connection.acknowledge(receiver.ack());
        const shown = new Map([...dots].filter(([, dot]) => !options.view || isEven(dot)));
        assert.deepEqual(receiver.state, shown, `seed ${seed}, tick ${tick}`);
      }
    }
  }
});

function isEven({ x }) {
  return x % 2 === 0;
}
