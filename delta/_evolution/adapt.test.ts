import assert from "node:assert/strict";
import { test } from "node:test";
import { fixed } from "@tickpack/quantize";
import { fingerprintOf } from "../_description/encode.ts";
import { carry, wireOf } from "../_testing/carry.ts";
import { mutate } from "../_testing/fuzz.ts";
import { pick, randomType, seeded } from "../_testing/random.ts";
import * as t from "../mod.ts";
import { adaptType, codeRowOf, SchemaMismatch } from "../shape.ts";

const adapt = (sent, own) => adaptType(t.describe(sent), own);

function receive(sent, own, value) {
  const adapted = adapt(sent, own), received = carry(sent, adapted, value);
  assert.deepEqual(wireOf(adapted), wireOf(sent));
  assert.deepEqual(carry(sent, adapted, value, true), received);
  return received;
}

const [int, text] = [t.int(), t.string()];
const field = (a) => t.object({ a });
const custom = (id) =>
  t.custom({
    id,
    initial: () => 0,
    pack: (writer, n) => writer.writeBits(n, 9),
    unpack: (reader) => reader.readBits(9),
  });
const quantized = (step) => t.float({ quantizer: fixed({ step }) });
const Foods = t.entities(t.object({ mass: int, id: int }), { key: "id" });

function treeOf(fields, options) {
  const Tree = t.object({ ...fields, children: t.array(t.lazy(() => Tree, options)) });
  return Tree;
}

test("a random type keeps its wire structure and its values, whether the receiver has it or lacks it", () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed), { type, value } = randomType(random), a = value(random);
    const sent = t.object({ gone: type, a: type, last: int });
    const own = t.object({ last: int, a: type, added: t.withDefault(int, 5) });
    assert.deepEqual(receive(sent, own, { gone: a, a, last: 1 }), own.snap({ a, last: 1, added: 5 }), `seed ${seed}`);
    assert.equal(fingerprintOf(adapt(sent, t.withMaxSize(own, 99))), fingerprintOf(sent));
  }
});

test("null does not fit an object", () => {
  for (const sent of [t.literal(null), t.enum([null]), t.either([t.literal(null), field(int)])]) {
    assert.throws(() => adapt(field(sent), field(field(int))), SchemaMismatch);
  }
});

test("values arrive as the receiver's type has them", () => {
  const cases = [
    [t.float({ step: 0.5 }), t.int({ max: 1 }), 7.4, 7.5],
    [t.vec2({ step: 1 }), t.vec2({ step: 0.1, layout: "array" }), { x: 1, y: 2 }, [1, 2]],
    [t.quaternion({ bits: 9, layout: "array" }), t.quaternion({ bits: 12 }), [0, 0, 0, 1], { x: 0, y: 0, z: 0, w: 1 }],
    [t.enum(["a", "new"]), t.enum(["b", "a"]), "new", "new"],
    [t.enum(["a"]), text, "a", "a"],
    [int, t.optional(t.nullable(int)), 1, 1],
    [field(t.secret(int)), field(t.optional(int)), {}, {}],
    [field(t.optional(int)), field(t.nullable(int)), {}, { a: null }],
    [field(t.nullable(int)), field(t.optional(int)), { a: null }, {}],
    [field(t.optional(int)), field(t.withDefault(int, 5)), {}, { a: 5 }],
    [t.object({}), field(t.optional(int)), {}, {}],
    [t.tuple([int, text]), t.tuple([int]), [1, "x"], [1]],
    [t.tuple([int]), t.tuple([int, t.withDefault(int, 5), t.optional(int)]), [1], [1, 5, undefined]],
    [t.record(int), t.map(text, int), { k: 1 }, new Map([["k", 1]])],
    [t.map(text, int), t.record(int), new Map([["k", 1]]), { k: 1 }],
    [t.map(int, t.object({ mass: int })), Foods, new Map([[7, { mass: 1 }]]), [{ mass: 1, id: 7 }]],
    [Foods, t.map(int, t.object({ mass: int })), [{ mass: 1, id: 7 }], new Map([[7, { mass: 1 }]])],
    [t.typedArray(Uint8Array), t.typedArray(Int16Array), Uint8Array.of(200), Int16Array.of(200)],
    [t.union("is", { x: field(int), y: field(text) }), t.union("is", { x: t.object({}) }), { is: "x", a: 1 }, {
      is: "x",
    }],
    [t.union("is", { y: field(text) }), t.union("is", { x: field(int) }), { is: "y", a: "" }, { is: "y", a: "" }],
    [t.union("is", { x: field(int) }), t.object({ is: text }), { is: "x", a: 1 }, { is: "x" }],
    [t.array(int), t.auto([0, 0]), [1, 2, 3], [1, 2, 3]],
    [t.auto([0, 0]), t.auto([0, 0]), [1, 2], [1, 2]],
    [field(t.nullable(int)), t.any(), { a: null }, { a: null }],
    [custom("n"), custom("n"), 300, 300],
    [quantized(0.1), quantized(0.1), 0.31, 0.3],
    [treeOf({ a: int }), treeOf({}), { a: 1, children: [{ a: 2, children: [] }] }, { children: [{ children: [] }] }],
  ];
  for (const [sent, own, value, expected] of cases) assert.deepEqual(receive(sent, own, value), expected);
});

