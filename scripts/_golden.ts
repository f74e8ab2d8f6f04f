// Prints the packets of every simulated world and quantizer in hex. The output must be the same on every engine.
import { BitWriter } from "@tickpack/bitstream";
import { angle, direction, fixed, quaternion, range } from "@tickpack/quantize";
import { deltas, lossySnapshots, orderedSnapshots } from "../bench/compare/tickpack.ts";
import { play } from "../bench/compare/codec.ts";
import { seededRandom } from "../bench/traces/random.ts";
import { simulate, WORLDS } from "../bench/traces/simulate.ts";

const print = (bytes: Uint8Array) =>
  console.log(Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));

for (const world of WORLDS) {
  const trace = simulate(world, 60);
  for (const codec of [deltas, orderedSnapshots, lossySnapshots]) play(codec(trace)(), trace).forEach(print);
}

const { between } = seededRandom(1);
const point = (size: number) => Array.from({ length: size }, () => between(-1, 1));
const writer = new BitWriter();
for (let i = 0; i < 1000; i++) {
  const scalars = [fixed({ step: 0.003 }), range({ min: -1, max: 1, bits: 11 }), angle({ step: 0.01 })];
  for (const { snap } of scalars) writer.writeFloat64(snap(between(-1, 1)));
  for (const part of quaternion({ step: 0.02 }).snap(point(4))) writer.writeFloat64(part);
  for (const part of direction({ bits: 9 }).snap(point(3))) writer.writeFloat64(part);
}
print(writer.finish());
