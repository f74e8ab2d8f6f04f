// Seeded random types, with values that fit them and edits of those values.
import * as t from "../mod.ts";

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

// deno-lint-ignore no-explicit-any
type Value = any;

export interface RandomType {
  type: t.AnyType;
  value(random: Random): Value;
  /** A value near `old`, which is left as it was and may share parts with the result. */
  edit(old: Value, random: Random): Value;
}

export function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (Math.imul(state, 0x2545f491) >>> 0) / 0x100000000;
  };
}

export const below = (random: Random, count: number): number => Math.floor(random() * count);
export const pick = <T>(random: Random, options: readonly T[]): T => options[below(random, options.length)];
const several = <T>(random: Random, most: number, make: (index: number) => T) =>
  Array.from({ length: below(random, most + 1) }, (_, i) => make(i));

const NAMES = ["a", "b", "hp", "x y", 'q"\\', "0", "__proto__", "constructor", "toString", "\u2028", "é"];
const WORDS = [
  "",
  "idle",
  "run",
  "__proto__",
  "😀",
  "naïve",
  "\ufeffmark",
  "a fairly long line of chat, with words in it",
];
const SPECIAL = [0, -0, 1, 0.5, NaN, Infinity, -Infinity, 2 ** 31, -(2 ** 31), 2 ** 53, 1e-40];

/** A type of any kind, with containers nested up to `depth` levels. */
export function randomType(random: Random, depth = 3): RandomType {
  return depth > 0 && random() < 0.7 ? pick(random, CONTAINERS)(random, depth - 1) : pick(random, LEAVES)(random);
}

/** Values are edited by `nudge` most of the time, and otherwise kept or replaced. */
function leaf(type: t.AnyType, value: RandomType["value"], nudge?: RandomType["edit"]): RandomType {
  const edit: RandomType["edit"] = (old, random) => {
    const roll = random();
    return roll < 0.2 ? old : roll < 0.85 && nudge ? nudge(old, random) : value(random);
  };
  return { type, value, edit };
}

function between(type: t.AnyType, min: number, max: number, stride: number, round = (x: number) => x): RandomType {
  return leaf(
    type,
    (random) => random() < 0.1 ? pick(random, [min, max]) : round(min + random() * (max - min)) + 0,
    (old, random) => Math.min(max, Math.max(min, round(old + (random() - 0.5) * stride))) + 0,
  );
}

function lossless(type: t.AnyType): RandomType {
  const value = (random: Random) => pick(random, [pick(random, SPECIAL), below(random, 100), (random() - 0.5) * 1e3]);
  return leaf(type, value, (old, random) => old + pick(random, [1, -1, random()]));
}

function vector(make: (options: Value) => t.AnyType, size: number, random: Random): RandomType {
  const layout = pick(random, ["object", "array"]);
  const build = (numbers: number[]) =>
    layout === "array" ? numbers : Object.fromEntries(numbers.map((number, i) => ["xyzw"[i], number]));
  return leaf(
    make({ step: pick(random, [0.001, 0.01]), layout }),
    (random) => build(Array.from({ length: size }, () => pick(random, [0.5, -0.5, random() * 2 - 1]))),
    (old, random) => build(Object.values<number>(old).map((number) => number + (random() - 0.5) * 0.01)),
  );
}

function splice<T>(items: T[], random: Random, make: () => T): T[] {
  return items.toSpliced(below(random, items.length + 1), below(random, 3), ...several(random, 2, make));
}

const text = () =>
  leaf(
    t.string(),
    (random) => pick(random, WORDS) + pick(random, ["", "", below(random, 50), "\ud83d"]),
    (old, random) => splice([...old], random, () => pick(random, WORDS)).join(""),
  );

const integer = () => between(t.int(), -50, 1000, 10, Math.round);

const big = () =>
  leaf(
    t.bigint(),
    (random) => BigInt(below(random, 200) - 100) << BigInt(pick(random, [0, 0, 31, 64, 100])),
    (old, random) => old + BigInt(below(random, 9) - 4),
  );

const choices = (values: t.Primitive[]) => leaf(t.enum(values), (random) => pick(random, values));

function typed(
  of: Value,
  element: RandomType,
  options: t.TypedArrayOptions,
  type = t.typedArray(of, options),
): RandomType {
  return leaf(
    type,
    (random) => of.from({ length: options.length ?? below(random, 12) }, () => element.value(random)),
    (old, random) => old.map((item: number) => random() < 0.3 ? element.edit(item, random) : item),
  );
}

