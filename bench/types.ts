import { BitReader, BitWriter } from "@tickpack/bitstream";
import * as t from "@tickpack/delta";
import { bench, do_not_optimize, group } from "mitata";
import { seededRandom } from "./traces/random.ts";

const random = seededRandom(1);
const whole = (below: number) => Math.floor(random.between(0, below));
const listOf = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, i) => make(i));

const Entity = t.object({ position: t.vec3({ step: 0.01 }), health: t.int({ min: 0, max: 100 }), name: t.string() });
const entity = (id: number, x = 0) => ({
  position: { x: id + x, y: 0.5, z: -id },
  health: 100,
  name: `unit ${id % 8}`,
});

export function register(): void {
  group("types: single values", registerSingles);
  for (const size of [10, 10_000, 100_000]) group(`types: ${size} items`, () => registerCollections(size));
}

/** Times a delta both ways, on a reused writer and reader. */
function time<T>(name: string, type: t.Type<T>, old: T, value: T): void {
  const bytes = t.encodeDelta(type, old, value), received = type.snap(old);
  const writer = new BitWriter(), reader = new BitReader(bytes);
  bench(`${name}: write ${bytes.length} B`, () => {
    writer.reset();
    type.write(writer, old, value);
  });
  bench(`${name}: read`, () => {
    reader.reset(bytes);
    do_not_optimize(type.read(reader, received));
  });
}

function registerSingles(): void {
  const layout = "array";
  const names = listOf(32, (i) => `flag${i}`);
  const flagsOf = (every: number) => Object.fromEntries(names.map((name, i) => [name, i % every === 0]));
  const Order = t.union("kind", { stop: t.object({}), go: t.object({ speed: t.int() }) });
  const packer: t.CustomPacker<number> = {
    initial: () => 0,
    equals: (a, b) => a === b,
    pack: (writer, value) => writer.writeBits(value, 16),
    unpack: (reader) => reader.readBits(16),
  };
  time("bool", t.bool(), false, true);
  time("int", t.int(), 1000, 1003);
  time("float", t.float({ step: 0.01 }), 1.5, 1.53);
  time("float, ranged", t.float({ min: 0, max: 1, bits: 8 }), 0.5, 0.53);
  time("float32", t.float32(), 1.5, 1.53);
  time("float64", t.float64(), 1.5, 1.53);
  time("angle", t.angle({ bits: 10 }), 6.27, 0.02);
  time("bigint", t.bigint(), 1n << 70n, (1n << 70n) + 3n);
  time("enum", t.enum(["idle", "walk", "run"]), "idle", "run");
  time("flags", t.flags(names), flagsOf(2), flagsOf(4));
  time("vec3", t.vec3({ step: 0.01, layout }), [1, 2, 3], [1.1, 2, 2.9]);
  time("vec4", t.vec4({ step: 0.01, layout }), [1, 2, 3, 4], [1.1, 2, 2.9, 4]);
  time("quaternion", t.quaternion({ step: 0.001, layout }), [0, 0.6, 0, 0.8], [0.01, 0.6, 0, 0.8]);
  time("direction", t.direction({ bits: 10, layout }), [0, 0.6, 0.8], [0.01, 0.6, 0.8]);
  time("string", t.string(), "idle", "running");
  time("optional", t.optional(t.int()), undefined, 5);
  time("nullable", t.nullable(t.int()), 4, 5);
  time("tuple", t.tuple([t.int(), t.bool()]), [1, true], [2, true]);
  time("union", Order, { kind: "go", speed: 1 }, { kind: "go", speed: 2 });
  time("object", Entity, entity(1), entity(1, 0.05));
  time("auto", t.auto(entity(1), { step: 0.01 }), entity(1), entity(1, 0.05));
  time("any", t.any({ step: 0.01 }), entity(1), entity(1, 0.05));
  time("custom", t.custom(packer), 1, 2);
  time("custom, declined", t.custom({ ...packer, write: () => t.DECLINE, read: packer.unpack }), 1, 2);
}

function registerCollections(size: number): void {
  const entities = (every: number) => listOf(size, (id) => entity(id, id % every ? 0 : 0.05));
  const [still, few, all] = [listOf(size, (id) => entity(id)), entities(100), entities(1)];
  const byId = <T>(list: T[]) => new Map(list.entries());
  const byName = <T>(list: T[]) => Object.fromEntries(list.map((item, id) => [`id${id}`, item]));
  const numbers = () => listOf(size, () => whole(1e6));
  const text = () => listOf(size, () => random.pick([..."etaoin shrdlu"])).join("");
  const weights = () => Float32Array.from(listOf(size, () => random.between(0, 1)));
  const [list, page] = [numbers(), text()];
  const edited = "!" + page.slice(0, -2) + "?" + page.slice(-1);
  type Tree = { size: number; children: Tree[] };
  const Tree: t.Type<Tree> = t.object({ size: t.int(), children: t.array(t.lazy(() => Tree)) });
  const tree = (count: number, leaf: number): Tree => ({
    size: leaf,
    children: count < 10 ? [] : listOf(10, (i) => tree(count / 10, i ? 0 : leaf)),
  });

  time("map, 1% moving", t.map(t.int(), Entity), byId(still), byId(few));
  time("map, all moving", t.map(t.int(), Entity), byId(still), byId(all));
  time("map, all new", t.map(t.int(), Entity), new Map(), byId(all));
  time("record, 1% moving", t.record(Entity), byName(still), byName(few));
  time("set, one more", t.set(t.int()), new Set(list), new Set(list).add(-1));
  time("array, all moving", t.array(Entity), still, all);
  time("array, one at the front", t.array(t.int()), list, [-1, ...list]);
  time("array, unrelated", t.array(t.int()), list, numbers());
  time("string, two edits", t.string(), page, edited);
  time("string, unrelated", t.string(), page, text());
  time("bytes, two edits", t.bytes(), new TextEncoder().encode(page), new TextEncoder().encode(edited));
  time("typedArray", t.typedArray(Float32Array), weights(), weights());
  time(
    "typedArray, quantized",
    t.typedArray(Float32Array, { element: t.float({ min: 0, max: 1, bits: 8 }) }),
    weights(),
    weights(),
  );
  time("lazy, one path", Tree, tree(size, 0), tree(size, 1));
  time("auto, 1% moving", t.auto(byId([entity(0)]), { step: 0.01 }), byId(still), byId(few));
  time("any, 1% moving", t.any({ step: 0.01 }), byId(still), byId(few));
}
