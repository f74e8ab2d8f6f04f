// Never run: `deno check` fails here if inference stops being exact.
import type { DeltaPacker, Packer } from "@tickpack/bitstream";
import * as t from "@tickpack/delta";
import { allowlist, defineLink, definePacket } from "../mod.ts";

type Equal<A, B> = (<X>() => X extends A ? 1 : 2) extends <X>() => X extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): { is<Expected>(proof: Equal<Actual, Expected>): void };
declare function packer<T>(): Packer<T>;
declare function deltaPacker<T>(): DeltaPacker<T>;

type Weight = { index: number; weight: number };
type Face = { id: number; mood: "calm" | "angry"; weights: Weight[]; body?: { bones: Map<string, number> } };

const Face = definePacket({
  versions: { 255: deltaPacker<Face>(), 2: packer<number>(), 10: deltaPacker<{ id: number }>() },
  upgrades: {
    2: (id) => (typeOf(id).is<number>(true), { id }),
    10: (old) => (typeOf(old).is<{ id: number }>(true), { ...old, mood: "calm", weights: [] }),
  },
});
const Chat = definePacket({ versions: { 1: packer<string>() }, checksum: true });
declare const face: Face;

typeOf(Face.decode(null)).is<Face | undefined>(true);
typeOf(Chat.decode(null)).is<string | undefined>(true);
const outcome = Face.inspect(null);
if (outcome.ok) {
  typeOf(outcome.value).is<Face>(true);
  Face.decode(null, { baseline: outcome.sent });
} else typeOf(outcome.bitOffset).is<number>(true);

Face.encode(face, { baseline: face, into: new ArrayBuffer(8) });
Face.encode(1, { version: 2 });
Face.encode({ id: 1 }, { version: 10, baseline: { id: 0 } });
// @ts-expect-error: the newest version is the default
Face.encode(1);
// @ts-expect-error: the value is of another version
Face.encode(face, { version: 2 });
// @ts-expect-error: no such version
Face.encode(face, { version: 3 });
// @ts-expect-error: this version has no deltas
Face.encode(1, { version: 2, baseline: 0 });

const versions = { 1: packer<number>(), 2: packer<string>(), 3: packer<boolean>() };
definePacket({ versions, upgrades: { 1: String, 2: Boolean } });
// @ts-expect-error: upgrades are missing
definePacket({ versions });
// @ts-expect-error: one upgrade is missing
definePacket({ versions, upgrades: { 1: String } });
// @ts-expect-error: an upgrade skips a version
definePacket({ versions, upgrades: { 1: Boolean, 2: Boolean } });

Face.apply(null, (value) => new Map<number, Date>().get(value.id), (target, value) => {
  typeOf(target).is<Date>(true);
  typeOf(value).is<Face>(true);
});

const Guarded = Face.guard((value) => (typeOf(value).is<Face>(true), true)).guard({
  id: allowlist(new Set([1])),
  mood: (mood) => (typeOf(mood).is<"calm" | "angry">(true), true),
  weights: allowlist([1, 2], { indexOf: (entry) => (typeOf(entry).is<Weight>(true), entry.index) }),
  body: { bones: allowlist(["head"], { skip: "packet" }) },
});
Face.guard({ mood: allowlist(["calm"]) });
// @ts-expect-error: no such field
Face.guard({ wieghts: () => true });
// @ts-expect-error: these entries need indexOf
Face.guard({ weights: allowlist([1, 2]) });
// @ts-expect-error: these keys are strings
Face.guard({ body: { bones: allowlist([1]) } });

const link = defineLink({ face: { id: 1, packet: Guarded }, chat: { id: 2, packet: Chat } });
link.encode("chat", "hi");
link.encode("face", face, { baseline: face });
link.encode("face", 1, { version: 2 });
// @ts-expect-error: the value is of another kind
link.encode("chat", face);
// @ts-expect-error: the newest version is the default
link.encode("face", 1);
// @ts-expect-error: no such kind
link.encode("ping", 1);
link.dispatch(null, {
  face: (value) => typeOf(value).is<Face>(true),
  chat: (value) => typeOf(value).is<string>(true),
}, { baselines: { face } });
// @ts-expect-error: no such kind
link.dispatch(null, { ping() {} });
typeOf(link.decode(null)).is<{ kind: "face"; value: Face } | { kind: "chat"; value: string } | undefined>(true);
const message = link.inspect(null);
if (message.ok && message.kind === "chat") typeOf(message.value).is<string>(true);

const Declared = definePacket({
  versions: {
    1: t.object({ id: t.int() }),
    2: t.object({ side: t.enum(["left", "right"]), bones: t.map(t.int(), t.bool()), tags: t.record(t.int()) }),
  },
  upgrades: { 1: ({ id }) => ({ side: "left", bones: new Map([[id, true]]), tags: {} }) },
}).guard({ side: allowlist(["left"]), bones: allowlist([1]), tags: allowlist(["a"]) });
typeOf(Declared.decode(null)!.side).is<"left" | "right">(true);
typeOf(Declared.decode(null)!.bones).is<Map<number, boolean>>(true);
// @ts-expect-error: these keys are numbers
Declared.guard({ bones: allowlist(["a"]) });
