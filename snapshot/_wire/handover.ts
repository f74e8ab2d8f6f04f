// A handover gives a receiver the statistics of another ordered stream, so that it can share that stream's packets.
import { int32At } from "@tickpack/bitstream/crc32";
import { type Decoder, refuse } from "../_entropy/decoder.ts";
import type { Encoder } from "../_entropy/encoder.ts";
import { countsOf, type Priors, Statistics } from "../_entropy/statistics.ts";
import { concat } from "./bytes.ts";
import { AFTER_KIND, HANDOVER, sealKind, setInt32 } from "./envelope.ts";

/** After its kind and check, a handover has the stream's chain and the length of the delta that ends it. */
const CHAIN = AFTER_KIND, DELTA_LENGTH = CHAIN + 4, BODY = DELTA_LENGTH + 4;

/** A count's context is the width of the one two symbols before, and a pending one's that of its own count. */
const TOTAL = 0, OWNER = 1, USED = 2, COUNT = 3, PENDING = COUNT + 11, CONTEXTS = PENDING + 11;

/** The packet that brings a receiver whose chain is `from` into a stream, with that stream's next delta. */
export function writeHandover(
  encoder: Encoder,
  statistics: Statistics,
  from: number,
  chain: number,
  delta: Uint8Array,
) {
  const { owners, priors } = statistics;
  encoder.start(newStatistics(priors), BODY, Infinity);
  encoder.learnInside();
  encoder.count(TOTAL, statistics.learned);
  encoder.count(TOTAL, owners.length - priors.counts.length);
  for (let number = priors.counts.length; number < owners.length; number++) {
    const { counts, pending } = countsOf(statistics, number);
    const used = counts.findLastIndex((count, symbol) => count + pending[symbol] > 0) + 1;
    encoder.integer(OWNER, owners[number]);
    encoder.count(USED, used);
    for (let symbol = 0; symbol < used; symbol++) {
      encoder.count(COUNT + widthOf(counts[symbol - 2] ?? 1023), counts[symbol]);
      encoder.count(PENDING + widthOf(counts[symbol]), pending[symbol]);
    }
    encoder.checkpoint();
  }
  const packet = concat([encoder.finish(), delta]);
  setInt32(packet, CHAIN, chain);
  setInt32(packet, DELTA_LENGTH, delta.length);
  sealKind(packet, HANDOVER, from);
  return packet;
}

export function readHandover(decoder: Decoder, priors: Priors, packet: Uint8Array) {
  const end = packet.length - int32At(packet, DELTA_LENGTH), statistics = new Statistics(priors);
  if (end <= BODY || end > packet.length) refuse();
  decoder.start(newStatistics(priors), packet.subarray(0, end), BODY);
  decoder.learnInside();
  statistics.learned = decoder.count(TOTAL);
  const total = decoder.count(TOTAL);
  if (total > Math.min(priors.index.length + priors.columnSize, 0xffff - priors.counts.length)) refuse();
  for (let i = 0; i < total; i++) {
    const owner = decoder.integer(OWNER), used = decoder.count(USED), counts: number[] = [], pending: number[] = [];
    if (owner < -priors.columnSize || owner >= priors.index.length || used > 31) refuse();
    // Making a shared distribution takes a step for each column.
    if (owner < 0 && statistics.owners.includes(owner)) refuse();
    for (let symbol = 0; symbol < used; symbol++) {
      counts.push(decoder.count(COUNT + widthOf(counts[symbol - 2] ?? 1023)));
      pending.push(decoder.count(PENDING + widthOf(counts[symbol])));
    }
    if (!statistics.setCounts(statistics.add(owner), counts, pending)) refuse();
    decoder.checkpoint();
  }
  decoder.finish();
  return { statistics, chain: int32At(packet, CHAIN), delta: packet.subarray(end) };
}

/** Statistics for the handover's own contexts, which all start with the last of the priors. */
function newStatistics({ counts, columnSize }: Priors): Statistics {
  return new Statistics({
    counts: counts.slice(-1),
    index: new Uint16Array(CONTEXTS),
    firstColumn: CONTEXTS,
    columnSize,
  });
}

function widthOf(count: number): number {
  return 32 - Math.clz32(Math.min(count, 1023));
}
