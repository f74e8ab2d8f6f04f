import assert from "node:assert/strict";
import { test } from "node:test";
import * as t from "@tickpack/delta";
import { Window } from "happy-dom";
import { pair } from "../_testing/pair.ts";
import { SnapshotEvents } from "../events/mod.ts";
import { Interpolator } from "../interpolation/mod.ts";

// Both libraries look for a document when they load.
const window = new Window(), { document } = window;
Object.assign(globalThis, { window, document });
for (const name of ["Element", "SVGElement", "navigator"]) globalThis[name] ??= window[name];
const { createApp, h, nextTick, reactive } = await import("vue");
const { createElement, useSyncExternalStore } = await import("react");
const { flushSync } = await import("react-dom");
const { createRoot } = await import("react-dom/client");

const Player = t.object({ id: t.string(), at: t.vec2({ step: 1 }) }, { create: () => reactive({}) });
const CONTAINERS = {
  map: [t.map(t.string(), Player, { create: () => reactive(new Map()) }), (all) => new Map(all.map((p) => [p.id, p]))],
  record: [t.record(Player, { create: () => reactive({}) }), (all) => Object.fromEntries(all.map((p) => [p.id, p]))],
  array: [t.array(Player, { create: () => reactive([]) }), (all) => all],
  entities: [t.entities(Player, { key: "id", create: () => reactive([]) }), (all) => all],
};

for (const [name, [Players, wrap]] of Object.entries(CONTAINERS)) {
  test(`Vue sees members come, change and go in t.${name}, received or drawn`, async () => {
    for (const isDrawn of [false, true]) {
      const Team = t.object({ players: Players }, { create: () => reactive({}) });
      const teams = t.record(Team, { create: () => reactive({}) });
      const { send, receiver } = pair(
        t.object({ round: t.int(), players: Players, teams }, { create: () => reactive({}) }),
      );
      const interpolator = new Interpolator(receiver), state = isDrawn ? interpolator.sample(0) : receiver.state;
      const textOf = (players) =>
        [...players.values?.() ?? Object.values(players)].map(({ id, at }) => id + at.x).join("");
      const render = () => h("p", `${state.round} ${textOf(state.players)} ${textOf(state.teams.red?.players ?? [])}`);
      const element = document.createElement("div");
      createApp({ render }).mount(element);

      let round = 0;
      for (const text of ["a1", "a1b2", "a3b2", "b2", "", ""]) {
        const players = wrap([...text.matchAll(/(.)(.)/g)].map(([, id, x]) => ({ id, at: { x: +x, y: 0 } })));
        if (!text) round++;
        send({ round, players, teams: { red: { players } } });
        interpolator.sample(Infinity);
        await nextTick();
        assert.equal(element.textContent, `${round} ${text} ${text}`);
      }
    }
  });
}

test("React renders a component again when what it selects has changed, and only then", () => {
  const { send, receiver } = pair(t.object({ players: t.map(t.int(), t.object({ health: t.int() })) }));
  const events = new SnapshotEvents(receiver), renders = [];

  function subscribe(notify) {
    const stops = ["onAdd", "onChange", "onRemove"].map((on) => events[on]("players", notify));
    return () => stops.forEach((stop) => stop());
  }
  const usePlayers = (select) => useSyncExternalStore(subscribe, () => select(receiver.state.players));
  const Health = ({ id }) => (renders.push(id), `[${usePlayers((players) => players.get(id)?.health)}]`);
  function List() {
    const ids = JSON.parse(usePlayers((players) => JSON.stringify([...players.keys()])));
    return ids.map((id) => createElement(Health, { key: id, id }));
  }

  const element = document.createElement("div"), root = createRoot(element);
  const show = (...healths) => {
    flushSync(() => send({ players: new Map(healths.map((health, id) => [id, { health }])) }));
    return [element.textContent, renders.splice(0)];
  };
  flushSync(() => root.render(createElement(List)));
  assert.deepEqual(show(9, 8), ["[9][8]", [0, 1]]);
  assert.deepEqual(show(9, 5), ["[9][5]", [1]]);
  assert.deepEqual(show(9, 5), ["[9][5]", []]);
  assert.deepEqual(show(9), ["[9]", [0]]);
  root.unmount();
  assert.deepEqual(show(1), ["", []]);
});
