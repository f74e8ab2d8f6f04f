// What a rebuilt type has in place of the sender's own code.
import type { Quantizer } from "@tickpack/quantize";
import { refuseDefinition } from "../_core/errors.ts";
import { HIGHEST_LIMIT } from "../_core/limits.ts";
import { SIGNATURE } from "../_shapes/grid.ts";
import type { Outline } from "../_shapes/outline.ts";
import { bytesShape } from "../_shapes/sequences.ts";

/** For a custom type: the bytes that its packer wrote. */
export function customShape(id: string): Outline {
  const description = { kind: "bytes", custom: String(id) } as const;
  return { ...bytesShape({ maxLength: HIGHEST_LIMIT }), maxLength: Infinity, description };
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
