// Inference of paths and callbacks. `deno check` is the test, and nothing calls this.
import * as t from "@tickpack/delta";
import { fromColumns, intoColumns } from "../ecs/mod.ts";
import { SnapshotEvents } from "../events/mod.ts";
import { Interpolator } from "../interpolation/mod.ts";
import { SnapshotReceiver, SnapshotSender } from "../mod.ts";
import type { PathOf } from "../paths.ts";

type Same<A, B> = (<X>() => X extends A ? 1 : 2) extends <X>() => X extends B ? 1 : 2 ? true : false;
const is =
  <Expected>() => <Actual>(_value: Actual, ..._proof: Same<Actual, Expected> extends true ? [] : [never]) => {};

const Item = t.object({ count: t.int() });
const Player = t.object({
  position: t.vec2({ step: 1 }),
  span: t.tuple([t.int(), t.string()]),
  items: t.map(t.string(), Item),
  marks: t.array(t.int()),
  pet: t.optional(t.object({ name: t.string() })),
  hand: t.secret(t.array(t.enum(["ace", "king"]))),
  order: t.union("kind", { stop: t.object({}), attack: t.object({ target: t.int() }) }),
});
const Units = t.map(t.int(), t.object({ at: t.vec2({ step: 1, layout: "array" }), on: t.bool(), name: t.string() }));
const World = t.object({
  round: t.int(),
  players: t.map(t.int(), Player),
  scores: t.record(t.int()),
  grid: t.array(t.array(t.bool())),
  units: Units,
  extra: t.any(),
});
type Player = t.Infer<typeof Player>;
type World = t.Infer<typeof World>;

export function inEvents(): void {
  const events = new SnapshotEvents(new SnapshotReceiver(World));
  events.onAdd("players", (player, id, world) => [is<Player>()(player), is<number>()(id), is<World>()(world)]);
  events.onRemove("players.items", (item, key, by) => [is<number>()(item.count), is<string>()(key), is<Player>()(by)]);
  events.onChange("scores", (score, name) => [is<number>()(score), is<string>()(name)]);
  events.onAdd("players.hand", (card, index) => [is<"ace" | "king">()(card), is<number>()(index)]);
  events.onAdd("grid.*", (cell, _, row) => [is<boolean>()(cell), is<boolean[]>()(row)]);
  events.onChange("round", (round, previous) => [is<number>()(round), is<number>()(previous)]);
  events.onChange("players.position.x", (x, _, by, id) => [is<number>()(x), is<Player>()(by), is<number>()(id)]);
  events.onChange("players.marks", (_, previous) => is<number[]>()(previous));
  events.onChange("players.span.1", (text) => is<string>()(text));
  events.onChange("players.pet.name", (name) => is<string | undefined>()(name));
  events.onChange("players.order.target", (target) => is<number | undefined>()(target));
  events.onChange("players.order.kind", (kind) => is<"stop" | "attack">()(kind));
  events.onChange("extra", (value, previous) => [value, previous]);
  // @ts-expect-error: no such field
  events.onChange("players.health", () => {});
  // @ts-expect-error: no map or list
  events.onAdd("players.span", () => {});
}

export function inViewsAndTeleports(): void {
  const sender = new SnapshotSender(World), receiver = new SnapshotReceiver(World);
  sender.connect({
    view: {
      "players.items": { visible: (item, key, owner) => item.count > key.length + owner.position.x },
      "players.hand": { reveal: (owner, id) => owner.position.x === id + 1 },
    },
  });
  // @ts-expect-error: no such map
  sender.connect({ view: { monsters: {} } });
  is<World>()(new Interpolator(receiver, { teleport: { "players.position": 5 } }).sample(0));
  // @ts-expect-error: no such field
  new Interpolator(receiver, { teleport: { position: 5 } });
}

export function inColumns(): void {
  const columns = { at: [new Float32Array(1), new Float32Array(1)], on: new Uint8Array(1), name: [""] } as const;
  const writable = { ...columns, name: [""] }, receiver = new SnapshotReceiver(World);
  is<World["units"]>()(fromColumns(Units, writable, () => [0]));
  is<number[]>()(intoColumns(receiver, "units", writable, { allocate: (id) => id + 1 }).waiting);
  // @ts-expect-error: a column is missing
  fromColumns(Units, { on: columns.on, name: [""] }, () => [0]);
  // @ts-expect-error: a column is missing
  intoColumns(receiver, "units", { on: columns.on, name: [""] });
}

export function inRecursiveTypes(): void {
  type Tree = { size: number; next?: Tree; children: Map<number, Tree>; leaves: Tree[] };
  const self = t.lazy((): t.Type<Tree> => Tree);
  const Tree = t.object({
    size: t.int(),
    next: t.optional(self),
    children: t.map(t.int(), self),
    leaves: t.array(self),
  });
  const receiver = new SnapshotReceiver<Tree>(Tree), events = new SnapshotEvents(receiver);
  events.onAdd("children.children", (tree, id) => [is<Tree>()(tree), is<number>()(id)]);
  events.onChange("leaves.next.size", (size) => is<number | undefined>()(size));
  new Interpolator(receiver, { teleport: { "children.size": 0 } });
  new SnapshotSender<Tree>(Tree).connect({ view: { children: { visible: (tree) => tree.size > 0 } } });

  type Nest = Nest[];
  const Nest: t.Type<Nest> = t.array(t.lazy(() => Nest));
  new SnapshotEvents(new SnapshotReceiver(Nest)).onAdd("*", (nest) => is<Nest>()(nest));
}

type Quad = { size: number; a?: Quad; b?: Quad; c?: Quad; d?: Quad; near: Quad[]; far: Map<number, Quad> };
type Json = null | number | string | Json[] | { [key: string]: Json };

export function inTypesThatRecurOften(type: t.Type<{ quad: Quad; json: Json }>): void {
  new SnapshotEvents(new SnapshotReceiver(type)).onChange("quad.far.far.size", (size) => is<number>()(size));
}

export function inUnknownTypes(type: t.AnyType): void {
  const receiver = new SnapshotReceiver(type);
  new SnapshotEvents(receiver).onChange("any.path", (value, previous) => value.x + previous.x);
  intoColumns(receiver, "units", { x: [] }, { allocate: (id) => id });
}

export function inOlderLibraries(): void {
  // Before ES2025 added methods to sets, a Map had all that a ReadonlySet has.
  type SetLikeMap = Map<number, Player> & Omit<ReadonlySet<unknown>, keyof Map<number, Player>>;
  is<"players.hand">()("players.hand" as Extract<PathOf<{ players: SetLikeMap }>, "players.hand">);
}
