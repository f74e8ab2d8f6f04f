/**
 * The checksum that tickpack's own packages share. It is no public API, and may change in any release.
 *
 * @module
 */
const POLYNOMIAL = 0xedb88320;

/** Entry `256 * n + byte` is the remainder of that byte with `n` zero bytes after it. */
const TABLE = /* @__PURE__ */ Int32Array.from({ length: 1024 }, (_, index) => {
  let crc = index & 255;
  for (let bits = (index >> 8) * 8 + 8; bits > 0; bits--) crc = crc >>> 1 ^ (crc & 1 ? POLYNOMIAL : 0);
  return crc;
});

/** The CRC-32 of zlib and Ethernet over the bytes from `at` up to `end`, going on from the CRC of those before. */
export function crc32(bytes: Uint8Array, at: number, end: number, before = 0): number {
  let crc = ~before;
  for (; at < (end - 3 | 0); at = at + 4 | 0) {
    crc ^= int32At(bytes, at);
    crc = TABLE[768 | crc & 255] ^ TABLE[512 | crc >> 8 & 255] ^ TABLE[256 | crc >> 16 & 255] ^ TABLE[crc >>> 24];
  }
  for (; at < end; at = at + 1 | 0) crc = TABLE[(crc ^ bytes[at]) & 255] ^ crc >>> 8;
  return ~crc;
}

/** Four bytes as a signed integer, the lowest first. */
export function int32At(bytes: Uint8Array, at: number): number {
  return bytes[at] | bytes[at + 1 | 0] << 8 | bytes[at + 2 | 0] << 16 | bytes[at + 3 | 0] << 24;
}
