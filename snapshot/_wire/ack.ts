import { int32At } from "@tickpack/bitstream/crc32";
import { mix } from "../_model/mix.ts";
import { setInt32 } from "./envelope.ts";

const ACK_LENGTH = 8;
/** An ack has only the low bits of a packet's number and of a baseline's id. */
export const SEQ_MASK = 0xfff, ID_MASK = 0x1fff;

/** What a receiver on a lossy link tells its sender. */
export type Ack =
  /** Its newest packet, the window slots of those it keeps, and the id that committing them all would give. */
  | { kind: "received"; seq: number; slots: number; id: number }
  /** It lacks the baseline with this id. */
  | { kind: "lacking"; id: number }
  /** It refuses key packets, as it has had a later one. */
  | { kind: "ahead"; generation: number; seq: number }
  /** It has other types, and this many bytes of the description of the sender's. */
  | { kind: "describe"; offset: number };

const RECEIVED = 0, LACKING = 1, AHEAD = 2, DESCRIBE = 3;
/** The second word has 17 bits of content, 2 of kind and 13 of check. */
const KIND_SHIFT = 17, CHECK_SHIFT = 19;

/** A `received` ack is checked together with the link's generation, so that it counts in no other. */
export function packAck(ack: Ack, generation: number): Uint8Array {
  let first = 0, second = 0;
  if (ack.kind === "received") {
    first = ack.slots | ack.seq << 24;
    second = (ack.seq & SEQ_MASK) >> 8 | (ack.id & ID_MASK) << 4 | RECEIVED << KIND_SHIFT;
  } else if (ack.kind === "lacking") [first, second] = [ack.id, LACKING << KIND_SHIFT];
  else if (ack.kind === "describe") [first, second] = [ack.offset, DESCRIBE << KIND_SHIFT];
  else [first, second] = [ack.seq, ack.generation | AHEAD << KIND_SHIFT];
  const bytes = new Uint8Array(ACK_LENGTH);
  setInt32(bytes, 0, first);
  setInt32(bytes, 4, second | checkOf(first, second, generation) << CHECK_SHIFT);
  return bytes;
}

export function unpackAck(bytes: Uint8Array | undefined, generation: number): Ack | undefined {
  if (bytes?.length !== ACK_LENGTH) return;
  const first = int32At(bytes, 0), checked = int32At(bytes, 4), second = checked & (1 << CHECK_SHIFT) - 1;
  if (checked >>> CHECK_SHIFT !== checkOf(first, second, generation)) return;
  switch (second >> KIND_SHIFT) {
    case RECEIVED:
      return {
        kind: "received",
        seq: first >>> 24 | (second & 15) << 8,
        slots: first & 0xffffff,
        id: second >> 4 & ID_MASK,
      };
    case LACKING:
      return { kind: "lacking", id: first };
    case DESCRIBE:
      return { kind: "describe", offset: first >>> 0 };
    case AHEAD:
      return { kind: "ahead", generation: second & 127, seq: first >>> 0 };
  }
}

function checkOf(first: number, second: number, generation: number): number {
  const salt = second >> KIND_SHIFT === RECEIVED ? generation + 1 : 0;
  return mix(mix(mix(0x5bd1e995, salt), first), second) >>> CHECK_SHIFT;
}
