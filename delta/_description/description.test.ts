import assert from "node:assert/strict";
import { test } from "node:test";
import { DecodeError } from "@tickpack/bitstream";
import { fixed } from "@tickpack/quantize";
import { damage, mutate } from "../_testing/fuzz.ts";
import { pick, randomType, seeded } from "../_testing/random.ts";
import { hex, send } from "../_testing/trip.ts";
import * as t from "../mod.ts";
import { decodeDescription, encodeDescription } from "../shape.ts";
import { fingerprintOf } from "./encode.ts";

const INT = { kind: "int" };
const Colour = t.custom({
  id: "rgb",
  initial: () => 0,
  pack: (writer, colour) => writer.writeBits(colour, 24),
  unpack: (reader) => reader.readBits(24),
});
const Tree = t.array(t.lazy(() => Tree, { maxDepth: 9 }));
const TREE = { kind: "array", element: { kind: "lazy", definition: 0, maxDepth: 9 } };
const numberKeys = t.auto(new Set([1]));

const DESCRIBED = [
  [t.int(), INT],
  [t.int({ min: 0, max: 9, clamp: true }), { kind: "int", min: 0, max: 9, clamp: true }],
  [t.float({ scale: 100 }), { kind: "float", step: 0.01 }],
  [t.float({ scale: 2.5 }), { kind: "float", scale: 2.5 }],
  [t.float({ min: -1, max: 1, bits: 8, clamp: true }), { kind: "float", min: -1, max: 1, bits: 8, clamp: true }],
  [t.vec2({ step: 0.3, layout: "array" }), { kind: "vec2", step: 0.3, layout: "array" }],
  [t.vec3({ min: 0, max: 1, step: 0.1, create: () => ({}) }), { kind: "vec3", min: 0, max: 1, step: 0.1 }],
  [t.quaternion({ bits: 10 }), { kind: "quaternion", bits: 10 }],
  [t.direction({ step: 0.01 }), { kind: "direction", step: 0.01 }],
  [t.angle({ turn: 360, step: 1, signed: true }), { kind: "angle", turn: 360, step: 1, signed: true }],
  [t.angle({ bits: 8 }), { kind: "angle", bits: 8 }],
  [t.float32(), { kind: "float32" }],
  [t.float64(), { kind: "float64" }],
  [t.auto(1, { step: 0.5 }), { kind: "number", step: 0.5 }],
  [numberKeys, { kind: "set", element: { kind: "number", sortable: true } }],
  [t.bigint({ maxBits: 64 }), { kind: "bigint", maxBits: 64 }],
  [t.bool(), { kind: "bool" }],
  [t.literal(-0), { kind: "literal", value: 0 }],
  [t.enum(["a", 1, null]), { kind: "enum", values: ["a", 1, null] }],
  [t.literal(false), { kind: "literal", value: false }],
  [t.string({ maxLength: 5 }), { kind: "string", maxLength: 5 }],
  [t.bytes(), { kind: "bytes" }],
  [Colour, { kind: "bytes", custom: "rgb" }],
  [t.typedArray(Float32Array, { length: 3, element: t.float({ step: 1 }) }), {
    kind: "typedArray",
    class: "Float32Array",
    element: { kind: "float", step: 1 },
    length: 3,
  }],
  [t.auto(new Date()), { kind: "builtin", class: "Date" }],
  [t.auto(new BigInt64Array(1)), { kind: "builtin", class: "BigInt64Array" }],
  [t.flags(["b", "0"]), {
    kind: "object",
    fields: [{ name: "b", type: { kind: "bool" } }, { name: "0", type: { kind: "bool" } }],
  }],
  [t.object({}, { composite: true }), { kind: "object", fields: [], composite: true }],
  [t.auto({ a: "" }), { kind: "object", fields: [{ name: "a", type: { kind: "string" } }], strict: true }],
  [t.tuple([]), { kind: "tuple", elements: [] }],
  [t.optional(t.nullable(t.int())), { kind: "optional", type: { kind: "nullable", type: INT } }],
  [t.secret(t.int()), { kind: "secret", type: INT }],
  [t.union("is", { a: t.object({ n: t.int() }) }), {
    kind: "union",
    tag: "is",
    variants: [{ name: "a", type: { kind: "object", fields: [{ name: "n", type: INT }] } }],
  }],
  [t.auto([true]), {
    kind: "either",
    options: [{ kind: "tuple", elements: [{ kind: "bool" }] }, { kind: "array", element: { kind: "bool" } }],
  }],
  [t.map(t.int(), t.int(), { maxLength: 3 }), { kind: "map", key: INT, element: INT, maxLength: 3 }],
  [t.entities(t.object({ id: t.int() }), { key: "id", maxLength: 3 }), {
    kind: "entities",
    element: { kind: "object", fields: [{ name: "id", type: INT }] },
    keyField: "id",
    maxLength: 3,
  }],
  [t.record(t.int()), { kind: "record", element: INT }],
  [t.withMaxSize(t.withMaxSize(t.set(t.int()), 5), 10), { kind: "set", element: INT, maxSize: 5 }],
  [Tree, { ...TREE, definitions: [TREE] }],
  [t.any({ step: 0.1, maxDepth: 4 }), { kind: "any", step: 0.1, maxDepth: 4 }],
];

