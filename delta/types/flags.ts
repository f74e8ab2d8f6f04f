import { refuseDefinition } from "../_core/errors.ts";
import type { Type } from "../_core/shape.ts";
import { structType } from "../_rows/struct.ts";
import { bool } from "./enum.ts";

/** An object of booleans, a bit each. */
export function flags<const Name extends string>(names: readonly Name[]): Type<{ [K in Name]: boolean }> {
  if (!Array.isArray(names) || names.some((name) => typeof name !== "string") || new Set(names).size < names.length) {
    refuseDefinition(names, "an array of different names");
  }
  return structType({ kind: "struct", keys: [...names], types: Array(names.length).fill(bool()) });
}
