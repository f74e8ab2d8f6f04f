// What a rebuilt type has in place of the sender's own code.
import type { Quantizer } from "@tickpack/quantize";
import { codecOf } from "../_core/codec.ts";
import { isList, isMap, isPlainObject, isSet, isTypedArray } from "../_core/collections.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { HIGHEST_LIMIT } from "../_core/limits.ts";
import type { AnyType, Shape } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { SIGNATURE } from "../_numbers/grid.ts";
import { bytes } from "../types/bytes.ts";
import { either } from "../types/either.ts";

/** For a custom type: the bytes that its packer wrote. */
export function customBytes(id: string): AnyType {
  const codec = codecOf(bytes({ maxLength: HIGHEST_LIMIT }));
  const shape = { ...codec.shape, maxLength: Infinity, description: { kind: "bytes", custom: String(id) } } as Shape;
  return defineType({ ...codec, shape });
}

/** For a user's quantizer: one whose values are its codes. */
export function codeQuantizer(
  { minCode, maxCode, signature }: { minCode: number; maxCode: number; signature: (number | null)[] },
): Quantizer {
  if (!Number.isSafeInteger(minCode) || !Number.isSafeInteger(maxCode) || minCode > maxCode) {
    refuseDefinition(maxCode, "minCode and maxCode to be safe integers in order");
  }
  if (!Array.isArray(signature)) refuseDefinition(signature, "a signature");
  const same = (code: number) => code;
  const quantizer = { quantize: same, dequantize: same, snap: same, maxError: 0 };
  return Object.assign(quantizer, { minCode, maxCode, [SIGNATURE]: signature });
}

/** For a choice that `auto` made by the class of a value: one that goes by its look. */
export function eitherByLook(options: AnyType[]): AnyType {
  if (options.length < 2) refuseDefinition(options, "at least two options");
  return either(options, (value) => {
    const index = options.findIndex(({ shape }) => looksLike(shape, value));
    return Math.max(index, 0);
  });
}

/** Looks at the outermost level only, so that nested choices take no exponential time. */
function looksLike(shape: Shape, value: unknown): boolean {
  switch (shape.kind) {
    case "struct":
      return typeof value === "object" && !!value && (shape.accepts ?? isPlainObject)(value);
    case "list":
      return isList(value);
    case "map":
      return { map: isMap, set: isSet, record: isPlainObject, entities: isList }[shape.container](value);
    case "typedArray":
      return isTypedArray(value, shape.of);
    case "bytes":
      return isTypedArray(value, Uint8Array);
    default:
      return false;
  }
}
