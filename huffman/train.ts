import { checkOptions } from "@tickpack/bitstream/options";
import { BUCKET_COUNT, bucketOf, MAX_CODE_LENGTH } from "./_buckets.ts";
import { checkInt, checkUint, refuse } from "./_checks.ts";
import { zigzag } from "./_zigzag.ts";
import { BucketModel, defaultModel, type Model } from "./model.ts";

/** How to read training values. */
export interface TrainOptions {
  /** Whether they are signed, for `writePackedInt` and the deltas, whose samples are `baseline - value`. */
  signed?: boolean;
}

/**
 * The model that codes these 32-bit integers in the fewest bits. It can still code every other value.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { defaultModel, trainModel } from "@tickpack/huffman";
 *
 * const model = trainModel([40, 52, 47, 61, 90, 33]);
 * assert.equal(model.sizeInBits(50), 7);
 * assert.equal(defaultModel.sizeInBits(50), 10);
 * ```
 */
export function trainModel(samples: Iterable<number>, options: TrainOptions = {}): Model {
  checkOptions(options, ["signed"], "trainModel");
  const weights = new Array<number>(BUCKET_COUNT).fill(0);
  for (const sample of samples) weights[bucketOfSample(sample, options)]++;
  return modelFor(weights);
}

/** Like {@link trainModel}, from pairs of a value and how often it occurs, such as a `Map`. */
export function trainModelFromHistogram(
  histogram: Iterable<readonly [value: number, count: number]>,
  options: TrainOptions = {},
): Model {
  checkOptions(options, ["signed"], "trainModelFromHistogram");
  const weights = new Array<number>(BUCKET_COUNT).fill(0);
  for (const [value, count] of histogram) {
    if (!(Number.isFinite(count) && count >= 0 && count <= Number.MAX_SAFE_INTEGER)) {
      refuse(count, `a count from 0 to 2^53 - 1 for the value ${value}`);
    }
    weights[bucketOfSample(value, options)] += count;
  }
  return modelFor(weights);
}

function bucketOfSample(value: number, { signed }: TrainOptions): number {
  if (signed) checkInt(value);
  else checkUint(value);
  return bucketOf(signed ? zigzag(value) : value);
}

/** Finds the best code within the length limit by package-merge: a bucket's length is how often it is chosen. */
function modelFor(weights: number[]): Model {
  if (weights.every((weight) => weight === 0)) return defaultModel;
  // The sort is stable, so among equal weights the large values get the long codes.
  const leaves = weights.map((weight, bucket) => ({ weight, buckets: [bucket] })).reverse();
  let items: typeof leaves = [];
  for (let level = 0; level < MAX_CODE_LENGTH; level++) {
    const packages = [];
    for (let i = 1; i < items.length; i += 2) {
      const [a, b] = [items[i - 1], items[i]];
      packages.push({ weight: a.weight + b.weight, buckets: [...a.buckets, ...b.buckets] });
    }
    items = [...leaves, ...packages].sort((a, b) => a.weight - b.weight);
  }
  const lengths = weights.map(() => 0);
  for (const bucket of items.slice(0, 2 * BUCKET_COUNT - 2).flatMap((item) => item.buckets)) lengths[bucket]++;
  return new BucketModel(lengths);
}
