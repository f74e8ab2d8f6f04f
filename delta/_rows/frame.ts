import type { BitReader, BitWriter } from "@tickpack/bitstream";
import type { Model } from "@tickpack/huffman";
import { round } from "@tickpack/quantize/round";
import { type Coder, MAX_STEP, readStep, zigzag } from "../_numbers/coders.ts";
import { under } from "../_core/errors.ts";
import type { Numeric } from "../_numbers/numeric_part.ts";
import { RowCodes } from "./row_codes.ts";
import type { Key, Lane, NumericShape } from "../_core/shape.ts";

/** A numeric field of a row. */
interface Field extends Pick<NumericShape, "quantize" | "dequantize"> {
  key: Key | undefined;
  coder: Coder;
  lane: Lane;
  at: number;
  codeAt: number;
  codeEnd: number;
}

/** The changed bits of this many fields are written at once, followed by their changes. */
const GROUP = 16;
/** In `steps`: the field's change is left to its coder. */
const NO_STEP = -1;

/**
 * Room for one value of a row and its baseline, and the coding of its numeric fields.
 *
 * Most fields are a number times a scale. Their changes are found from flat tables, three times as fast as through
 * their kernels and coders, and always with the same result.
 */
export class Frame {
  readonly numbers: Float64Array;
  readonly oldNumbers: Float64Array;
  readonly others: unknown[];
  readonly oldOthers: unknown[];
  readonly #codes: Float64Array;
  readonly #oldCodes: Float64Array;
  readonly #fields: Field[] = [];
  readonly #rowCodes: RowCodes;
  /** Where each field's numbers start, and then where the last one's end. */
  readonly #starts: Int32Array;
  /** For each number, its field's bit in a mask. */
  readonly #bits: Int32Array;
  /** Four entries a number: its scale or NaN, 1 if it is rounded, and its smallest and largest code. */
  readonly #grids: Float64Array;
  /** Two entries a number: the bounds of its type. */
  readonly #bounds: Float64Array;
  /** For each number of a field that changed, its step as the model takes it. */
  readonly #steps: Int32Array;
  /** A bit for each field, set if it changed. */
  readonly #masks: Int32Array;
  /** Whether the fields have changed bits. */
  readonly #flagged: boolean;
  /** 1 if a field is written only when it changed. */
  readonly #differs: number;

