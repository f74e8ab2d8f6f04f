import { toUtf8 } from "@tickpack/bitstream/utf8";
import { type Codec, isCodec } from "./codec.ts";
import { hashBytes } from "./hash.ts";

/** Past this many parts, one that comes again is only named. Types that share parts would take exponential time. */
const SPELT_OUT_PARTS = 65536;

/** The hash behind `type.fingerprint`. Users store it beside plain deltas, so it must keep its values. */
export function hashFormat(root: Codec): number {
  const firstSeen = new Map<Codec, number>();
  let count = 0;

  function spellOut(codec: Codec, open: Codec[]): unknown {
    // A codec that is already open stands for its depth, which ends the recursion of a lazy type.
    if (open.includes(codec)) return open.length - open.indexOf(codec);
    if (++count > SPELT_OUT_PARTS && firstSeen.has(codec)) return ["again", firstSeen.get(codec)];
    if (!firstSeen.has(codec)) firstSeen.set(codec, count);
    return codec.format().map((part) => isCodec(part) ? spellOut(part, [...open, codec]) : part);
  }

  return hashBytes(toUtf8(JSON.stringify(spellOut(root, [])))) >>> 0;
}