/** A shape as data, with each type behind `lazy` once. */
function outline(type, seen = []) {
  const { shape } = type;
  if (shape.kind === "lazy" && seen.includes(shape.resolve())) return shape.maxDepth;
  if (shape.kind === "lazy") return [shape.maxDepth, outline(shape.resolve(), [...seen, shape.resolve()])];
  const members = Object.entries(shape).filter(([, member]) => member && typeof member !== "function").sort();
  const open = (part) => part?.shape ? outline(part, seen) : part;
  return members.filter(([name]) => name !== "description").map(([name, member]) => [name, [member].flat().map(open)]);
}

test("each kind of type has its description, and comes back from it", () => {
  for (const [type, expected] of DESCRIBED) {
    assert.deepEqual(t.describe(type), expected);
    const rebuilt = t.fromDescription(decodeDescription(encodeDescription(expected)));
    assert.deepEqual(t.describe(rebuilt), expected);
    assert.deepEqual(outline(rebuilt), outline(type));
    assert.equal(fingerprintOf(rebuilt), fingerprintOf(type));
  }
  assert.equal(new Set(DESCRIBED.map(([type]) => fingerprintOf(type))).size, DESCRIBED.length);
});

test("a random type that is rebuilt from JSON reads the deltas of the original", () => {
  for (let seed = 0; seed < 300; seed++) {
    const random = seeded(seed), { type, value, edit } = randomType(random);
    const text = JSON.stringify(t.describe(type));
    const rebuilt = t.fromDescription(JSON.parse(text));
    assert.deepEqual(outline(rebuilt), outline(type), `seed ${seed}`);
    if (text.includes('"custom"')) continue;
    const old = value(random), next = edit(old, random);
    const received = t.decodeDelta(rebuilt, type.snap(old), t.encodeDelta(type, old, next));
    assert.deepEqual(received, type.snap(next), `seed ${seed}`);
  }
});

test("a custom type comes back as its bytes, and a user's quantizer as its codes", () => {
  const bytes = Colour.shape.toBytes(0x010203);
  assert.deepEqual(t.fromDescription(t.describe(Colour)).shape.fromBytes(bytes), Uint8Array.of(3, 2, 1));
  const [tenths, halves] = [0.1, 0.5].map((step) => t.vec2({ quantizer: fixed({ step }) }));
  const rebuilt = t.fromDescription(t.describe(tenths));
  const delta = t.encodeDelta(tenths, tenths.initial(), { x: 0.3, y: -2 });
  assert.deepEqual(t.decodeDelta(rebuilt, rebuilt.initial(), delta), { x: 3, y: -20 });
  assert.notEqual(fingerprintOf(tenths), fingerprintOf(halves));
});

test("a model is no part of a description", () => {
  assert.deepEqual(t.describe(t.withModel(t.int(), t.train(t.int(), [900, 0]))), INT);
});

test("the binary form and the fingerprint are those of the specification", () => {
  const description = { step: 0.5, kind: "vec2", layout: "array" };
  const expected = "1e" + "236b696e64" + "2376656332" + "336c61796f7574" + "2b6172726179" + "2373746570" +
    "02000000000000e03f";
  assert.equal(hex(encodeDescription(description)), expected);
  assert.equal(fingerprintOf(t.fromDescription(description)), 0x33489a27);
});

test("names stay text", () => {
  const names = ["__proto__", "constructor", '"];throw 1;["', "\\", "\u2028", "\ud800", "\ud801", "${x}", ""];
  const fields = names.map((name) => ({ name, type: INT }));
  const variants = [{ name: "__proto__", type: { kind: "object", fields } }];
  const description = { kind: "union", tag: "toString", variants };
  const type = t.fromDescription(decodeDescription(encodeDescription(description)));
  const value = Object.fromEntries([["toString", "__proto__"], ...names.map((name, i) => [name, i])]);
  assert.deepEqual(send(type, type.initial(), value), value);
});

const tupleOf = (...elements) => ({ kind: "tuple", elements });
const lazyTo = (definition) => ({ kind: "lazy", definition });
const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const nested = (count, wrap) => repeat(count, () => wrap).reduce((inner, wrap) => wrap(inner), INT);
/** Each definition holds the next. */
const chain = (count, link) => ({ ...lazyTo(0), definitions: [...repeat(count, (i) => link(lazyTo(i + 1))), INT] });
const unionOf = (...variants) => ({
  kind: "union",
  tag: "is",
  variants: variants.map((type, i) => ({ name: `v${i}`, type: { kind: "object", fields: [{ name: "a", type }] } })),
});