  constructor(numerics: [Key | undefined, Numeric][], otherCount: number, flagged: boolean, composite: boolean) {
    const starts = this.#starts = new Int32Array(numerics.length + 1);
    const grids: number[] = [], allBounds: number[] = [], bits: number[] = [];
    let codeEnd = 0;
    numerics.forEach(([key, { coder, bounds, shape: { quantize, dequantize, lanes, parts, scale, whole } }], i) => {
      const [lane] = lanes;
      starts[i + 1] = starts[i] + (parts?.length ?? 1);
      while (bits.length < starts[i + 1]) {
        grids.push(scale ?? NaN, whole ? 0 : 1, lane.min, lane.max);
        allBounds.push(...bounds);
        bits.push(1 << i % GROUP);
      }
      this.#fields.push({
        key,
        coder,
        quantize,
        dequantize,
        lane,
        at: starts[i],
        codeAt: codeEnd,
        codeEnd: codeEnd += lanes.length,
      });
    });
    const fields = this.#fields.map(({ at, codeAt }, i) => ({ shape: numerics[i][1].shape, at, lane: codeAt }));
    this.#rowCodes = new RowCodes(fields, bits.length);
    this.#grids = Float64Array.from(grids);
    this.#bounds = Float64Array.from(allBounds);
    this.#bits = Int32Array.from(bits);
    this.numbers = new Float64Array(bits.length);
    this.oldNumbers = this.numbers.slice();
    this.others = Array(otherCount).fill(null);
    this.oldOthers = this.others.slice();
    this.#codes = new Float64Array(codeEnd);
    this.#oldCodes = this.#codes.slice();
    this.#steps = new Int32Array(this.numbers.length);
    this.#masks = new Int32Array(Math.ceil(numerics.length / GROUP));
    this.#flagged = flagged;
    this.#differs = composite ? 0 : 1;
  }

  /** Turns all numbers into codes, or returns false. */
  quantize(): boolean {
    return this.#rowCodes.quantize(this.numbers, this.#codes, 0);
  }

  dequantize(): void {
    this.#rowCodes.dequantize(this.#codes, 0, this.numbers);
  }

  pack(writer: BitWriter, model: Model): void {
    for (const { coder, codeAt } of this.#fields) coder.pack(writer, model, this.#codes, codeAt);
  }

  unpack(reader: BitReader, model: Model): void {
    for (const { key, coder, codeAt } of this.#fields) {
      try {
        coder.unpack(reader, model, this.#codes, codeAt);
      } catch (error) {
        throw under(key, error);
      }
    }
  }

  /** 1 if any field changed, 0 if none did, and -1 if one does not fit. Prepares for `diff`. */
  compare(): number {
    const { numbers, oldNumbers } = this;
    const starts = this.#starts, grids = this.#grids, bounds = this.#bounds, steps = this.#steps, bits = this.#bits;
    const count = starts.length - 1, skipsIdle = this.#differs > 0;
    let changed = 0;
    for (let first = 0, i = 0; first < count; first += GROUP) {
      let mask = 0, unscaled = 0;
      for (const end = starts[Math.min(first + GROUP, count)]; i < end; i++) {
        const number = numbers[i], old = oldNumbers[i];
        steps[i] = 0;
        // An idle number is skipped only if it is sure to fit. Those that are not rounded must be whole.
        if (
          Object.is(number, old) && skipsIdle && number >= bounds[i * 2] && number <= bounds[i * 2 + 1] &&
          (grids[i * 4 + 1] > 0 || (number | 0) === number)
        ) continue;
        const scale = grids[i * 4];
        if (scale > 0) {
          const isRounded = grids[i * 4 + 1] > 0, min = grids[i * 4 + 2], max = grids[i * 4 + 3];
          const to = isRounded ? round(number * scale) : number, from = isRounded ? round(old * scale) : old;
          const step = to - from | 0;
          const fits = to >= min && to <= max && from >= min && from <= max && Math.floor(to) === to;
          if (fits && step === to - from && step <= MAX_STEP && step >= -MAX_STEP) {
            steps[i] = zigzag(step);
            // Sets the field's bit unless the step is 0, with no branch to mispredict.
            mask |= bits[i] & (step | -step) >> 31;
            continue;
          }
        }
        unscaled |= bits[i];
      }
      // What the tables could not settle goes through the kernels.
      for (; unscaled; unscaled &= unscaled - 1) {
        const bit = unscaled & -unscaled, field = first + 31 - Math.clz32(bit);
        const differs = this.#compareCodes(field);
        if (differs < 0) return -1;
        steps[starts[field]] = NO_STEP;
        mask = differs ? mask | bit : mask & ~bit;
      }
      changed |= this.#masks[first >> 4] = mask;
    }
    return changed && 1;
  }

  #compareCodes(field: number): number {
    const { quantize, at, codeAt, codeEnd } = this.#fields[field];
    const codes = this.#codes, oldCodes = this.#oldCodes;
    if (!quantize(this.numbers, at, codes, codeAt) || !quantize(this.oldNumbers, at, oldCodes, codeAt)) return -1;
    for (let i = codeAt; i < codeEnd; i++) if (codes[i] !== oldCodes[i]) return 1;
    return 0;
  }

  diff(writer: BitWriter, model: Model): void {
    const starts = this.#starts, steps = this.#steps, differs = this.#differs;
    for (let first = 0; first < starts.length - 1; first += GROUP) {
      const count = Math.min(starts.length - 1 - first, GROUP);
      let mask = this.#flagged ? this.#masks[first >> 4] : (1 << count) - 1;
      if (this.#flagged) writer.writeBits(mask, count);
      for (; mask; mask &= mask - 1) {
        const field = first + 31 - Math.clz32(mask & -mask);
        const at = starts[field], end = starts[field + 1];
        if (steps[at] === NO_STEP) {
          const { coder, codeAt } = this.#fields[field];
          coder.diff(writer, model, this.#oldCodes, this.#codes, codeAt, differs);
        } else for (let i = at; i < end; i++) model.write(writer, steps[i] - (end - at > 1 ? 0 : differs));
      }
    }
  }

  /** Turns the old numbers in `numbers` into the new ones. Returns false if an old one does not fit. */
  patch(reader: BitReader, model: Model): boolean {
    const { numbers } = this;
    const starts = this.#starts, grids = this.#grids, differs = this.#differs;
    for (let first = 0; first < starts.length - 1; first += GROUP) {
      const count = Math.min(starts.length - 1 - first, GROUP);
      for (let mask = this.#flagged ? reader.readBits(count) : (1 << count) - 1; mask; mask &= mask - 1) {
        const field = first + 31 - Math.clz32(mask & -mask);
        const at = starts[field], scale = grids[at * 4], isRounded = grids[at * 4 + 1] > 0;
        try {
          if (scale > 0) {
            const end = starts[field + 1], { lane } = this.#fields[field];
            for (let i = at; i < end; i++) {
              const from = isRounded ? round(numbers[i] * scale) : numbers[i];
              if (!(from >= grids[at * 4 + 2] && from <= grids[at * 4 + 3])) return false;
              numbers[i] = readStep(reader, model, lane, from, end - at > 1 ? 0 : differs) / scale;
            }
          } else if (!this.#patchCodes(reader, model, field)) return false;
        } catch (error) {
          throw under(this.#fields[field].key, error);
        }
      }
    }
    return true;
  }

  #patchCodes(reader: BitReader, model: Model, field: number): boolean {
    const { coder, quantize, dequantize, at, codeAt } = this.#fields[field];
    if (!quantize(this.numbers, at, this.#codes, codeAt)) return false;
    coder.patch(reader, model, this.#codes, codeAt, this.#differs);
    dequantize(this.#codes, codeAt, this.numbers, at);
    return true;
  }
}
