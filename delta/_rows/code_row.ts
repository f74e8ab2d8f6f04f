import type { AnyType, Lane } from "../_core/shape.ts";
import { withDecimalLanes } from "../_numbers/decimal.ts";
import { type CodeAccess, compileCodes } from "./compile_codes.ts";
import { flatten, type Row, rowOf } from "./row.ts";
import { type NumericField, RowCodes } from "./row_codes.ts";

/** A type as a row of integer codes, and other parts that are not numeric. */
export class CodeRow implements CodeAccess {
  /** The same row before quantizing. */
  declare readonly row: Row;
  /** The numeric fields, in order. The shape of an exact number is not that of its type: it is `decimal`. */
  declare readonly numerics: NumericField[];
  /** The bounds of each code. */
  declare readonly lanes: Lane[];
  /** For each lane, the code nearest to zero. */
  declare readonly zeros: number[];
  declare quantize: CodeAccess["quantize"];
  declare dequantize: CodeAccess["dequantize"];
  readonly #rowCodes: RowCodes;
  readonly #codes: Float64Array;
  #idleNumbers: Float64Array | undefined;

  /** Use {@link codeRowOf}, which generates the code for a type once. */
  constructor(type: AnyType) {
    const row = this.row = rowOf(type), lanes: Lane[] = this.lanes = [];
    this.numerics = [];
    for (const { type, at } of row.slots) {
      if (type.shape.kind !== "numeric") continue;
      const shape = withDecimalLanes(type.shape);
      this.numerics.push({ shape, at, lane: lanes.length });
      lanes.push(...shape.lanes);
    }
    this.zeros = lanes.reduce((zeros) => (zeros.push(0.5), zeros), [] as number[]);
    lanes.forEach(({ min, max }, lane) => this.zeros[lane] = Math.min(Math.max(0, min), max));
    this.#rowCodes = new RowCodes(this.numerics, row.numberCount);
    this.#codes = new Float64Array(lanes.length);
    const access = compileCodes(flatten(type, () => true).part, this.numerics);
    this.quantize = access?.quantize ?? this.#quantize;
    this.dequantize = access?.dequantize ?? this.#dequantize;
  }

  /** As `quantize`, from the row's numbers. */
  fromNumbers(numbers: Float64Array, old: number[], spare?: number[]): number[] | undefined | false {
    const codes = this.#codes;
    if (!this.#rowCodes.quantize(numbers, codes, 0)) return false;
    let lane = 0;
    while (lane < codes.length && codes[lane] === old[lane]) lane++;
    if (lane === codes.length) return undefined;
    const row = spare ?? old.slice();
    for (lane = 0; lane < codes.length; lane++) row[lane] = codes[lane];
    return row;
  }

  /** The reverse. */
  toNumbers(codes: number[], numbers: Float64Array): Float64Array {
    const copy = this.#codes;
    for (let lane = 0; lane < copy.length; lane++) copy[lane] = codes[lane];
    this.#rowCodes.dequantize(copy, 0, numbers);
    return numbers;
  }

  #quantize(value: unknown, old: number[], others: unknown[], spare?: number[]): number[] | undefined | false {
    const numbers = this.#takeNumbers();
    const codes = this.row.gather(value, numbers, others) && this.fromNumbers(numbers, old, spare);
    this.#idleNumbers = numbers;
    return codes;
  }

  #dequantize(codes: number[], others: unknown[], into?: unknown): unknown {
    const numbers = this.#takeNumbers();
    const value = this.row.scatter(this.toNumbers(codes, numbers), others, into);
    this.#idleNumbers = numbers;
    return value;
  }

  /** A getter or setter may use the same type again, so each call has numbers to itself. */
  #takeNumbers(): Float64Array {
    const numbers = this.#idleNumbers ?? new Float64Array(this.row.numberCount);
    this.#idleNumbers = undefined;
    return numbers;
  }
}

const codeRows = /* @__PURE__ */ new WeakMap<AnyType, CodeRow>();

/** Flattens a type's nested structs and vectors into one row of codes. */
export function codeRowOf(type: AnyType): CodeRow {
  if (!codeRows.has(type)) codeRows.set(type, new CodeRow(type));
  return codeRows.get(type)!;
}
