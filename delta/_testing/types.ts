// Inference is tested by `deno check`: a wrong type here is a compile error.
import * as t from "../mod.ts";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

function infers<Expected>() {
  return <T extends t.AnyType>(_type: T, ..._mismatch: Same<t.Infer<T>, Expected> extends true ? [] : [never]) => {};
}

class Vector {
  x = 0;
  y = 0;
  length = () => Math.hypot(this.x, this.y);
}
const create = () => new Vector();

infers<boolean>()(t.bool());
infers<bigint>()(t.bigint());
infers<unknown>()(t.any());
infers<"key" | "rope" | 3>()(t.enum(["key", "rope", 3]));
infers<"one">()(t.literal("one"));
infers<{ up: boolean; down: boolean }>()(t.flags(["up", "down"]));
infers<{ x: number; y: number; z: number }>()(t.vec3({ step: 1 }));
infers<[number, number, number, number]>()(t.quaternion({ bits: 10, layout: "array" }));
infers<Vector>()(t.vec2({ min: 0, max: 1, bits: 8, create }));
infers<Vector>()(t.object({ x: t.int(), y: t.int() }, { create }));
infers<{ a: number; b?: string | undefined; c: number | null; d: unknown; e?: number | undefined }>()(
  t.object({ a: t.int(), b: t.optional(t.string()), c: t.nullable(t.int()), d: t.any(), e: t.secret(t.int()) }),
);
infers<{ inner: { list: { on: boolean }[] } }>()(
  t.object({ inner: t.object({ list: t.array(t.object({ on: t.bool() })) }) }),
);
infers<{ a?: number | undefined }>()(t.object({ a: t.withMaxSize(t.optional(t.int()), 9) }));
infers<[string, number]>()(t.tuple([t.string(), t.int()]));
infers<Map<number, Set<string>>>()(t.map(t.int(), t.set(t.string())));
infers<Record<string, Uint8Array>>()(t.record(t.bytes()));
infers<Float32Array>()(t.typedArray(Float32Array, { length: 52 }));
infers<{ id: number; tags: string[] }>()(t.auto({ id: 1, tags: ["a"] }));
infers<Date>()(t.custom({ initial: () => new Date(), pack() {}, unpack: () => new Date() }));

const Order = t.union("kind", { stop: t.object({}), go: t.object({ speed: t.int() }) });
infers<{ kind: "stop" } | { kind: "go"; speed: number }>()(Order);

type Tree = { children: Tree[] };
const Tree: t.Type<Tree> = t.object({ children: t.array(t.lazy(() => Tree)) });

export function misuse(order: t.Infer<typeof Order>): void {
  if (order.kind === "go") order.speed++;
  // @ts-expect-error: only one variant has a speed.
  order.speed;
  // @ts-expect-error: the value does not widen the type.
  t.encodeDelta(t.enum(["a"]), "a", "b");
  // @ts-expect-error: the class lacks a field.
  t.object({ z: t.int() }, { create });
  // @ts-expect-error: a float needs a grid.
  t.float({});
}
