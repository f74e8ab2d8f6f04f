// Each kind of type, alone in a small world.
import * as t from "@tickpack/delta";
import type { Case } from "./_case.ts";
import type { Value } from "./_json.ts";
import { Session } from "./_session.ts";

const SAFE = Number.MAX_SAFE_INTEGER;
const LINE = "a fairly long line of chat, with words in it";
const EXACT = [0, 1.5, 1.75, 2, 60.069, -60.07, -60.1, 1 / 3, -0, NaN, Infinity, -Infinity, 2 ** 53, 1e-40, 7];

const range = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, i) => make(i));
const ints = (...lists: number[][]) => lists.map((list) => list.map((id) => ({ id, name: `n${id % 3}` })));
const vectors = (size: number) =>
  range(9, (i) => range(size, (axis) => (i - 4) * (axis % 2 ? -0.3 : 0.2) + axis / 4 + 0.1));
const named = (numbers: number[]) => Object.fromEntries(numbers.map((number, i) => ["xyzw"[i], number]));

const Item = t.object({ id: t.int(), name: t.string() });
const Tree: t.AnyType = t.object({ n: t.int(), children: t.array(t.lazy(() => Tree, { maxDepth: 8 })) });
const tree = (n: number, ...children: Value[]) => ({ n, children });
const Counter = t.custom<number>({
  initial: () => 0,
  pack: (writer, value) => writer.writeBits(value, 10),
  unpack: (reader) => reader.readBits(10),
});

