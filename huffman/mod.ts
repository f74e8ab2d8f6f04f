/**
 * Small numbers in few bits: a Huffman code picks a bucket, and raw bits pick the value within it. The default
 * model has the bits of Unity's packed integers, and {@link trainModel} fits one to your own data.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { BitReader, BitWriter } from "@tickpack/bitstream";
 * import { readPackedIntDelta, writePackedIntDelta } from "@tickpack/huffman";
 *
 * const writer = new BitWriter();
 * writePackedIntDelta(writer, 100_003, 100_000);
 * assert.equal(writer.bitLength, 5);
 * assert.equal(readPackedIntDelta(new BitReader(writer.finish()), 100_000), 100_003);
 * ```
 *
 * @module
 */
export { defaultModel, type Model } from "./model.ts";
export * from "./packed.ts";
export * from "./packed_delta.ts";
export { loadModel, saveModel } from "./save.ts";
export { trainModel, trainModelFromHistogram, type TrainOptions } from "./train.ts";
