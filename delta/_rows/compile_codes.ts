import { roundSource } from "@tickpack/quantize/round";
import type { Part } from "./access.ts";
import { Generator } from "./compile.ts";
import type { NumericField } from "./row_codes.ts";

/** Moves a value straight to and from its codes. */
export interface CodeAccess {
  /**
   * The value's codes, or undefined if none differs from `old`, or false if the value does not fit its type. They are
   * written into `spare` if that is given, which must be a row that nothing else reads.
   */
  quantize(value: unknown, old: number[], others: unknown[], spare?: number[]): number[] | undefined | false;
  /** The reverse. Fills `into` and its nested structs and vectors where they are objects, and otherwise creates them. */
  dequantize(codes: number[], others: unknown[], into?: unknown): unknown;
}

/** The most numbers or codes of one field. */
const FIELD_SIZE = 4;
/** Each code is a variable of one function. An engine does not optimize a larger one, and may run out of stack. */
const MAX_LANES = 1024;

/**
 * Generates property access together with quantizing, so that no number passes through memory on its way. Number i is
 * the variable `ni`, and code i is `qi`. A field without a plain scale goes through its kernel.
 */
export function compileCodes(part: Part, fields: NumericField[]): CodeAccess | undefined {
  const fieldOf = fields.flatMap((field) => numbersOf(field).map(() => field));
  const lanes = fields.flatMap(lanesOf);
  if (lanes.length > MAX_LANES) return;

  return Generator.run((code) => {
    // A kernel's arrays are filled and emptied with none of the game's getters or setters in between.
    const [numbers, codes] = [0, 1].map(() => code.constant(new Float64Array(FIELD_SIZE)));

    function quantize(field: NumericField): string {
      const { shape, at, lane } = field, { scale, whole, values } = shape;
      if (values || scale) {
        const codeOf = (number: string) => values || whole ? number : roundSource(`${number}*${scale}`);
        return lanesOf(field).map((_, i) => `const q${lane + i}=${codeOf(`n${at + i}`)};`).join("");
      }
      return numbersOf(field).map((number, i) => `${numbers}[${i}]=n${number};`).join("") +
        `if(!${code.constant(shape.quantize)}(${numbers},0,${codes},0))return false;` +
        lanesOf(field).map((lane, i) => `const q${lane}=${codes}[${i}];`).join("");
    }

    function dequantize(field: NumericField): string {
      return lanesOf(field).map((lane, i) => `${codes}[${i}]=n[${lane}],`).join("") +
        `${code.constant(field.shape.dequantize)}(${codes},0,${numbers},0)`;
    }

    code.numbers = {
      target: (at) => `n${at}`,
      source(at) {
        const field = fieldOf[at], { scale, values, parts } = field.shape, lane = field.lane + at - field.at;
        if (values || scale) return values || scale === 1 ? `n[${lane}]` : `n[${lane}]/${scale}`;
        return parts ? `n${at}` : `(${dequantize(field)},${numbers}[0])`;
      },
      prepare({ parts: [first] }) {
        const field = first && !first.other && fieldOf[first.at!];
        if (!field || !field.shape.parts || field.shape.scale) return "";
        return `${dequantize(field)};` + numbersOf(field).map((at, i) => `const n${at}=${numbers}[${i}];`).join("");
      },
    };

    const read = fieldOf.map((_, at) => `let n${at};`).join("") + code.gather(part) + fields.map(quantize).join("");
    const same = lanes.map((lane) => `&&q${lane}===p[${lane}]`).join("");
    // Spare rows last long. If they came from a literal, V8 would pretenure all its rows, also short-lived ones.
    const make = `const r=s??p.slice();${fields.map(store).join("")}return r`;
    return `{quantize(v,p,o,s){${read}if(true${same})return;${fields.map(check).join("")}${make}},dequantize:${
      code.scatter(part)
    }}`;
  });
}

/** Only codes that differ from the old ones are checked, as those were. A kernel checks its own. */
function check({ shape: { scale, whole, values, lanes }, lane }: NumericField): string {
  if (values || !scale) return "";
  return lanes.map(({ min, max }, i) => {
    const q = `q${lane + i}`, isWithin = min === -max ? `Math.abs(${q})<=${max}` : `${q}>=${min}&&${q}<=${max}`;
    const isSmall = min <= -(2 ** 31) && max >= 2 ** 31 ? `(${q}|0)===${q}||` : "";
    return `if(!(${whole ? `${isSmall}Math.floor(${q})===${q}&&` : ""}${isWithin}))return false;`;
  }).join("");
}

/** Adding 0 turns a whole number's -0 into 0. */
function store(field: NumericField): string {
  return lanesOf(field).map((lane) => `r[${lane}]=q${lane}${field.shape.whole ? "+0" : ""};`).join("");
}

function numbersOf({ shape, at }: NumericField): number[] {
  return shape.parts?.map((_, i) => at + i) ?? [at];
}

function lanesOf({ shape, lane }: NumericField): number[] {
  return shape.lanes.map((_, i) => lane + i);
}
