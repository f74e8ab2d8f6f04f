import type { BitReader, BitWriter } from "@tickpack/bitstream";
import type { Context } from "./context.ts";
import { refuseDefinition } from "./errors.ts";
import { isObject } from "./keys.ts";
import type { Numeric } from "../_numbers/numeric_part.ts";
import type { AnyType, Shape } from "./shape.ts";

/** The inside of a type. Its methods throw with a partial path, and leave it to the caller to rewind. */
// deno-lint-ignore no-explicit-any
export interface Codec<T = any> {
  readonly shape: Shape;
  /** All that decides the bytes of a plain delta: JSON values, and the codecs of the parts. */
  format(): unknown[];
  initial(): T;
  pack(writer: BitWriter, value: T, context: Context): void;
  unpack(reader: BitReader, context: Context): T;
  /**
   * If the value changed, writes the count `skipped` and then the difference; otherwise nothing. The count of 0 is a
   * single 1, so it serves as a field's changed bit, and in a collection it is the run of idle entries before this one.
   */
  diff(writer: BitWriter, old: T, value: T, context: Context, skipped: number): boolean;
  /** Reads the difference that follows the count. */
  patch(reader: BitReader, old: T, context: Context): T;
  /** May stop at the first difference, and so not see a misfit. */
  equals(a: T, b: T, context: Context): boolean;
  snap(value: T, context: Context): T;
  /** Moves `value`, which shares nothing, into an existing object. Its parts that are `taken` are replaced. */
  fill?(into: T, value: T, taken: Set<unknown>): T;
  /** Visits what `fill` would pass on to other codecs. The value is an object, but may not fit the type. */
  eachPart?(value: T, visit: (codec: Codec, part: unknown) => void): void;
  /** Adds the value's strings, in an order that both sides agree on. Absent if the type has none. */
  collect?(value: T, strings: Map<string, number>, context: Context): void;
  /** Set if a struct may hold the value as codes of its own. */
  readonly numeric?: Numeric;
  /** Set for a struct that a union can make another like. */
  readonly isBareStruct?: boolean;
  /** The total size limit, if this is the type of the whole message. */
  readonly maxSize?: number;
}

export function codecOf(type: AnyType): Codec {
  return (type as { codec?: Codec })?.codec ?? refuseType(type);
}

/** Unlike `codecOf`, this takes a bare type too. */
export function shapeOf(type: AnyType): Shape {
  return type?.shape ?? refuseType(type);
}

function refuseType(value: unknown): never {
  refuseDefinition(value, "a type, such as int() or custom(packer)");
}

/** Tells the codecs in a format from its JSON values. */
export function isCodec(part: unknown): part is Codec {
  return isObject(part) && "format" in part;
}

export function isConstant({ shape }: Codec): boolean {
  return shape.kind === "constant";
}

/** Whether a part is the very one that the baseline has. Falsy values are left to their type: 0 is not always -0. */
export function isShared(old: unknown, value: unknown): boolean {
  return old === value && !!value;
}

/** An object is filled only once, as it may stand in several places that now differ. */
export function fillPart<T>(codec: Codec<T>, into: unknown, value: T, taken: Set<unknown>): T {
  return codec.fill && isObject(into) && isObject(value) && !taken.has(into)
    ? codec.fill(into as T, value, taken.add(into))
    : value;
}
