import type { Packer } from "@tickpack/bitstream";
import * as t from "@tickpack/delta";
import { allowlist, defineLink, definePacket } from "@tickpack/packet";
import { bench, do_not_optimize, group } from "mitata";
import { seededRandom } from "./traces/random.ts";

export function register(): void {
  registerPoint();
  for (const count of [52, 5_000, 50_000]) registerWeights(count);
}

function time(name: string, job: () => unknown): void {
  bench(name, () => do_not_optimize(job()));
}

function registerPoint(): void {
  const point = { x: 1.5, y: 2.25, z: -3.1 };
  const byHand: Packer<typeof point> = {
    pack(writer, { x, y, z }) {
      writer.writeFloat32(x);
      writer.writeFloat32(y);
      writer.writeFloat32(z);
    },
    unpack: (reader) => ({ x: reader.readFloat32(), y: reader.readFloat32(), z: reader.readFloat32() }),
  };
  const Point = definePacket({ versions: { 1: t.object({ x: t.float32(), y: t.float32(), z: t.float32() }) } });
  const HandPoint = definePacket({ versions: { 1: byHand } });
  const link = defineLink({ point: { id: 1, packet: Point } });
  const bytes = Point.encode(point), message = link.encode("point", point), json = JSON.stringify(point);
  const cut = bytes.slice(0, 9), unknown = Uint8Array.of(9, 0), into = new Uint8Array(1200);
  const handlers = { point: do_not_optimize };

  group("packets: a point of 13 bytes", () => {
    time("encode", () => Point.encode(point));
    time("encode, into a buffer", () => Point.encode(point, { into }));
    time("encode, hand-written packer", () => HandPoint.encode(point));
    time("JSON.stringify", () => JSON.stringify(point));
    time("decode", () => Point.decode(bytes));
    time("decode, hand-written packer", () => HandPoint.decode(bytes));
    time("JSON.parse", () => JSON.parse(json));
    time("dispatch", () => link.dispatch(message, handlers));
    time("refuse an unknown version", () => Point.decode(unknown));
    time("refuse a cut packet", () => Point.decode(cut));
  });
}

function registerWeights(count: number): void {
  const { between } = seededRandom(1);
  const versions = { 1: t.array(t.object({ index: t.int({ min: 0, max: 65535 }), weight: t.float({ step: 0.01 }) })) };
  const baseline = Array.from({ length: count }, (_, index) => ({ index, weight: between(0, 1) }));
  const weights = baseline.map((entry, i) => i % 10 ? entry : { ...entry, weight: entry.weight + 0.02 });
  const allowed = weights.map(({ index }) => index).filter((index) => index % 4);

  const Plain = definePacket({ versions });
  const Checked = definePacket({ versions, checksum: true });
  const Guarded = Plain.guard(allowlist(allowed, { indexOf: (entry) => entry.index }));
  const bytes = Plain.encode(weights), checked = Checked.encode(weights), delta = Plain.encode(weights, { baseline });

  group(`packets: ${count} weights, ${bytes.length} bytes whole and ${delta.length} as a delta`, () => {
    time("encode", () => Plain.encode(weights));
    time("encode, checksum", () => Checked.encode(weights));
    time("encode, delta", () => Plain.encode(weights, { baseline }));
    time("decode", () => Plain.decode(bytes));
    time("decode, checksum", () => Checked.decode(checked));
    time("decode, allowlist", () => Guarded.decode(bytes));
    time("decode, delta", () => Plain.decode(delta, { baseline }));
  });
}