test("the receiver's classes are made, and get each default once, as a copy of their own", () => {
  class Bag {
    items = ["from the constructor"];
  }
  class Player {
    bag = new Bag();
  }
  class Roster extends Map {}
  const sent = t.object({ bag: t.object({ gold: int, extra: int }) });
  const bag = t.object({ gold: int, items: t.withDefault(t.array(text), ["rope"]) }, { create: () => new Bag() });
  const own = t.object({ bag }, { create: () => new Player() }), adapted = adapt(sent, own);
  for (const inLoops of [false, true]) {
    const player = carry(sent, adapted, { bag: { gold: 1, extra: 9 } }, inLoops);
    assert.ok(player instanceof Player && player.bag instanceof Bag);
    player.bag.items.push("key");
    assert.equal(carry(sent, adapted, { bag: { gold: 2, extra: 9 } }, inLoops, player), player);
    assert.deepEqual({ ...player.bag }, { gold: 2, items: ["rope", "key"] });
  }
  assert.ok(receive(t.map(int, int), t.map(int, int, { create: () => new Roster() }), new Map()) instanceof Roster);
});

test("a mismatch names its path", () => {
  const cases = [
    [t.object({}), field(int), "a", /the sender lacks it/],
    [text, int, "", /the sender has string, and the receiver number/],
    [field(t.map(int, field(t.bool()))), field(t.map(int, field(int))), "a.a", /has boolean/],
    [field(t.array(t.array(text))), field(t.array(t.array(int))), "a.*", /has string/],
    [field(t.secret(int)), field(int), "a", /may have no value/],
    [t.angle({ bits: 8 }), t.angle({ bits: 8, turn: 360 }), "", /turn of 360/],
    [t.literal(2), t.literal(1), "", /has literal 2/],
    [t.any(), int, "", /has any/],
    [t.tuple([int]), t.tuple([int, int]), "1", /lacks it/],
    [t.map(int, int), t.record(int), "", /has number/],
    [t.set(int), t.map(int, int), "", /has set/],
    [t.union("is", { x: field(int) }), t.union("kind", { x: field(int) }), "", /union by "is"/],
    [Foods, t.entities(Foods.shape.entity, { key: "mass" }), "", /keys it in another way/],
    [Foods, t.map(int, Foods.shape.entity), "", /keys it in another way/],
    [t.map(t.float({ step: 1 }), t.object({ mass: int })), Foods, "", /keys it in another way/],
    [t.typedArray(Int16Array), t.typedArray(Uint8Array), "", /do not fit the receiver's Uint8Array/],
    [t.typedArray(Int8Array, { length: 3 }), t.typedArray(Int8Array, { length: 2 }), "", /length/],
    [custom("new"), custom("old"), "", /custom "new"/],
    [quantized(0.1), quantized(0.5), "", /quantizer/],
    [
      treeOf({}),
      t.object({ children: t.array(t.object({ children: t.array(t.object({})) })) }),
      "children.children",
      /contains itself/,
    ],
  ];
  for (const [sent, own, path, problem] of cases) {
    assert.throws(() => adapt(sent, own), { name: "SchemaMismatch", path, problem });
  }
});

test("limits are the receiver's own, and the defaults for what it lacks", () => {
  const limited = (limit) => ({
    name: t.string({ maxLength: limit }),
    list: t.array(int, { maxLength: limit }),
    map: t.record(int, { maxLength: limit }),
    big: t.bigint({ maxBits: 8 * limit - 1 }),
  });
  const sent = t.withMaxSize(t.object(limited(2 ** 24)), 2 ** 28);
  const limitsOf = ({ shape }) => [shape.maxSize, ...shape.types.map((type) => type.shape.maxLength)];
  assert.deepEqual(limitsOf(adapt(sent, t.withMaxSize(t.object(limited(3)), 9))), [9, 3, 3, 3, 3]);
  assert.deepEqual(limitsOf(adapt(sent, t.object({}))), [undefined, 2 ** 22, 2 ** 22, 2 ** 22, 8193]);

  const Deep = treeOf({}, { maxDepth: 9999 }), Shallow = treeOf({}, { maxDepth: 4 });
  assert.equal(adapt(Deep, Shallow).shape.types[0].shape.element.shape.maxDepth, 4);
  assert.equal(adapt(t.lazy(() => Deep), Shallow).shape.maxDepth, 5);
});

test("a description cannot make the receiver hold or do much more than its own type does", () => {
  const grid = (length) => field(t.typedArray(Uint8Array, { length })), empty = t.object({});
  assert.ok(adapt(grid(1e6), empty) && adapt(t.array(grid(4000)), t.array(empty)));
  const levels = (count, link) => count ? link(((next) => t.lazy(() => next))(levels(count - 1, link))) : int;
  const cases = [
    [grid(2e6), empty],
    [t.array(grid(5000)), t.array(empty)],
    [t.array(grid(5000)), t.array(field(t.typedArray(Uint8Array)))],
    [t.array(field(t.tuple(Array(5000).fill(int)))), t.array(empty)],
    [field(levels(60, (next) => t.array(t.tuple([next, next])))), empty],
    [field(levels(400, (next) => t.array(next))), empty],
    [t.object({ ["x".repeat(100_000)]: t.tuple(Array(5000).fill(int)) }), empty],
  ];
  for (const [sent, own] of cases) assert.throws(() => adapt(sent, own), { problem: /too much|too large/ });
});

test("a plain key can be quantized", () => {
  const row = codeRowOf(adapt(t.map(t.enum(["b", "a"]), int), t.record(int)).shape.key);
  assert.deepEqual([row.quantize("a", row.zeros, []), row.quantize("c", row.zeros, [])], [[1], false]);
});

test("two lazy types that refer to an any each keep their structure", () => {
  const sent = t.tuple([t.any(), t.any()].map((any) => t.lazy(() => any)));
  assert.deepEqual(receive(sent, sent, [[1], { a: 2 }]), [[1], { a: 2 }]);
});

test("a damaged description is refused as by fromDescription(), is a mismatch, or keeps its wire structure", () => {
  const types = Array.from({ length: 150 }, (_, seed) => randomType(seeded(seed), 2).type).concat(Foods);
  const others = types.slice(0, 40).map(t.describe);
  const attempt = (run) => {
    try {
      return run();
    } catch (error) {
      return error;
    }
  };
  let adapted = 0, mismatched = 0;
  for (let seed = 0; seed < 2500; seed++) {
    const random = seeded(seed), type = pick(random, types), description = mutate(t.describe(type), random, others);
    const own = pick(random, [type, type, t.any(), pick(random, types)]);
    const rebuilt = attempt(() => t.fromDescription(description)), result = attempt(() => adaptType(description, own));
    if (rebuilt instanceof Error) assert.deepEqual(result, rebuilt, `seed ${seed}`);
    else if (result instanceof SchemaMismatch) mismatched++;
    else {
      assert.deepEqual(wireOf(result), wireOf(rebuilt), `seed ${seed}`);
      adapted++;
    }
  }
  assert.ok(adapted > 100 && mismatched > 100, `${adapted}, ${mismatched}`);
});
