import { BitReader, DecodeError, toBytes } from "@tickpack/bitstream";
import { crc32, int32At } from "@tickpack/bitstream/crc32";
import { packBaseline } from "./_encode.ts";
import { CHECKSUM_BYTES, DELTA_MARK, type Format, type Version } from "./_format.ts";
import { GuardRun, type Rule } from "./guard.ts";
import { type Outcome, type Refusal, refusal } from "./outcome.ts";

/** The mark, the version and the baseline's hash. */
const DELTA_HEADER_BYTES = 6;

/** The input's bytes, or its refusal if there are none. */
export function openInput(input: unknown): Uint8Array | Refusal {
  try {
    const bytes = toBytes(input);
    if (bytes) return bytes.length ? bytes : refusal("too-short", "The packet is empty", 0);
  } catch {
    // An object can pose as a Uint8Array, and throw when it is asked for its length.
  }
  const found = input === null ? "null" : typeof input;
  return refusal("not-bytes", `Expected an ArrayBuffer or a view of one, got ${found}`, 0);
}

/** Reads the packet that starts at byte `start`. Faults of the header are found without the cost of a throw. */
export function decode(
  format: Format,
  rules: readonly Rule[],
  bytes: Uint8Array,
  start: number,
  baseline: unknown,
): Outcome {
  if (bytes.length > format.maxBytes) {
    return refusal("over-limit", `Expected at most ${format.maxBytes} bytes (maxBytes), got ${bytes.length}`, 0);
  }
  const end = bytes.length - (format.checksum ? CHECKSUM_BYTES : 0);
  if (end <= start) return refusal("too-short", "The packet has no room for a version", start * 8);

  const isDelta = bytes[start] === DELTA_MARK;
  const body = start + (isDelta ? DELTA_HEADER_BYTES : 1);
  if (end < body) return refusal("too-short", "The delta has no room for its header", start * 8);
  const versionAt = isDelta ? start + 1 : start;
  const version = format.versions[bytes[versionAt]];
  if (!version) return refusal("unknown-version", `Version ${bytes[versionAt]} is not defined`, versionAt * 8);
  if (format.checksum && crc32(bytes, 0, end) !== int32At(bytes, end)) {
    return refusal("bad-checksum", "The bytes do not match their checksum", end * 8);
  }

  let reader: BitReader | undefined;
  let guards: GuardRun | undefined;
  let bitOffset = 0;
  try {
    reader = new BitReader(bytes);
    reader.skip(body * 8);
    let sent;
    if (isDelta) {
      const match = matchBaseline(version, baseline, bytes, versionAt + 1);
      if (!match.ok) return match;
      sent = version.deltaPacker!.read(reader, match.baseline);
    } else {
      sent = version.packer.unpack(reader);
    }
    bitOffset = reader.position;
    expectEndAt(reader, end * 8);

    let value = sent;
    for (let i = 0; i < version.upgrades.length; i++) value = (0, version.upgrades[i])(value);
    if (rules.length) {
      guards = new GuardRun();
      for (const rule of rules) {
        value = rule(value, guards);
        if (guards.reason) return refusal(guards.reason, guards.message, bitOffset, guards.path);
      }
    }
    return { ok: true, value, sent, version: version.number, skippedEntries: guards?.skippedEntries ?? 0, bitOffset };
  } catch (error) {
    if (error instanceof DecodeError) return refusal(error.reason, error.message, error.bitOffset, error.path, error);
    const message = `A packer, upgrade or guard threw: ${error instanceof Error ? error.message : typeof error}`;
    return refusal("threw", message, bitOffset || (reader?.position ?? 0), guards?.path, error);
  }
}

/** The baseline to read a delta against, if it is the one whose hash is at byte `hashAt`. */
function matchBaseline(
  { number, packer, deltaPacker, upgrades }: Version,
  baseline: unknown,
  bytes: Uint8Array,
  hashAt: number,
): { ok: true; baseline: unknown } | Refusal {
  const bitOffset = hashAt * 8;
  if (!deltaPacker) return refusal("malformed", `Version ${number} has no deltas`, bitOffset);
  if (baseline === undefined) return refusal("no-baseline", "The packet is a delta, and needs a baseline", bitOffset);
  let packed;
  try {
    packed = packBaseline(packer, baseline);
  } catch (error) {
    return refusal("wrong-baseline", `The baseline is no value of version ${number}`, bitOffset, [], error);
  }
  if (crc32(packed, 0, packed.length) !== int32At(bytes, hashAt)) {
    return refusal("wrong-baseline", "The delta is against another baseline: ask for a whole packet", bitOffset);
  }
  // An upgraded baseline can match too. What the old version lacks must not pass through unchanged parts.
  return { ok: true, baseline: upgrades.length ? packer.unpack(new BitReader(packed)) : baseline };
}

/** Like `expectEnd`, with room for a checksum. Cutting the checksum off first would cost a view for each packet. */
function expectEndAt(reader: BitReader, end: number): void {
  const left = end - reader.position;
  if (left < 0) throw new DecodeError("too-short", `The value needs ${-left} more bits`, end);
  if (left > 7 || reader.peekBits(left)) {
    throw new DecodeError("leftover", `${left} bits are left after the value`, reader.position);
  }
}