test("a bad description is refused with its path", () => {
  const cyclic = { kind: "array" };
  cyclic.element = cyclic;
  const refusals = [
    [null, /description: expected an object with a kind, got null/],
    [{ kind: "toString" }, /expected a known kind, got "toString"/],
    [tupleOf(INT, { kind: "int", min: 0.5 }), /at elements\[1\]: expected min to be a safe integer, got 0.5/],
    [{ kind: "bool", extra: 1 }, /at extra: expected nothing, got 1/],
    [{ kind: "int", clamp: "yes" }, /at clamp: expected true, got "yes"/],
    [{ kind: "int", max: NaN }, /at max: expected JSON data, got NaN/],
    [{ kind: "array" }, /at element: expected an object with a kind, got undefined/],
    [{ kind: "tuple", elements: { length: 1e9 } }, /expected elements to be an array/],
    [{ kind: "object", fields: repeat(2, () => ({ name: "a", type: INT })) }, /a new name for each of the fields/],
    [{ kind: "typedArray", class: "Function", element: INT }, /the name of a built-in class, got "Function"/],
    [{ ...lazyTo("length"), definitions: [INT] }, /the index of a definition, got "length"/],
    [{ ...INT, definitions: [INT] }, /at definitions: expected nothing/],
    [{ kind: "set", element: lazyTo(0), definitions: [{ kind: "secret", type: INT }] }, /a secret only where/],
    [cyclic, /at most 192 levels/],
    [nested(40, (inner) => tupleOf(inner, inner)), /at most 32768 values/],
    [{ kind: "literal", value: "x".repeat(600_000) }, /at most 524288 characters/],
    [tupleOf(...repeat(65, (maxDepth) => ({ kind: "any", maxDepth }))), /at most 64 different options for any/],
    [{ ...lazyTo(0), definitions: [lazyTo(0)] }, /to have an end/],
    [chain(40, (next) => tupleOf(next, next)), /at most 65536 parts/],
    [chain(40, (next) => unionOf(tupleOf(next, next), INT)), /at most 65536 parts/],
    [chain(200, (next) => next), /at most 192 levels/],
    [{ kind: "typedArray", class: "Float64Array", element: { kind: "float64" }, length: 2 ** 28 }, /65536 parts/],
  ];
  for (const [description, message] of refusals) {
    assert.throws(() => t.fromDescription(description), { name: "TypeError", message });
  }
});

test("a union may start with a variant that contains the union", () => {
  const description = { ...lazyTo(0), definitions: [unionOf(lazyTo(0), INT)] };
  assert.deepEqual(t.describe(t.fromDescription(description)), description);
});

test("definitions that are used many times cost their own size only", () => {
  const branching = t.fromDescription(chain(60, (next) => ({ kind: "array", element: tupleOf(next, next) })));
  assert.ok(Number.isInteger(branching.fingerprint));
  const element = tupleOf(...repeat(5000, () => lazyTo(0)));
  const wide = { kind: "array", element: tupleOf(...repeat(8000, () => ({ kind: "any" }))) };
  assert.equal(t.fromDescription({ kind: "set", element, definitions: [wide] }).initial().size, 0);
});

test("describe() refuses a lazy type that makes new types without end", () => {
  const endless = () => t.array(t.lazy(endless));
  assert.throws(() => t.describe(endless()), /make each of them only once/);
});

test("decodeDescription() refuses bad bytes and data past the limits", () => {
  const refusals = [
    [[], "too-short"],
    [[0x00, 0x00], "leftover"],
    [[0x07], "malformed"],
    [[0x04], "malformed"],
    [[0x16, 0x0b, 0x61, 0x00, 0x04, 0x00], "malformed"],
    [[0x0b, 0x80, 0x80, 0x04], "out-of-range"],
    [[0xfd, 0xff, 0xff, 0xff, 0x0f], "too-short"],
    [Array(5000).fill(0x0d), "over-limit"],
    [encodeDescription(Array(1000).fill("x".repeat(1000))), "over-limit"],
  ];
  for (const [bytes, reason] of refusals) assert.throws(() => decodeDescription(Uint8Array.from(bytes)), { reason });
});

test("a damaged description is refused, or gives a type that works", () => {
  const others = DESCRIBED.map(([, description]) => description);
  let accepted = 0;
  for (let seed = 0; seed < 3000; seed++) {
    const random = seeded(seed);
    const valid = seed % 3 ? pick(random, DESCRIBED)[1] : t.describe(randomType(random, 2).type);
    let description, type;
    try {
      description = seed % 2
        ? mutate(valid, random, others)
        : decodeDescription(damage(encodeDescription(valid), random));
      type = t.fromDescription(description);
    } catch (error) {
      assert.ok(error instanceof DecodeError || /^Cannot read the description/.test(error.message), error);
      continue;
    }
    accepted++;
    assert.deepEqual(t.describe(type), description);
    try {
      t.decodeDelta(type, type.initial(), damage(Uint8Array.of(1, 2, 3, 4), random));
    } catch (error) {
      assert.ok(error instanceof DecodeError || error instanceof t.PackError, error);
    }
  }
  assert.ok(accepted > 100);
});