function counter(withDelta: boolean): RandomType {
  const packer: t.CustomPacker<number> = {
    initial: () => 0,
    pack: (writer, value) => writer.writeBits(value, 10),
    unpack: (reader) => reader.readBits(10),
  };
  if (withDelta) {
    // Declines, throws or succeeds by the size of the change, always after writing something.
    packer.write = (writer, old, value) => {
      writer.writeBool(value > old);
      return Math.abs(value - old) > 500 ? t.DECLINE : writer.writeBits(Math.abs(value - old), 3);
    };
    packer.read = (reader, old) => (old + (reader.readBool() ? 1 : -1) * reader.readBits(3)) & 1023;
  }
  return between(t.custom(packer), 0, 1023, 20, Math.round);
}

function plainData(random: Random, depth: number): unknown {
  const inner = () => plainData(random, depth - 1);
  const scalars = [undefined, null, true, 7n, pick(random, SPECIAL), below(random, 9), pick(random, WORDS)];
  return pick<() => unknown>(random, [
    () => pick(random, scalars),
    () => pick(random, [new Date(below(random, 1e12)), Uint8Array.of(1, 2), Int16Array.of(-3), BigInt64Array.of(-1n)]),
    ...depth > 0
      ? [
        () => several(random, 4, inner),
        () => Object.fromEntries(several(random, 4, () => [pick(random, NAMES), inner()])),
        () => new Map(several(random, 3, (i) => [[1, "one", { one: 1 }][i], inner()])),
        () => new Set(several(random, 3, (i) => [2n, null, [2]][i])),
      ]
      : [],
  ])();
}

function editData(old: Value, random: Random): unknown {
  if (random() < 0.2) return plainData(random, 1);
  if (Array.isArray(old)) return splice(old.map((item) => editData(item, random)), random, () => plainData(random, 0));
  if (old instanceof Map) return new Map([...old].map(([key, item]) => [key, editData(item, random)]));
  if (old && Object.getPrototypeOf(old) === Object.prototype) {
    return Object.fromEntries(Object.entries(old).map(([key, item]) => [key, editData(item, random)]));
  }
  return typeof old === "number" ? old + 1 : old;
}

const LEAVES: ((random: Random) => RandomType)[] = [
  () => leaf(t.bool(), (random) => random() < 0.5),
  integer,
  () => between(t.int({ min: 3, max: 100 }), 3, 100, 8, Math.round),
  () => between(t.int({ min: 5, max: 5 }), 5, 5, 0),
  () => between(t.int(), -Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER, 1e3, Math.round),
  () => between(t.float({ step: 0.01 }), -500, 500, 1),
  () => between(t.float({ min: -1, max: 1, bits: 8 }), -1, 1, 0.1),
  () => between(t.angle({ turn: 360, step: 1 }), -720, 720, 40),
  () => lossless(t.float32()),
  () => lossless(t.float64()),
  (random) => vector(t.vec2, 2, random),
  (random) => vector(t.vec3, 3, random),
  (random) => vector(t.vec4, 4, random),
  (random) => vector(t.quaternion, 4, random),
  (random) => vector(t.direction, 3, random),
  text,
  big,
  () => choices(["key", "rope", 3, null, true]),
  () => leaf(t.literal("same"), () => "same"),
  () => leaf(t.flags(["up", "down"]), (random) => ({ up: random() < 0.5, down: random() < 0.5 })),
  () => typed(Uint8Array, between(t.int(), 0, 255, 9, Math.round), {}, t.bytes()),
  () => typed(Int16Array, integer(), {}),
  () => typed(Float64Array, lossless(t.float64()), {}),
  () =>
    typed(Float32Array, between(t.float32(), 0, 0.1, 0.01), {
      length: 5,
      element: t.float({ min: 0, max: 0.1, bits: 8 }),
    }),
  (random) => counter(random() < 0.7),
  () => leaf(t.any(), (random) => plainData(random, 3), editData),
  () =>
    leaf(
      t.auto({ id: 1, x: 0.5, path: [0, 0] }, { step: 0.1 }),
      (random) => ({ id: below(random, 40) / 4, x: random() * 9, path: several(random, 3, () => below(random, 9)) }),
      (old, random) => ({ ...old, x: old.x + random() }),
    ),
];

const KEYS: (() => RandomType)[] = [
  integer,
  integer,
  () => leaf(t.string(), (random) => pick(random, WORDS)),
  big,
  () => choices(["red", "green", "blue"]),
  () => between(t.float({ step: 0.5 }), -9, 9, 2, Math.round),
];

