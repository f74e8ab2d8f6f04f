import type { BitReader, BitWriter } from "@tickpack/bitstream";
import type { Model } from "@tickpack/huffman";
import { refuseBytes } from "../_core/errors.ts";
import type { Lane } from "../_core/shape.ts";

/** Puts the codes of a numeric value on the wire. `differs` is 1 if the reader knows that they changed, and else 0. */
export interface Coder {
  pack(writer: BitWriter, model: Model, codes: Float64Array, at: number): void;
  unpack(reader: BitReader, model: Model, codes: Float64Array, at: number): void;
  diff(writer: BitWriter, model: Model, olds: Float64Array, codes: Float64Array, at: number, differs: number): void;
  /** Turns the old codes into the new ones, in place. */
  patch(reader: BitReader, model: Model, codes: Float64Array, at: number, differs: number): void;
}

export const SAFE_LANE: Lane = { min: -9007199254740991, max: 9007199254740991 };

/** A number from here up is no step, but the low bits of a code that is too far away for one. */
const ESCAPE = 0x80000000;
export const MAX_STEP = 0x3fffffff;

/** Orders steps by size: 0, -1, 1, -2, 2. */
export function zigzag(step: number): number {
  return step << 1 ^ step >> 31;
}

/** Writes `to` as a step from `from`. Where it `differs`, the step of 0 is left out. */
export function writeStep(
  writer: BitWriter,
  model: Model,
  lane: Lane,
  from: number,
  to: number,
  differs: number,
): void {
  let step = to - from;
  if (lane.wraps) {
    const size = lane.max - lane.min + 1;
    step += 2 * step >= size ? -size : 2 * step < -size ? size : 0;
  }
  if (Math.abs(step) <= MAX_STEP) return model.write(writer, zigzag(step) - differs);
  model.write(writer, ESCAPE + Math.abs(to) % ESCAPE);
  model.write(writer, Math.floor(Math.abs(to) / ESCAPE) * 2 + (to < 0 ? 1 : 0));
}

export function readStep(reader: BitReader, model: Model, lane: Lane, from: number, differs: number): number {
  const first = model.read(reader);
  let code;
  if (first < ESCAPE) {
    code = from + (first + differs >>> 1 ^ -(first + differs & 1));
    if (lane.wraps) code += (lane.max - lane.min + 1) * (code > lane.max ? -1 : code < lane.min ? 1 : 0);
  } else {
    const high = model.read(reader);
    code = (high >>> 1) * ESCAPE + (first - ESCAPE);
    if (high & 1) code = 0 - code;
  }
  if (code < lane.min || code > lane.max) {
    refuseBytes(reader, "out-of-range", `Expected a code from ${lane.min} to ${lane.max}, got ${code}`);
  }
  return code;
}

/** Whole codes take a fixed width where their bounds allow, and changes are steps. */
export function stepCoder(lanes: readonly Lane[]): Coder {
  const count = lanes.length;
  // Of several codes, any one may be unchanged.
  const alone = count === 1 ? 1 : 0;
  return {
    pack(writer, model, codes, at) {
      for (let i = 0; i < count; i++) {
        const lane = lanes[i];
        if (isNarrow(lane)) writer.writeBounded(codes[at + i], lane.min, lane.max);
        else writeStep(writer, model, lane, 0, codes[at + i], 0);
      }
    },
    unpack(reader, model, codes, at) {
      for (let i = 0; i < count; i++) {
        const lane = lanes[i];
        codes[at + i] = isNarrow(lane) ? reader.readBounded(lane.min, lane.max) : readStep(reader, model, lane, 0, 0);
      }
    },
    diff(writer, model, olds, codes, at, differs) {
      for (let i = 0; i < count; i++) writeStep(writer, model, lanes[i], olds[at + i], codes[at + i], differs & alone);
    },
    patch(reader, model, codes, at, differs) {
      for (let i = 0; i < count; i++) codes[at + i] = readStep(reader, model, lanes[i], codes[at + i], differs & alone);
    },
  };
}

function isNarrow({ min, max }: Lane): boolean {
  return max - min <= 0xffffffff;
}

/** For an index among `count` unrelated values. A change says how far on the new one is, so a boolean's takes no bits. */
export function indexCoder(count: number): Coder {
  return {
    ...stepCoder([{ min: 0, max: count - 1 }]),
    diff(writer, _model, olds, codes, at, differs) {
      writer.writeBounded((codes[at] - olds[at] + count) % count, differs, count - 1);
    },
    patch(reader, _model, codes, at, differs) {
      if (differs >= count) refuseBytes(reader, "out-of-range", "Expected no change in a type of one value");
      codes[at] = (codes[at] + reader.readBounded(differs, count - 1)) % count;
    },
  };
}

/** For codes of which the first says what the others mean. When it changes, steps make no sense and all go whole. */
export function taggedCoder(lanes: readonly Lane[]): Coder {
  const whole = stepCoder(lanes);
  const rest = stepCoder(lanes.slice(1));
  return {
    ...whole,
    diff(writer, model, olds, codes, at, differs) {
      const sameTag = olds[at] === codes[at];
      writer.writeBool(sameTag);
      if (sameTag) rest.diff(writer, model, olds, codes, at + 1, differs);
      else whole.pack(writer, model, codes, at);
    },
    patch(reader, model, codes, at, differs) {
      if (reader.readBool()) rest.patch(reader, model, codes, at + 1, differs);
      else whole.unpack(reader, model, codes, at);
    },
  };
}