/** By name: a type, and the values that it takes in turn. */
const KINDS: Record<string, [t.AnyType, Value[]]> = {
  "int": [t.int(), [0, 1, 2, 3, 5, 5, 5, 5, 5, 5, -100, 4000, 0, 2 ** 19, 2 ** 31, 2 ** 32, SAFE, SAFE - 1, -SAFE, 9]],
  "bounded int": [t.int({ min: 3, max: 100, clamp: true }), [3, 50, 97, 500, 4]],
  "bool": [t.bool(), [true, false, false, true, true]],
  "enum": [t.enum(["key", 3, null, true]), [3, null, true, "key", true]],
  "literal": [t.object({ a: t.literal("same"), $b: t.int() }), [{ a: "same", $b: 1 }, { a: "same", $b: 2 }]],
  "structs that only weigh": [
    t.array(t.object({ a: t.tuple([t.object({}), t.vec2({ step: 1 }), ...range(4, t.literal)]) })),
    [40, 3, 60].map((length) => range(length, () => ({ a: [{}, { x: 0, y: 0 }, 0, 1, 2, 3] }))),
  ],
  "float": [t.float({ step: 0.01 }), [0.3, 0.6, 0.91, 1.2, -500, -500, 1e9]],
  "float in a range": [t.float({ min: -1, max: 1, bits: 8 }), [0, -1, 0.3, 1]],
  "angle": [t.angle({ turn: 360, step: 1 }), [340, 350, 0, 10, 5, 355, 175, 355, 174]],
  "signed angle": [t.angle({ bits: 32, signed: true }), [3, -3, -0.1, 0.1]],
  "vec2": [t.vec2({ step: 0.1, layout: "array" }), vectors(2)],
  "vec3": [t.vec3({ min: -2, max: 3, step: 0.01 }), vectors(3).map(named)],
  "vec4": [t.vec4({ step: 0.25 }), vectors(4).map(named)],
  "quaternion": [t.quaternion({ bits: 10 }), vectors(4).map(named)],
  "direction": [t.direction({ step: 0.01 }), vectors(3).map(named)],
  "float32": [t.float32(), EXACT],
  "float64": [t.tuple([t.float64(), t.int(), t.number()]), EXACT.map((value, i) => [value, i >> 2, i * 1.25])],
  "number with a step": [t.number({ step: 0.1 }), [1, 1.5, 2, 2.26, SAFE]],
  "wide row": [
    t.tuple(range(70, () => t.int())),
    range(8, (i) => range(70, (lane) => lane === 35 ? i : +(lane === i * 9))),
  ],
  "bigint": [t.bigint(), [0n, -1n, 300n, 1n << 100n, (1n << 100n) + 1n]],
  "string": [t.string(), ["naïve 😀", "\ufeffmark", LINE, LINE.replace("chat", "çhat!"), LINE + LINE, ""]],
  "bytes": [
    t.bytes(),
    [[1], range(40, Number), range(41, (i) => i === 9 ? 0 : i), []].map((all) => Uint8Array.from(all)),
  ],
  "custom": [Counter, [5, 1023]],
  "typed array": [
    t.typedArray(Int16Array),
    [3, 20, 20, 33, 16, 0].map((n, i) => Int16Array.from(range(n, (k) => k * i))),
  ],
  "typed array of one length": [
    t.typedArray(Float32Array, { length: 18, element: t.float({ min: -1, max: 1, bits: 8 }) }),
    range(4, (i) => Float32Array.from(range(18, (k) => k > 14 ? i / 5 : 0))),
  ],
  "typed array of doubles": [t.typedArray(Float64Array), range(3, (i) => Float64Array.from(EXACT.slice(i)))],
  "optional and nullable": [
    t.object({ a: t.optional(t.int()), b: t.nullable(t.string()) }),
    [{ b: null }, { a: 1, b: "x" }, { a: 2, b: "x" }, { a: 3, b: null }, { b: "" }],
  ],
  "union": [
    t.union("kind", { idle: t.object({}), walk: t.object({ to: t.int(), seen: t.map(t.int(), t.bool()) }) }),
    [{ kind: "idle" }, ...range(3, (i) => ({ kind: "walk", to: i, seen: new Map([[i, true]]) })), { kind: "idle" }],
  ],
  "either": [t.either([t.int(), t.string(), t.array(t.bool())]), [1, 2, "two", [true], [true, false], 3]],
  "array": [t.array(Item), ints([1, 2, 3, 4], [1, 2, 9, 3, 4], [2, 9, 3, 4], [3, 4, 2, 9], [3, 5, 2], [])],
  "entities": [t.entities(Item, { key: "id" }), ints([1, 2, 3], [1, 3, 4], [4], [4, 1])],
  "record": [t.record(t.int()), [{ a: 1 }, { a: 2, "": 3 }, { "": 4, é: 5 }, {}]],
  "set": [t.set(t.string()), [["a", "b"], ["b", "c", "d"], ["d"]].map((all) => new Set(all))],
  "map with other keys": [
    t.map(t.vec2({ step: 1 }), t.map(t.bigint(), t.int())),
    range(4, (i) => new Map(range(2, (k) => [{ x: k + (i >> 1), y: 0 }, new Map([[BigInt(k), i], [9n, 0]])]))),
  ],
  "map with number keys": [t.map(t.numberKey(), t.bool()), range(3, (i) => new Map([[0.5, i > 0], [i / 3, true]]))],
  "lazy": [Tree, [
    tree(1),
    tree(1, tree(2), tree(3, tree(4))),
    tree(1, tree(2), tree(3, tree(5))),
    tree(2, tree(3, tree(6))),
  ]],
  "any": [t.any(), [
    undefined,
    { a: [1, 2.5, "x", null], b: new Map<Value, Value>([[{ k: 1 }, true], [2n, undefined]]) },
    { a: [2, 2.5, "x"], c: new Set([new Date(1e12)]) },
    [Uint8Array, Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array].map((of) =>
      of.of(1, 9)
    ),
    [Float32Array.of(0.1), Float64Array.of(0.1), BigInt64Array.of(-1n), BigUint64Array.of(2n)],
  ]],
};

export function typeCases(): Case[] {
  const each = Object.entries(KINDS).map(([name, [type, values]]) => {
    const session = new Session(name, { type }, { connect: { ordered: true } });
    for (const value of values) session.play(value);
    return session.finish();
  });
  return [...each, allKinds("every kind in one entity", false), allKinds("every kind in an initial world", true)];
}

function allKinds(name: string, hasInitial: boolean): Case {
  // A receiver of the vectors has no packer for a custom type.
  const kinds = Object.entries(KINDS).filter(([name]) => name !== "custom");
  const type = t.map(t.string(), t.object(Object.fromEntries(kinds.map(([name, [type]]) => [name, type]))));
  const stateAt = (i: number) =>
    new Map([["one", Object.fromEntries(kinds.map(([name, [, values]]) => [name, values[i % values.length]]))]]);
  const initial = hasInitial ? stateAt(1) : undefined;
  const session = new Session(name, { type, initial }, { weather: { loss: 0.2, delay: 1 }, stateEvery: 5 });
  for (let i = 0; i < 12; i++) session.play(stateAt(i));
  return session.finish();
}
