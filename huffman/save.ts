import { BitReader, BitWriter, type ByteSource, DecodeError } from "@tickpack/bitstream";
import { BUCKET_COUNT, MAX_CODE_LENGTH } from "./_buckets.ts";
import { BucketModel, type Model } from "./model.ts";

const FORMAT_VERSION = 1;

/** A model as 7 bytes, for {@link loadModel}. */
export function saveModel(model: Model): Uint8Array<ArrayBuffer> {
  const writer = new BitWriter();
  writer.writeBits(FORMAT_VERSION, 8);
  for (const length of model.codeLengths) writer.writeBounded(length, 1, MAX_CODE_LENGTH);
  return writer.finish();
}

/** The model that {@link saveModel} saved. Throws `DecodeError` for bytes that hold no valid model. */
export function loadModel(bytes: ByteSource): Model {
  const reader = new BitReader(bytes);
  const version = reader.readBits(8);
  if (version !== FORMAT_VERSION) {
    throw new DecodeError("malformed", `Expected model format ${FORMAT_VERSION}, got ${version}`, 0);
  }
  const lengths = Array.from({ length: BUCKET_COUNT }, () => reader.readBounded(1, MAX_CODE_LENGTH));
  reader.expectEnd();
  if (lengths.reduce((share, length) => share + 1 / (1 << length), 0) !== 1) {
    throw new DecodeError("malformed", `Expected the lengths of a complete prefix code, got ${lengths}`, 8);
  }
  return new BucketModel(lengths);
}
