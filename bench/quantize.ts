import { angle, direction, fixed, quaternion, range } from "@tickpack/quantize";
import { bench, do_not_optimize, group } from "mitata";
import { seededRandom } from "./traces/random.ts";

const COUNT = 1000;

export function register(): void {
  const { between } = seededRandom(1);
  const numbers = Float64Array.from({ length: 4 * COUNT }, () => between(-1, 1));
  const codes = new Float64Array(numbers.length), decoded = new Float64Array(numbers.length);

  group(`quantize: ${COUNT} values there and back`, () => {
    // One loop each, as a shared loop would time a polymorphic call.
    const steps = fixed({ step: 0.01 }), bounded = range({ min: -1, max: 1, bits: 10 }), turns = angle({ bits: 10 });
    bench("fixed", () => {
      for (let i = 0; i < COUNT; i++) decoded[i] = steps.snap(numbers[i]);
    });
    bench("range", () => {
      for (let i = 0; i < COUNT; i++) decoded[i] = bounded.snap(numbers[i]);
    });
    bench("angle", () => {
      for (let i = 0; i < COUNT; i++) decoded[i] = turns.snap(numbers[i]);
    });

    const vectors = [["quaternion", 4, quaternion({ step: 0.001 })], [
      "direction",
      3,
      direction({ bits: 10 }),
    ]] as const;
    for (const [name, size, quantizer] of vectors) {
      const values = Array.from({ length: COUNT }, (_, i) => [...numbers.subarray(4 * i, 4 * i + size)]);
      bench(`${name}, snap`, () => values.forEach((value) => do_not_optimize(quantizer.snap(value))));
      bench(`${name}, kernels`, () => {
        for (let at = 0; at < numbers.length; at += 4) quantizer.quantizeInto(numbers, at, codes, at);
        for (let at = 0; at < numbers.length; at += 4) quantizer.dequantizeInto(codes, at, decoded, at);
      });
    }
  });
}