function fieldsOf(random: Random, depth: number): [string, RandomType][] {
  return [...new Map(several(random, 5, () => [pick(random, NAMES), randomType(random, depth)] as const))];
}

function objectOf(fields: [string, RandomType][], composite: boolean): RandomType {
  const build = (part: (name: string, field: RandomType) => unknown) =>
    Object.fromEntries(fields.map(([name, field]) => [name, part(name, field)]));
  return leaf(
    t.object(build((_, field) => field.type) as t.Fields, { composite }),
    (random) => build((_, field) => field.value(random)),
    (old, random) => build((name, field) => field.edit(Object.hasOwn(old, name) ? old[name] : undefined, random)),
  );
}

function maybe(wrap: (type: t.AnyType) => t.AnyType, empty: unknown, inner: RandomType): RandomType {
  const value = (random: Random) => random() < 0.3 ? empty : inner.value(random);
  return leaf(wrap(inner.type), value, (old, random) => old === empty ? value(random) : inner.edit(old, random));
}

function listOf(element: RandomType, most = 6): RandomType {
  return leaf(
    t.array(element.type),
    (random) => several(random, most, () => element.value(random)),
    (old, random) =>
      splice(
        old.map((item: Value) => random() < 0.3 ? element.edit(item, random) : item),
        random,
        () => element.value(random),
      ),
  );
}

/** `close` makes the collection from a Map, and `open` gives its entries. */
function keyed(type: t.AnyType, key: RandomType, element: RandomType, close: Value, open: Value): RandomType {
  const entry = (random: Random): [Value, Value] => [key.value(random), element.value(random)];
  return leaf(type, (random) => close(new Map(several(random, 6, () => entry(random)))), (old, random) => {
    const entries = [...open(old)].map(([key, item]): [Value, Value] => [key, element.edit(item, random)]);
    return close(new Map(random() < 0.5 ? entries : splice(entries, random, () => entry(random)).reverse()));
  });
}

function treeOf(payload: RandomType): RandomType {
  const type: t.AnyType = t.object({ payload: payload.type, children: t.array(t.lazy(() => type)) });
  const grow = (random: Random, depth: number): Value => ({
    payload: payload.value(random),
    children: several(random, depth, () => grow(random, depth - 1)),
  });
  const edit = (old: Value, random: Random): Value => ({
    payload: payload.edit(old.payload, random),
    children: old.children.map((child: Value) => edit(child, random)),
  });
  return leaf(type, (random) => grow(random, 2), edit);
}

const CONTAINERS: ((random: Random, depth: number) => RandomType)[] = [
  (random, depth) => objectOf(fieldsOf(random, depth), false),
  (random, depth) => objectOf(fieldsOf(random, depth), random() < 0.5),
  (random, depth) => maybe(t.optional, undefined, randomType(random, depth)),
  (random, depth) => maybe(t.nullable, null, randomType(random, depth)),
  (random, depth) => listOf(randomType(random, depth)),
  (random) => listOf(randomType(random, 0), 40),
  (random, depth) => {
    const parts = several(random, 3, () => randomType(random, depth));
    return leaf(
      t.tuple(parts.map((part) => part.type)),
      (random) => parts.map((part) => part.value(random)),
      (old, random) => parts.map((part, i) => part.edit(old[i], random)),
    );
  },
  ...Array(2).fill((random: Random, depth: number) => {
    const [key, element] = [pick(random, KEYS)(), randomType(random, depth)];
    return keyed(t.map(key.type, element.type), key, element, (map: Value) => map, (map: Value) => map);
  }),
  (random, depth) => {
    const element = randomType(random, depth);
    const key = leaf(t.string(), (random) => pick(random, NAMES));
    return keyed(t.record(element.type), key, element, Object.fromEntries, Object.entries);
  },
  (random) => {
    const key = pick(random, KEYS)();
    return keyed(t.set(key.type), key, key, (map: Value) => new Set(map.keys()), (set: Value) => set.entries());
  },
  (random, depth) => {
    const variants = ["one", "two", "three"].slice(below(random, 3))
      .map((name) => [name, objectOf(fieldsOf(random, depth), false)] as const);
    const tagged = (name: string, value: Value) => ({ ...value, kind: name });
    return leaf(
      t.union("kind", Object.fromEntries(variants.map(([name, variant]) => [name, variant.type]))),
      (random) => (([name, variant]) => tagged(name, variant.value(random)))(pick(random, variants)),
      (old, random) => tagged(old.kind, variants.find(([name]) => name === old.kind)![1].edit(old, random)),
    );
  },
  (random, depth) => treeOf(randomType(random, Math.min(depth, 1))),
];
