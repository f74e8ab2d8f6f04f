import type { Precision } from "./types.ts";

/** Steps and bounds stay within these, so that no product of them overflows. */
export const TINY = 1e-30;
export const HUGE = 1e30;

function show(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  if (typeof value === "string") return JSON.stringify(value);
  return value !== null && typeof value === "object" ? "an object" : String(value);
}

/** Throws for a value that has no code. */
export function refuse(value: unknown, expected: string): never {
  throw new RangeError(`Cannot quantize ${show(value)}: expected ${expected}`);
}

/** Throws for options that make no quantizer. */
export function badOptions(problem: string): never {
  throw new RangeError(`Cannot make a quantizer: ${problem}`);
}

/** Throws for an option that is none of `names`, as a misspelt one would set nothing. */
export function checkNames(options: object, names: string[]): void {
  if (typeof options !== "object" || !options) badOptions(`expected an object of options, not ${show(options)}`);
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown !== undefined) badOptions(`${show(unknown)} is no option: expected ${names.join(", ")}`);
}

/** Throws unless an option is a number within its bounds. */
export function checkOption(name: string, value: unknown, min: number, max: number): asserts value is number {
  if (!(typeof value === "number" && value >= min && value <= max)) {
    badOptions(`${name} must be a number from ${min} to ${max}, not ${show(value)}`);
  }
}

/** Throws unless just one of `step` and `bits` is given, within its bounds. */
export function checkPrecision({ step, bits }: Precision, minStep: number, maxStep: number, minBits: number): void {
  if ((step === undefined) === (bits === undefined)) badOptions("give either step or bits");
  if (bits === undefined) return checkOption("step", step, minStep, maxStep);
  checkOption("bits", bits, minBits, 32);
  if (bits % 1) badOptions(`bits must be whole, not ${bits}`);
}
