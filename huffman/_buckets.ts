/** The raw bits that follow each bucket's code. */
export const EXTRA_BITS: readonly number[] = [0, 0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 27, 32];

export const BUCKET_COUNT = 16;

/** Keeps the decoding table at 256 entries, and a rare value within 8 bits of its raw size. */
export const MAX_CODE_LENGTH = 8;

/** The first value of each bucket, and then the end of the last. Each bucket starts where the one before it ends. */
export const OFFSETS: readonly number[] = /* @__PURE__ */ EXTRA_BITS.reduce(
  (offsets, bits, bucket) => [...offsets, offsets[bucket] + (bits < 32 ? 1 << bits : 0x100000000)],
  [0],
);

/** By count of leading zeros, the bucket of the smallest such value. */
const FIRST_BUCKETS = /* @__PURE__ */ Uint8Array.from(
  { length: 33 },
  (_, zeros) => OFFSETS.findIndex((offset) => offset > (zeros < 32 ? 0x80000000 >>> zeros : 0)) - 1,
);

export function bucketOf(value: number): number {
  // No two buckets start between one power of two and the next.
  const bucket = FIRST_BUCKETS[Math.clz32(value)];
  return bucket + Number(value >= OFFSETS[bucket + 1]);
}
